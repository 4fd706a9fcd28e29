"""Reading einx descriptions, and working out the length of each axis."""

import math

import torch
from _interpreter import require, unsupported


class Expression:
    """One tensor's part of a description: the axes of each dimension, and those in square brackets."""

    def __init__(self, text, lengths):
        self.groups, self.marked = [], []
        group, is_marked = None, False
        if ")..." in text or "]..." in text:
            unsupported(f"the repeated group in the einx expression {text!r}")
        for sign in "()[]":
            text = text.replace(sign, f" {sign} ")
        for token in text.split():
            if token in "[]":
                is_marked = token == "["
            elif token == "(" and group is None and not is_marked:
                group = []
            elif token == ")" and group is not None:
                self.groups.append(group)
                group = None
            elif token.isdecimal() or token == "..." or token.removesuffix("...").isidentifier():
                axis = f"{token}#{len(lengths)}" if token.isdecimal() else token
                lengths.update({axis: int(token)} if token.isdecimal() else {})
                self.marked += [axis] if is_marked else []
                if group is None:
                    self.groups.append(axis if axis.endswith("...") else [axis])
                else:
                    group.append(axis)
            else:
                unsupported(f"{token!r} in an einx expression")

    def count_repeats(self, rank, counts):
        """Adds how many dimensions an ellipsis covers, if only one of this expression's is open."""
        open_ = [group for group in self.groups if isinstance(group, str) and group not in counts]
        taken = sum([counts.get(group, 0) if isinstance(group, str) else 1 for group in self.groups])
        if len(open_) == 1:
            counts[open_[0]] = max(rank - taken, 0)

    def spell_out(self, counts):
        def spelt(axes):
            if any(axis.endswith("...") and axis not in counts for axis in axes):
                unsupported("an einx ellipsis whose length no input shows")
            return [name for axis in axes for name in _repeated(axis, counts)]

        groups = []
        for group in self.groups:
            groups += [[axis] for axis in spelt([group])] if isinstance(group, str) else [spelt(group)]
        self.groups, self.marked = groups, spelt(self.marked)
        self.axes = [axis for group in groups for axis in group]


def _repeated(axis, counts):
    return [f"{axis}{number}" for number in range(counts[axis])] if axis.endswith("...") else [axis]


class Call:
    """A description with its tensors. `output` is None if it names none."""

    def __init__(self, description, tensors, given):
        if not isinstance(description, str):
            raise ValueError("the first argument of an einx function is its description")
        if description.count("->") > 1 or "," in description.partition("->")[2] or given.get("graph"):
            unsupported(f"the einx description {description!r}")
        self.description, self.tensors = description, tensors
        self.lengths = {axis: size for axis, size in given.items() if axis != "backend"}
        left, arrow, right = description.partition("->")
        self.inputs = [Expression(text, self.lengths) for text in left.split(",")]
        self.output = Expression(right, self.lengths) if arrow else None
        if len(self.inputs) == 1 and len(tensors) == 2 and self.inputs[0].marked:
            unsupported("einx's short form for two tensors")
        if len(tensors) != len(self.inputs):
            raise ValueError(f"{description!r} takes {len(self.inputs)} tensors, not {len(tensors)}")
        if any(callable(t) or isinstance(t, (list, tuple)) for t in (*tensors, *self.lengths.values())):
            unsupported("einx with a tensor factory or a sequence")
        shapes = [() if isinstance(tensor, (int, float)) else tensor.shape for tensor in tensors]
        counts = {}
        for expression, shape in [*zip(self.inputs, shapes)] * 2:
            expression.count_repeats(len(shape), counts)
        for expression in [*self.inputs, self.output] if arrow else self.inputs:
            expression.spell_out(counts)
        for expression, shape, tensor in zip(self.inputs, shapes, tensors):
            require(
                len(expression.groups) == len(shape),
                f"{description!r} does not fit the {len(shape)}-d {tensor}",
            )
            if len(set(expression.axes)) < len(expression.axes):
                unsupported("an einx expression with a repeated axis")
        self._measure(
            [(g, n, t) for e, shape, t in zip(self.inputs, shapes, tensors) for g, n in zip(e.groups, shape)]
        )

    def check(self, condition, complaint):
        require(condition, f"{self.description!r} {complaint}", "invalid-argument")

    def _measure(self, dimensions):
        lengths = self.lengths
        while dimensions:
            dimensions.sort(key=lambda entry: sum([axis not in lengths for axis in entry[0]]))
            group, size, tensor = dimensions.pop(0)
            missing = [axis for axis in group if axis not in lengths]
            self.check(len(missing) < 2, f"needs the length of all but one of {missing}")
            known = math.prod([lengths[axis] for axis in group if axis in lengths])
            wanted = f"a multiple of {known}" if missing else known
            require(
                size % known == 0 if missing else size == known,
                f"in {self.description!r}, ({' '.join(group)}) must be {wanted}, but {tensor} has {size}",
            )
            lengths.update(dict.fromkeys(missing, size // known))

    def aligned(self, number, axes):
        """An input with one dimension for each of `axes`, of size 1 where it lacks the axis."""
        tensor, own = self.tensors[number], self.inputs[number].axes
        if not torch.is_tensor(tensor) or not own:
            return tensor
        for axis in own:
            if axis not in axes:
                self.check(self.lengths[axis] == 1, f"drops the axis {axis}, which is not of length 1")
        kept = [axis for axis in own if axis in axes]
        tensor = tensor.reshape([self.lengths[axis] for axis in kept])
        tensor = tensor.permute([kept.index(axis) for axis in axes if axis in kept])
        return tensor[tuple([slice(None) if axis in kept else None for axis in axes])]

    def finished(self, tensor, groups):
        """The result, from a tensor that broadcasts to a dimension for each axis of `groups`."""
        axes = [axis for group in groups for axis in group]
        self.check(len(set(axes)) == len(axes), "repeats an axis in its output")
        self.check(all(axis in self.lengths for axis in axes), "needs the length of each new axis")
        tensor = tensor.expand([self.lengths[axis] for axis in axes])
        return tensor.reshape([math.prod([self.lengths[axis] for axis in group]) for group in groups])
