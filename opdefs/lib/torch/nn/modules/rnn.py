"""Recurrent layers and cells."""

from _interpreter import is_opaque, require
from _shapecli import traced_by

import torch
from torch.nn.modules.module import Layer
from torch.nn.modules.utils import derived
from torch.nn.utils.rnn import PackedSequence, batch_size_of

_GATES = {"LSTM": 4, "GRU": 3, "RNN_TANH": 1, "RNN_RELU": 1}


def _require_state(state, shape):
    require(state.shape == shape, f"the hidden state must have the shape {list(shape)}, not {state}")
    return state


def _mode_of(nonlinearity):
    if nonlinearity not in ("tanh", "relu"):
        raise ValueError(f"the nonlinearity must be 'tanh' or 'relu', not {nonlinearity!r}")
    return f"RNN_{nonlinearity.upper()}"


class RNNBase(Layer):
    def __init__(
        self, mode, input_size, hidden_size, num_layers=1, bias=True, batch_first=False, dropout=0.0,
        bidirectional=False, proj_size=0, device=None, dtype=None,
    ):  # fmt: skip
        super().__init__()
        require(
            hidden_size > 0,
            f"hidden_size must be positive, not {hidden_size}",
            "invalid-argument",
            raises="ValueError",
        )
        require(
            num_layers > 0,
            f"num_layers must be positive, not {num_layers}",
            "invalid-argument",
            raises="ValueError",
        )
        require(
            0 <= proj_size < hidden_size,
            f"proj_size must be below {hidden_size}",
            "invalid-argument",
            raises="ValueError",
        )
        require(
            proj_size == 0 or mode == "LSTM",
            "only an LSTM has a projection",
            "invalid-argument",
            raises="ValueError",
        )
        if not is_opaque(dropout) and (isinstance(dropout, bool) or not 0 <= dropout <= 1):
            raise ValueError(f"a dropout probability must be from 0 to 1, not {dropout}")
        self.__dict__.update(mode=mode, input_size=input_size, hidden_size=hidden_size, num_layers=num_layers)
        self.__dict__.update(
            bias=bias, batch_first=batch_first, dropout=dropout * 1.0, bidirectional=bidirectional
        )
        self.proj_size, self._all_weights = proj_size, []
        directions = ["", "_reverse"] if bidirectional else [""]
        gates, width = _GATES[mode] * hidden_size, proj_size or hidden_size
        for layer in range(num_layers):
            shapes = {
                "weight_ih": (gates, width * len(directions) if layer else input_size),
                "weight_hh": (gates, width),
            }
            shapes |= {"bias_ih": (gates,), "bias_hh": (gates,)} if bias else {}
            shapes |= {"weight_hr": (proj_size, hidden_size)} if proj_size else {}
            for direction in directions:
                self._all_weights.append([f"{name}_l{layer}{direction}" for name in shapes])
                for name, shape in zip(self._all_weights[-1], shapes.values()):
                    self._optional(name, True, *shape, device=device, dtype=dtype)

    @property
    def all_weights(self):
        return [[getattr(self, name) for name in names] for names in self._all_weights]

    @derived
    def _flat_weights_names(self):
        return [name for names in self._all_weights for name in names]

    @derived
    def _flat_weights(self):
        return [weight for weights in self.all_weights for weight in weights]

    def flatten_parameters(self):
        pass

    def _states(self, hx, like, batch):
        """The initial states, checked or made. `batch` is empty for an input without one."""
        widths = [self.proj_size or self.hidden_size, self.hidden_size][: 2 if self.mode == "LSTM" else 1]
        shapes = [(len(self._all_weights), *batch, width) for width in widths]
        if hx is None:
            return [like.new_zeros(shape) for shape in shapes]
        states = list(hx) if self.mode == "LSTM" else [hx]
        if len(states) != len(shapes) or not all(map(torch.is_tensor, states)):
            raise TypeError(
                f"the state must be {'two tensors' if self.mode == 'LSTM' else 'a tensor'}, not {hx}"
            )
        return [_require_state(state, shape) for state, shape in zip(states, shapes)]

    def forward(self, input, hx=None):
        if traced_by():
            torch.compiler._break_graph(f"`nn.{type(self).__name__}`", "call it outside the compiled code")
        is_packed = isinstance(input, PackedSequence)
        data = input.data if is_packed else input
        ranks, width = (2,) if is_packed else (2, 3), self.input_size
        require(
            data.ndim in ranks, f"{self.mode} does not take the {data.ndim}-d {data}", raises="ValueError"
        )
        require(data.shape[-1] == width, f"input_size is {width}, but {data} ends in {data.shape[-1]}")
        run, batch_dim = getattr(torch, self.mode.lower()), 0 if self.batch_first else 1
        modes = self.dropout, self.training, self.bidirectional
        options = self._flat_weights, self.bias, self.num_layers, *modes
        unbatched = not is_packed and data.ndim == 2
        batch = [] if unbatched else [batch_size_of(input) if is_packed else data.shape[batch_dim]]
        states = self._states(hx, data, batch)
        if unbatched:
            data, states = data.unsqueeze(batch_dim), [state.unsqueeze(1) for state in states]
        start = states if self.mode == "LSTM" else states[0]
        if is_packed:
            output, *states = run(data, input.batch_sizes, start, *options)
            output = input._replace(data=output)
        else:
            output, *states = run(data, start, *options, self.batch_first)
        if unbatched:
            output, states = output.squeeze(batch_dim), [state.squeeze(1) for state in states]
        return output, (tuple(states) if self.mode == "LSTM" else states[0])


class LSTM(RNNBase):
    def __init__(self, *args, **kwargs):
        super().__init__("LSTM", *args, **kwargs)


class GRU(RNNBase):
    def __init__(self, *args, **kwargs):
        super().__init__("GRU", *args, **kwargs)


class RNN(RNNBase):
    def __init__(self, input_size, hidden_size, num_layers=1, nonlinearity="tanh", *args, **kwargs):
        super().__init__(_mode_of(nonlinearity), input_size, hidden_size, num_layers, *args, **kwargs)
        self.nonlinearity = nonlinearity


class RNNCellBase(Layer):
    def __init__(self, input_size, hidden_size, bias, num_chunks, device=None, dtype=None):
        super().__init__()
        self.input_size, self.hidden_size, self.bias = input_size, hidden_size, bias
        gates, placement = num_chunks * hidden_size, {"device": device, "dtype": dtype}
        self._optional("weight_ih", True, gates, input_size, **placement)
        self._optional("weight_hh", True, gates, hidden_size, **placement)
        self._optional("bias_ih", bias, gates, **placement)
        self._optional("bias_hh", bias, gates, **placement)

    def forward(self, input, hx=None):
        require(input.ndim in (1, 2), f"a cell takes a 1-d or 2-d input, not {input}", raises="ValueError")
        is_lstm, unbatched = self._mode == "LSTM", input.ndim == 1
        if hx is None:
            states = [input.new_zeros(*input.shape[:-1], self.hidden_size)] * (2 if is_lstm else 1)
        else:
            states = list(hx) if is_lstm else [hx]
        if unbatched:
            input, states = input.unsqueeze(0), [state.unsqueeze(0) for state in states]
        weights = self.weight_ih, self.weight_hh, self.bias_ih, self.bias_hh
        result = getattr(torch, f"{self._mode.lower()}_cell")(
            input, states if is_lstm else states[0], *weights
        )
        states = [state.squeeze(0) if unbatched else state for state in (result if is_lstm else [result])]
        return tuple(states) if is_lstm else states[0]


class RNNCell(RNNCellBase):
    def __init__(self, input_size, hidden_size, bias=True, nonlinearity="tanh", device=None, dtype=None):
        super().__init__(input_size, hidden_size, bias, 1, device, dtype)
        self.nonlinearity, self._mode = nonlinearity, _mode_of(nonlinearity)


class _GatedCell(RNNCellBase):
    def __init__(self, input_size, hidden_size, bias=True, device=None, dtype=None):
        super().__init__(input_size, hidden_size, bias, _GATES[self._mode], device, dtype)


class LSTMCell(_GatedCell):
    _mode = "LSTM"


class GRUCell(_GatedCell):
    _mode = "GRU"
