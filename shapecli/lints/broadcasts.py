"""`silent-broadcast`: a target of another shape, or a size that broadcasting crosses with itself."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from itertools import permutations, zip_longest

from shapecli import codes
from shapecli.findings import Finding, Repair
from shapecli.lints.flow import Flow, is_elementwise, origin_of, warning
from shapecli.lints.suspects import LOSSES, RESHAPES, crossed_size, name_of
from shapecli.ops import Runtime
from shapecli.ops.excerpts import excerpt_at, operands_of
from shapecli.ops.record import Call, Snapshot
from shapecli.symbolic import Size
from shapecli.tensor.fake import Shape, show_shape

# An axis of size 1 that these leave behind is not one that the code asked for.
_LEAVES_AN_AXIS = frozenset(("squeeze", "flatten", "split", "split_with_sizes", "chunk", "tensor_split"))
_GIVES_AN_AXIS = frozenset(("stack", "repeat", "tile", "column_stack", "vstack"))
# Code that hands a square to these knows that it has one.
_TAKES_A_MATRIX = frozenset(
    (
        *("matmul", "mm", "bmm", "addmm", "einsum", "triu", "tril", "triu_", "tril_", "diag", "diagonal"),
        *("fill_diagonal_", "trace", "t", "numpy_T", "transpose", "scaled_dot_product_attention", "addmm_"),
    )
)
_LONGEST_WALK = 200


def silent_broadcasts(runtime: Runtime) -> list[Finding]:
    judge = _Judge(runtime)
    return judge.flow.warnings(judge.finding)


class _Judge:
    def __init__(self, runtime: Runtime) -> None:
        self.flow = Flow(runtime)
        self._env = runtime.mode.env
        self._consequences: set[Call] = set()  # of a crossing that is reported

    def finding(self, call: Call) -> Finding | None:
        if len(call.operands) < 2 or not call.results or call in self._consequences:
            return None
        if compared := LOSSES.get(name_of(call)):
            return self._of_loss(call, call.operands[:compared])
        for wide, narrow in permutations(call.operands, 2) if "pointwise" in call.op.entry.tags else ():
            size = self._crossed(wide, narrow)
            if size is not None and not (
                wide.storage_id == narrow.storage_id
                or _was_given_an_axis(wide, size)
                or self._is_used_as_a_square(call, size)
            ):
                self._consequences.update(self.flow.downstream(call))
                return _crossing(call, wide, narrow, size)
        return None

    def _crossed(self, wide: Snapshot, narrow: Snapshot) -> Size | None:
        size = crossed_size(wide.meta.shape, narrow.meta.shape)
        return None if size is None or self._env.simplify(size) == 1 else size

    def _of_loss(self, call: Call, compared: Sequence[Snapshot]) -> Finding | None:
        is_reduced = not call.results[0].meta.shape
        for small, large in permutations(compared, 2):
            stretched = self._stretched(small.meta.shape, large.meta.shape)
            # One number is a fair target for any shape.
            if not stretched or all(self._env.simplify(size) == 1 for size in small.meta.shape):
                continue
            wide, narrow = sorted((small, large), key=lambda tensor: -len(tensor.meta.shape))
            size = self._crossed(wide, narrow)
            if size is not None and (is_reduced or not _was_given_an_axis(wide, size)):
                return _crossing(call, wide, narrow, size)
            if not any(_was_given_an_axis(tensor, None) for tensor in compared):
                return _other_shape(call, small, large)
        return None

    def _stretched(self, small: Shape, large: Shape) -> bool:
        pairs = zip_longest(reversed(small), reversed(large), fillvalue=1)
        return any(own == 1 and self._env.simplify(other) != 1 for own, other in pairs)

    def _is_used_as_a_square(self, call: Call, size: Size) -> bool:
        """As in `|x|^2 + |y|^2 - 2 * x @ y.T`, where the sum meets a square that no broadcast made."""
        users = [call, *self.flow.downstream(call)]
        derived = {result for user in users for result in user.results}
        for user in users:
            others = [operand for operand in user.operands if operand not in derived]
            if name_of(user) in _TAKES_A_MATRIX or any(self._is_square(other, size) for other in others):
                return True
        return False

    def _is_square(self, tensor: Snapshot, size: Size) -> bool:
        for _ in range(_LONGEST_WALK):
            maker = tensor.made_by
            if tensor.meta.shape.count(size) < 2 or maker is None or not is_elementwise(maker):
                break
            squares = [operand for operand in maker.operands if operand.meta.shape.count(size) > 1]
            if not squares:  # a broadcast made it, which may be the same mistake once more
                pairs = [pair for pair in permutations(maker.operands, 2) if self._crossed(*pair) is not None]
                return all(_was_given_an_axis(wide, size) for wide, _ in pairs)
            tensor = squares[0]
        return tensor.meta.shape.count(size) > 1


def _was_given_an_axis(tensor: Snapshot, size: Size | None) -> bool:
    """Whether the code itself may have put an axis of size 1 there, beside `size` if that is given."""
    seen, pending = {tensor}, [tensor] if 1 in tensor.meta.shape else []
    while pending:
        tensor = pending.pop()
        shape, maker = tensor.meta.shape, tensor.made_by
        if maker is None:
            if tensor.declared_at is None:
                return True
            continue
        name = name_of(maker)
        if not maker.operands or name in _GIVES_AN_AXIS or len(seen) > _LONGEST_WALK:
            return True
        first = maker.operands[0].meta.shape
        if "view" in maker.op.entry.tags and name not in _LEAVES_AN_AXIS:
            if name in RESHAPES or shape.count(1) > first.count(1):
                return True
        elif not (is_elementwise(maker) or first == shape or name in _LEAVES_AN_AXIS):
            continue
        for operand in maker.operands:
            own = operand.meta.shape
            if operand not in seen and 1 in own and (size is None or size in own or own == first):
                seen.add(operand)
                pending.append(operand)
    return False


def _shown(call: Call, *operands: Snapshot) -> str:
    return " and ".join(show_shape(o.meta.shape) for o in sorted(operands, key=call.operands.index))


def _crossing(call: Call, wide: Snapshot, narrow: Snapshot, size: Size) -> Finding:
    pairs = zip_longest(reversed(wide.meta.shape), reversed(narrow.meta.shape), fillvalue=1)
    both = show_shape(reversed([other if own == 1 else own for own, other in pairs]))
    return warning(
        codes.SILENT_BROADCAST,
        call,
        f"`{_spelling(call)}` broadcasts {_shown(call, wide, narrow)} to {both}",
        f"shapes line up from the right, so each of the `{size}` items meets all of the other side's",
        origin_of(wide, call, f"this is {show_shape(wide.meta.shape)}"),
        lambda: _lined_up(call, wide, narrow),
    )


def _other_shape(call: Call, small: Snapshot, large: Snapshot) -> Finding:
    def repairs() -> Iterator[Repair]:
        wide, narrow = sorted((small, large), key=lambda tensor: -len(tensor.meta.shape))
        yield from _lined_up(call, wide, narrow)
        for code in excerpt_at(call.position):
            for one, other in permutations(operands_of(code.node), 2):
                repair = code.replace(one, f"{code.term(one)}.expand_as({code.text(other)})")
                yield repair._replace(advice=f"if that is meant, {repair.advice}")

    return warning(
        codes.SILENT_BROADCAST,
        call,
        f"`{_spelling(call)}` compares {_shown(call, small, large)}, which differ in shape",
        f"{show_shape(small.meta.shape)} is repeated to fit",
        origin_of(small, call, f"this is {show_shape(small.meta.shape)}"),
        repairs,
    )


def _spelling(call: Call) -> str:
    return name_of(call).strip("_")


def _lined_up(call: Call, wide: Snapshot, narrow: Snapshot) -> Iterator[Repair]:
    """Takes the odd axes from one operand, or gives them to the other."""
    shape = wide.meta.shape
    extra = len(shape) - len(narrow.meta.shape)
    odd = [axis for axis, size in enumerate(shape) if axis and size == 1][:extra]
    if not odd:
        return
    for code in excerpt_at(call.position):
        written = operands_of(code.node)
        inner = [one for node in written if isinstance(node, ast.Call) for one in operands_of(node)]
        if len(written) == len(call.operands) + 1:
            written = written[1:]  # a method of something that is no operand
        is_matched = len(written) == len(call.operands)
        likely = [written[call.operands.index(wide)]] if is_matched else []
        # Squeezing is harmless on the wrong operand. Giving that an axis would only hide the fault.
        for node in dict.fromkeys([*likely, *written, *inner]):
            yield code.replace(node, f"{code.term(node)}.squeeze({', '.join(map(str, odd))})")
        for node in [written[call.operands.index(narrow)]] if is_matched else ():
            yield code.replace(node, code.term(node) + "".join(f".unsqueeze({axis})" for axis in odd))
