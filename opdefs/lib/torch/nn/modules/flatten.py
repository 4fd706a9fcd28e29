"""Layers that only rearrange elements."""

from torch.nn.modules.stateless import NEEDED, Stateless

_PATCHES = {"kernel_size": NEEDED, "dilation": 1, "padding": 0, "stride": 1}


class Flatten(Stateless, start_dim=1, end_dim=-1):
    def forward(self, input):
        return input.flatten(self.start_dim, self.end_dim)


class Unflatten(Stateless, dim=NEEDED, unflattened_size=NEEDED):
    def __init__(self, dim, unflattened_size):
        if isinstance(unflattened_size, int):
            raise TypeError(f"unflattened_size must be a tuple of sizes, not {unflattened_size}")
        super().__init__(dim, unflattened_size)

    def forward(self, input):
        return input.unflatten(self.dim, self.unflattened_size)


# fmt: off
class Unfold(Stateless, calls="unfold", **_PATCHES): ...
class Fold(Stateless, calls="fold", output_size=NEEDED, **_PATCHES): ...
class PixelShuffle(Stateless, calls="pixel_shuffle", upscale_factor=NEEDED): ...
class PixelUnshuffle(Stateless, calls="pixel_unshuffle", downscale_factor=NEEDED): ...
class ChannelShuffle(Stateless, calls="channel_shuffle", groups=NEEDED): ...
