"""Questions about layouts, and the doubts that their answers leave on tensors. See `symbolic/held.py`."""

from __future__ import annotations

from collections.abc import Sequence

from shapecli.symbolic import Cond, ShapeEnv, Size, SymBool, eq, ge, negate
from shapecli.symbolic.held import FORMAT, NO_DOUBTS, ORDER, SHARING, UNITS, Doubt, Doubts, only, restated
from shapecli.tensor.fake import FakeTensor, Metadata, Shape, Twins


class Questions:
    """The questions about one result of this shape. Its maker says what their answers put in doubt."""

    def __init__(self, env: ShapeEnv, shape: Sequence[Size]) -> None:
        self.env = env
        self.shape = tuple(shape)
        self.assumed: list[SymBool] = []

    def ask(self, condition: Cond, default: bool = False) -> bool:
        """Where there is no one answer, that for long dimensions. `default` is for questions on data."""
        env = self.env
        answer = env.decide(condition)
        if answer is not None:
            return answer
        assert isinstance(condition, SymBool)
        answer = env.hinted_when_long(condition, self.shape)
        if answer is None:
            answer = env.decide_layout(condition)
        return self._hold(condition, default if answer is None else answer)

    def prefer(self, condition: Cond, usual: bool) -> bool:
        """As `ask`, where the asker knows which answer leaves less in doubt."""
        if isinstance(condition, bool) or self.env.hinted(condition) is None:
            return self.ask(condition, usual)
        answer = self.env.decide(condition)
        return self._hold(condition, usual) if answer is None else answer

    def is_unit(self, size: Size) -> bool:
        """Whether the size is 1. It is asked of so many that it is worth no proof."""
        low, high = self.env.bounds(size)
        if isinstance(unit := eq(size, 1), bool) or (low or 0) > 1 or low == high == 1:
            return low == high == 1
        return self._hold(unit, False)

    def with_units(self, shape: Sequence[Size]) -> Shape:
        return tuple([1 if self.is_unit(size) else size for size in shape])

    def _hold(self, condition: SymBool, answer: bool) -> bool:
        env = self.env
        if env.hinted(condition) is None:
            return answer  # no branch can turn on the data, so this is never looked into
        if env.held.pending is None or env.held.is_firm(condition):
            return env.branch(condition)
        taken = condition if answer else negate(condition)
        assert isinstance(taken, SymBool)
        self.assumed.append(taken)
        return answer

    def doubts(self, about: str) -> Doubts:
        return frozenset([Doubt(condition, about) for condition in self.assumed])


def choose_layout(env: ShapeEnv, condition: Cond, shape: Sequence[Size], default: bool = False) -> bool:
    """Answer a rule's own question, which may compare any strides that the rule has looked at."""
    held, questions = env.held, Questions(env, shape)
    answer = questions.ask(condition, default)
    pending = held.pending or NO_DOUBTS
    held.add(questions.doubts(ORDER) | restated(only(pending, UNITS), ORDER))
    return answer


def about_long_strides(meta: Metadata) -> Doubts:
    """The doubts that bear on the strides of dimensions longer than 1."""
    return only(meta.doubts, FORMAT, ORDER)


def inherit_strides(env: ShapeEnv, doubts: Doubts) -> None:
    """The running rule makes something of strides with these doubts."""
    if doubts:
        env.held.add(Doubt(d.condition, ORDER) if d.about == FORMAT else d for d in doubts)


def about_sharing(meta: Metadata) -> Doubts:
    return only(meta.doubts, SHARING)


def read_layout(tensor: FakeTensor, with_units: bool = True) -> FakeTensor:
    """More than strides turn on its layout; without `with_units`, on the strides of long dimensions only."""
    tensor.mode.env.held.mark_read(tensor.meta.doubts if with_units else about_long_strides(tensor.meta))
    return tensor


def looked_at(tensor: FakeTensor, dim: object = None) -> FakeTensor:
    """Interpreted code takes its offset or its strides, or the stride of one dimension."""
    meta, env = tensor.meta, tensor.mode.env
    if meta.doubts:
        doubts = meta.doubts
        if type(dim) is int and -tensor.ndim <= dim < tensor.ndim and env.decide(ge(meta.shape[dim], 2)):
            doubts = about_long_strides(meta)
        inherit_strides(env, doubts)
        if not env.held.is_trusting:
            env.held.mark_read(doubts)
    return tensor


def consulted(tensor: FakeTensor) -> Metadata:
    """The metadata, for a question that the strides of its dimensions of 1 have no part in."""
    held, doubts = tensor.mode.env.held, about_long_strides(tensor.meta)
    held.add(doubts)
    if not held.is_trusting:
        held.mark_read(doubts)
    return tensor.meta


def view_or_copy(result: FakeTensor, source: FakeTensor) -> FakeTensor:
    """A rule's result, which is a view of `source` or a copy by the choices that the rule has held."""
    pending = source.mode.env.held.pending or NO_DOUBTS
    doubts = restated(only(pending, SHARING, FORMAT), SHARING)
    if doubts <= source.meta.doubts and result.storage is source.storage:
        return result
    # Where a choice of format keeps the source, the result need have neither format.
    all_doubts = result.meta.doubts | doubts | restated(only(pending, FORMAT), ORDER)
    result = FakeTensor(result.mode, result.meta._replace(doubts=all_doubts), result.storage)
    return link(result, source, doubts)


def link(tensor: FakeTensor, source: FakeTensor, doubts: Doubts) -> FakeTensor:
    """Note that these doubts decide whether `tensor` is a view or a copy of `source`."""
    if doubts:
        block = source.storage
        twins = tensor.storage.twins = block.twins = block.twins or Twins(source.mode.env.held)
        twins.doubts |= doubts
        twins.is_shifted |= source.offset != 0
        # A write would change the other's known values, or meet elements that share one place.
        twins.minds_writes |= block.contents is not None or 0 in source.stride
    return tensor


def new_sharing_doubts(tensor: FakeTensor, source: FakeTensor) -> Doubts:
    """What `link` was given, if it made `tensor` a twin of `source`."""
    if tensor.storage.twins is None or tensor.storage.twins is not source.storage.twins:
        return NO_DOUBTS
    doubts = about_sharing(tensor.meta)
    return doubts - source.meta.doubts if tensor.storage is source.storage else doubts
