"""What an annotation says of a value, as conditions on sizes. Nothing is decided here."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from shapecli.lang import UNKNOWN, Opaque, Value, plain
from shapecli.ops.operands import TENSORS
from shapecli.static.annotations import Annotation, Array, Container, Either, Unreadable, arrays_in
from shapecli.static.axes import Axis
from shapecli.symbolic import Cond, ShapeEnv, Size, both, either, eq
from shapecli.tensor import FakeTensor, JaggedTensor, show_shape


class Binding(NamedTuple):
    """What a name stood for in one value. A name that is not variadic has one size."""

    sizes: tuple[Size, ...]
    broadcasts: bool
    owner: str


Bindings = Mapping[str, tuple[Binding, ...]]  # a variadic name has its `*`


class Claim(NamedTuple):
    condition: Cond
    subject: str  # the value, such as "`x`"
    shown: str
    annotation: str
    denial: str  # what is wrong where the condition is false


class Unevaluable(Exception):
    """A formula has no value. With `is_wrong`, jaxtyping fails there too."""

    def __init__(self, reason: str, *, is_wrong: bool) -> None:
        super().__init__(reason)
        self.is_wrong = is_wrong


# From a formula, the sizes of the names and an actual size: the formula's value as text, and their equality.
Formulas = Callable[[str, Mapping[str, Size], Size], tuple[str, Cond]]


class Matcher:
    """Gathers the claims about values, and binds the names that it meets for the first time."""

    def __init__(self, env: ShapeEnv, bindings: Bindings, formulas: Formulas) -> None:
        self._env = env
        self._formulas = formulas
        self.bindings = dict(bindings)
        self.claims: list[Claim] = []
        self.left_out: list[str] = []  # what could not be compared

    def match(self, annotation: Annotation, value: Value, subject: str) -> None:
        if value is UNKNOWN or not any(arrays_in(annotation)):
            return
        if isinstance(annotation, Unreadable):
            self._cannot(annotation.reason, annotation.is_wrong, subject)
        elif type(value) is Opaque:
            self.left_out.append(f"{subject} comes from `{value.origin}`")
        elif isinstance(annotation, Either):
            self._either(annotation, value, subject)
        elif isinstance(annotation, Container):
            self._container(annotation, value, subject)
        elif isinstance(annotation, Array):
            self._array(annotation, value, subject)

    def _cannot(self, reason: str, is_wrong: bool, subject: str) -> None:
        if is_wrong:
            self.claims.append(Claim(False, subject, "", "", reason))
        else:
            self.left_out.append(f"{subject}: {reason}")

    def _either(self, annotation: Either, value: Value, subject: str) -> None:
        """The option that fits best stands for all."""
        trials = []
        for option in annotation.options:
            if any(arrays_in(option)):
                trials.append(trial := Matcher(self._env, self.bindings, self._formulas))
                trial.match(option, value, subject)
            elif _may_be(option, value):
                return
        best = min(trials, key=Matcher._doubt)
        self.bindings = best.bindings
        self.claims += best.claims
        self.left_out += best.left_out

    def _doubt(self) -> tuple[bool, bool, bool]:
        whole = both(*[claim.condition for claim in self.claims])
        answer = self._env.decide(whole)
        return answer is False, self._env.hinted(whole) is False, answer is None

    def _container(self, annotation: Container, value: Value, subject: str) -> None:
        kind, items, inner = *annotation, plain(value)
        if isinstance(inner, dict) and kind in ("dict", "tree"):
            parts = list(inner.items())
        elif isinstance(inner, list | tuple) and kind != "dict":
            parts = list(enumerate(inner))
        elif kind == "tree":
            return None if value is None else self.match(items[0], value, subject)
        elif value is None or type(value) in TENSORS:
            wanted = "a tuple" if kind == "repeated" else f"a {kind}"
            return self.claims.append(Claim(False, subject, _shown(self._env, value), wanted, ""))
        else:
            return self.left_out.append(f"the items of {subject} cannot be listed")
        if kind == "tuple" and len(parts) != len(items):
            shown, wanted = (f"a tuple of {len(them)}" for them in (parts, items))
            return self.claims.append(Claim(False, subject, shown, wanted, ""))
        for position, (key, part) in enumerate(parts):
            item = annotation if kind == "tree" else items[position if kind == "tuple" else 0]
            self.match(item, part, f"item {key if isinstance(key, int | str) else position} of {subject}")

    def _array(self, array: Array, value: Value, subject: str) -> None:
        if not array.is_tensor:
            return self.left_out.append(f"{subject} is annotated as another library's array")

        def claim(condition: Cond, denial: str) -> None:
            if condition is not True:
                self.claims.append(Claim(condition, subject, _shown(self._env, value), str(array), denial))

        if not isinstance(value, FakeTensor | JaggedTensor):
            return claim(False, "")
        claim(value.dtype in array.dtypes, f"`{array.kind}` does not admit {value.dtype.short}")
        shape = tuple(map(self._env.simplify, value.shape))
        fixed = sum(not axis.is_variadic for axis in array.axes)
        spare, is_open = len(shape) - fixed, fixed < len(array.axes)
        if spare < 0 or (spare and not is_open):
            return claim(False, f"it has {len(shape)} dimensions, not {'at least ' * is_open}{fixed}")
        start = 0
        for axis in array.axes:
            sizes = shape[start : start + (spare if axis.is_variadic else 1)]
            what = (
                f"`{axis}` is {show_shape(sizes)} here"
                if axis.is_variadic
                else f"dimension {start} is {sizes[0]}"
            )
            start += len(sizes)
            if axis.kind == "name":
                for condition, earlier in self._name(axis, Binding(sizes, axis.broadcasts, subject)):
                    claim(condition, f"{what}, but {earlier}")
            elif axis.kind != "any" and (found := self._computed(axis, sizes[0], subject)):
                claim(either(found[1], axis.broadcasts and eq(sizes[0], 1)), f"{what}, {found[0]}")

    def _name(self, axis: Axis, new: Binding) -> list[tuple[Cond, str]]:
        key = "*" * axis.is_variadic + axis.text
        known = self.bindings.get(key, ())
        if all(old.broadcasts for old in known):
            self.bindings[key] = (*known, new) if new.broadcasts else (new,)
        claims = []
        for old in known:
            sizes = tuple(map(self._env.simplify, old.sizes))
            shown = show_shape(sizes) if axis.is_variadic else sizes[0]
            claims.append((_agree(old._replace(sizes=sizes), new), f"`{key}` is {shown} in {old.owner}"))
        return claims

    def _computed(self, axis: Axis, size: Size, subject: str) -> tuple[str, Cond] | None:
        if axis.kind == "number":
            return f"not {axis.text}", eq(size, int(axis.text))
        sizes = {
            name: self._env.simplify(next((b for b in known if b.sizes != (1,)), known[0]).sizes[0])
            for name, known in self.bindings.items()
            if not name.startswith("*")
        }
        try:
            value, condition = self._formulas(axis.text, sizes, size)
        except Unevaluable as error:
            self._cannot(f"the axis `{axis.text}` has no value: {error}", error.is_wrong, subject)
            return None
        return f"but `{axis.text}` is {value}", condition


def _agree(old: Binding, new: Binding) -> Cond:
    """Sizes that may broadcast can be 1, and those in front can be missing."""
    shorter = min(old, new, key=lambda binding: len(binding.sizes))
    if len(old.sizes) != len(new.sizes) and not shorter.broadcasts:
        return False
    pairs = zip(reversed(old.sizes), reversed(new.sizes))
    return both(
        *[either(eq(a, b), old.broadcasts and eq(a, 1), new.broadcasts and eq(b, 1)) for a, b in pairs]
    )


def _may_be(annotation: Annotation, value: Value) -> bool:
    """For an annotation that says nothing of shapes."""
    if annotation in ("", "typing.Any", "object"):
        return True
    if type(value) in TENSORS:
        return isinstance(annotation, str) and annotation.startswith("torch.")
    return (annotation == "None") == (value is None) and annotation != "torch.Tensor"


def _shown(env: ShapeEnv, value: Value) -> str:
    if isinstance(value, FakeTensor | JaggedTensor):
        return value.dtype.short + show_shape(tuple(map(env.simplify, value.shape)))
    if isinstance(value, list | tuple):
        return f"a {'list' if isinstance(value, list) else 'tuple'} of {len(value)}"
    return "None" if value is None else "not a tensor"
