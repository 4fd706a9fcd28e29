"""Dropout."""

from _interpreter import is_opaque

from torch.nn.modules.stateless import Stateless


class _DropoutNd(Stateless, p=0.5, inplace=False):
    def _keep(self, name, value):
        if name == "p" and not is_opaque(value) and not 0 <= value <= 1:
            raise ValueError(f"a dropout probability must be from 0 to 1, not {value}")
        super()._keep(name, value)

    def forward(self, input):
        return self._call(input, training=self.training)


# fmt: off
class Dropout(_DropoutNd, calls="dropout"): ...
class Dropout1d(_DropoutNd, calls="dropout1d"): ...
class Dropout2d(_DropoutNd, calls="dropout2d"): ...
class Dropout3d(_DropoutNd, calls="dropout3d"): ...
class AlphaDropout(_DropoutNd, calls="alpha_dropout"): ...
class FeatureAlphaDropout(_DropoutNd, calls="feature_alpha_dropout"): ...
