"""Walking side by side through what several ways through a region left behind, to make one state of it.

The state is that of the first way, with patches. Subclasses say what becomes of numbers that differ.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import Any

from shapecli.lang import Opaque, Value
from shapecli.lang.journal import WHOLE, copy_of, restore
from shapecli.lang.values import MISSING, SCALARS, Class, Instance, Method
from shapecli.ops.paths.timeline import Change, Outcome, Timeline
from shapecli.symbolic import Cond, Size, SymBool, SymFloat, SymInt, either, eq
from shapecli.symbolic.choices import turns_of
from shapecli.tensor import FakeTensor, Metadata, Storage
from shapecli.tensor.either import EitherStorage
from shapecli.tensor.layout import strides_in_order
from shapecli.tensor.variable import Variable

OldObjects = Callable[[], tuple[dict[int, Any], ...]]

_DEEPEST = 40


class Apart(Exception):
    """The states differ in a way that one state cannot stand for."""


class States:
    first_may_be_old = False  # objects that can change count as alike only if they are new

    def __init__(self, timeline: Timeline, outcomes: Sequence[Outcome], old_objects: OldObjects) -> None:
        self.timeline = timeline
        self.env = timeline.context.env
        self.outcomes = outcomes
        self.has_forgotten = False  # the one state says less than the several did
        self._old_objects = old_objects
        self.variables: dict[str, Value] = {}
        self._patches: list[tuple[Any, Any, Any]] = []
        self._heirs: list[tuple[FakeTensor, Sequence[FakeTensor]]] = []
        self.stand_ins: list[tuple[Storage, Sequence[Storage]]] = []  # each with what it is on each way
        self._doubles: list[FakeTensor] = []
        self._held: list[Any] = []  # so that no id is used twice
        self._results: dict[tuple[int, ...], Any] = {}
        self._partners: dict[tuple[int, int], tuple[int, ...]] = {}
        self._open: set[tuple[int, ...]] = set()  # being walked
        self._cyclic: set[tuple[int, ...]] = set()

    def size(self, sizes: Sequence[Size], role: str) -> Size:
        raise NotImplementedError

    def truth(self, conditions: Sequence[Cond]) -> Cond:
        raise NotImplementedError

    def real(self, numbers: Sequence[float | SymFloat]) -> SymFloat:
        raise NotImplementedError

    def layout(self, metas: Sequence[Metadata]) -> Metadata:
        """Of tensors that have one dtype, device and rank."""
        raise NotImplementedError

    def condition_of(self, way: int) -> Cond:
        raise NotImplementedError

    def forget(self) -> None:
        self.has_forgotten = True

    def forget_elements(self, storages: Sequence[Storage]) -> None:
        self.forget()

    def blur(self) -> None:
        """Before a tensor, a storage or a place in the graph of gradients stands for several others."""

    def _holds(self, way: int, condition: Cond) -> bool:
        return bool(self.env.decide(condition))

    def _are_packed(self, metas: Sequence[Metadata], order: Sequence[int]) -> bool:
        return all(
            self._holds(way, either(size <= 1, eq(actual, packed)))
            for way, meta in enumerate(metas)
            for size, actual, packed in zip(meta.shape, meta.stride, strides_in_order(meta.shape, order))
        )

    def are_new(self, tensors: Sequence[FakeTensor]) -> bool:
        """Whether each way surely made its own."""
        views = (outcome.view(tensor) for outcome, tensor in zip(self.outcomes, tensors))
        return all(view.storage in self._made_storages for view in views)

    def walk(self, live: Collection[str] | None) -> None:
        """Through the variables that are `live`, or all, and the objects that changed. Raises `Apart`."""
        first, *others = outcomes = self.outcomes
        if any(_switches(other) != _switches(first) for other in others):
            raise Apart
        for name in dict.fromkeys(name for outcome in outcomes for name in outcome.variables):
            values = [outcome.variables.get(name, MISSING) for outcome in outcomes]
            if (
                "@" not in name
                and (live is None or name in live)
                and (new := self.value(values)) is not values[0]
            ):
                self.variables[name] = new
        for key in dict.fromkeys(key for outcome in outcomes for key in outcome.changes):
            changes = [outcome.changes[key] for outcome in outcomes if key in outcome.changes]
            if changes[0].target is not self.timeline.variables:
                self._changed(changes)

    def apply(self) -> None:
        """Once the first way has been replayed."""
        self.timeline.variables.update(self.variables)
        for patch in self._patches:
            self.timeline.journal.write(*patch)
        for tensor in self._doubles:
            tensor.has_double = True
        history = self.timeline.context.mode.history
        for tensor, sources in self._heirs:
            if history is None:
                tensor.own_variable().flag = True
            else:
                history.arms.stand_for(tensor, sources, self._conditions)

    @cached_property
    def _conditions(self) -> list[Cond]:
        return [self.condition_of(way) for way in range(len(self.outcomes))]

    @cached_property
    def _old(self) -> tuple[dict[int, Any], ...]:
        return self._old_objects()

    def _is_old(self, target: Any) -> bool:
        return any(id(target) in part for part in self._old)

    def _changed(self, changes: Sequence[Change]) -> None:
        target = changes[0].target
        table = target.attrs if type(target) is Class else target
        views = [outcome.view(table) for outcome in self.outcomes]
        if isinstance(target, Storage):
            return self._written(target, views)
        if isinstance(target, Variable):
            return self._rehung(target, views, is_shared=len(changes) > 1)
        keys = None if any(c.keys is None for c in changes) else {k for c in changes for k in c.keys or ()}
        if keys and len(keys) > 1 and len(changes) > 1 and not _have_one_order(views):
            raise Apart
        if _are_identical(views, keys):
            return None
        if len(changes) > 1 or self._is_old(target):  # what two ways have changed was there before both
            self._patches += [(target, key, new) for key, new in self._contents(views, keys).items()]
        elif self.timeline.context.mode.history and views[0] is table and type(table) is not FakeTensor:
            # A way that is not replayed made it, but the graph may still hold it, as a Function's context.
            restore(table, changes[0].state)

    def _written(self, storage: Storage, views: Sequence[Storage]) -> None:
        state = copy_of(views[0])
        state.writes = max(view.writes for view in views)
        if any(view.contents != state.contents for view in views):
            if storage not in self._made_storages:
                self.forget_elements(views)
            state.contents = None
        if (state.writes, state.contents) != (views[0].writes, views[0].contents):
            self._patches.append((storage, WHOLE, state))

    def _rehung(self, variable: Variable, views: Sequence[Variable], *, is_shared: bool) -> None:
        state, history = copy_of(views[0]), self.timeline.context.mode.history
        is_alike = all(view.flag == state.flag and view.grad is state.grad for view in views)
        if is_alike and all(view.edge is state.edge for view in views):
            return
        if is_shared or self._is_old(variable):
            if not is_alike or history is None:
                raise Apart
            self.blur()
            state.edge = history.arms.either([view.edge for view in views], self._conditions)
            self._patches.append((variable, WHOLE, state))

    def _contents(self, views: Sequence[Any], keys: Collection[Any] | None = None) -> dict[Any, Value]:
        """What must change in the first of the containers."""
        first = views[0]
        if not isinstance(first, (list, dict)):
            if not (
                all(view == first for view in views) if type(first) is set else _are_identical(views, None)
            ):
                raise Apart
            return {}
        if keys is None:
            keys = list(first) if isinstance(first, dict) else range(len(first))
            if any((list(v) if isinstance(v, dict) else range(len(v))) != keys for v in views):
                raise Apart
        columns = {
            key: [dict.get(v, key, MISSING) if isinstance(v, dict) else v[key] for v in views] for key in keys
        }
        return {key: new for key, values in columns.items() if (new := self.value(values)) is not values[0]}

    def value(self, values: Sequence[Any]) -> Any:
        first = values[0]
        if all(value is first for value in values):
            return first
        kinds = set(map(type, values))
        if (
            len(kinds) == 1
            and kinds <= SCALARS | {range, frozenset, Method}
            and all(v == first for v in values)
        ):
            return first
        if kinds <= {bool, SymBool}:
            return self.truth(values)
        if kinds <= {int, SymInt}:
            return self.size(values, "a number")
        if kinds <= {float, SymFloat}:
            return self.real(values)
        if kinds == {Opaque}:
            return first
        if len(kinds) > 1 or len(self._open) > _DEEPEST:
            raise Apart
        key = tuple(map(id, values))
        self._held.append(values)
        if key not in self._results:
            self._results[key] = first
            self._open.add(key)
            self._results[key] = self._compound(values, key)
            self._open.remove(key)
            if key in self._cyclic and self._results[key] is not first:
                raise Apart
        elif key in self._open:
            self._cyclic.add(key)
        return self._results[key]

    def _compound(self, values: Sequence[Any], key: tuple[int, ...]) -> Any:
        first, kind = values[0], type(values[0])
        if kind is FakeTensor:
            return self._tensor(values, key)
        if kind is slice:
            return slice(*self.value([(value.start, value.stop, value.step) for value in values]))
        if isinstance(first, tuple) and all(len(value) == len(first) for value in values):
            items = [self.value(column) for column in zip(*values)]
            return first if all(new is old for new, old in zip(items, first)) else kind(items)
        if kind not in (list, dict, set, Instance):
            raise Apart
        # Objects that can change are alike only if each way made its own, and shares it in the same places.
        if not self._are_shared_alike(key) or any(map(self._is_old, values[self.first_may_be_old :])):
            raise Apart
        views = [outcome.view(value) for outcome, value in zip(self.outcomes, values)]
        made = copy_of(views[0])
        if kind is not Instance:
            changes = self._contents(views)
            for place, new in changes.items():
                made[place] = new
            return made if changes else first
        if any(view.cls is not made.cls for view in views):
            raise Apart
        made.attrs, made.payload = (
            self.value([getattr(v, part) for v in views]) for part in ("attrs", "payload")
        )
        return first if made.attrs is views[0].attrs and made.payload is views[0].payload else made

    def _are_shared_alike(self, key: tuple[int, ...]) -> bool:
        """Whether the objects with these ids, one on each way, have so far been met only together."""
        return {self._partners.setdefault(place, key) for place in enumerate(key)} == {key}

    def _tensor(self, tensors: Sequence[FakeTensor], key: tuple[int, ...]) -> FakeTensor:
        views: list[FakeTensor] = [outcome.view(tensor) for outcome, tensor in zip(self.outcomes, tensors)]
        first, metas = views[0], [view.meta for view in views]
        if len({(meta.dtype, meta.device, len(meta.shape)) for meta in metas}) > 1:
            raise Apart
        attributes = [dict(o.view(view.attributes) or ()) for o, view in zip(self.outcomes, views)]
        if not _are_identical(attributes, None):
            raise Apart
        meta = first.meta if all(meta == first.meta for meta in metas) else self.layout(metas)
        storage = self._storage([view.storage for view in views], meta, meta is first.meta)
        is_followed = first.mode.history is not None
        for way, outcome in enumerate(self.outcomes):
            if (variable := outcome.view(views[way].variable)) is not views[way].variable:
                views[way] = copy_of(views[way])
                views[way].variable = variable
        needs = {view.requires_grad for view in views}
        variables = [view.variable for view in views if view.variable]
        # What needs no gradient may still be saved for one.
        is_heir = True in needs or any(variable.version for variable in variables)
        has_doubles = any(view.has_double for view in views)
        are_private = self._are_shared_alike(key) and not has_doubles and self.are_new(tensors)
        if are_private and meta is first.meta and storage is first.storage and not is_heir:
            return tensors[0]
        made = FakeTensor(first.mode, meta, storage)
        if not are_private:
            self.blur()
            self._doubles += [made, *tensors]
        made.origin, made.attributes = first.origin, attributes[0] or None
        if len(needs) > 1 or (is_followed and any(variable.flag for variable in variables)):
            self.forget()  # whether it requires a gradient, or is a leaf
        if is_followed and (is_heir or type(storage) is EitherStorage):
            self.blur()
            is_heir = True
        if is_heir:
            self._heirs.append((made, views))
        return made

    @cached_property
    def _made_storages(self) -> MadeStorages:
        return MadeStorages(self.outcomes)

    def _storage(self, storages: Sequence[Storage], meta: Metadata, fits_first: bool) -> Storage:
        first, key = storages[0], tuple(map(id, storages))
        if all(storage is first for storage in storages):
            return first
        if key not in self._results:
            views = [outcome.view(storage) for outcome, storage in zip(self.outcomes, storages)]
            are_new = all(storage in self._made_storages for storage in storages)
            are_own = self._are_shared_alike(key)
            are_alike = all(
                (v.contents, v.is_inference) == (views[0].contents, views[0].is_inference) for v in views
            )
            if are_new and are_own and are_alike and fits_first:
                self._results[key] = first
            else:
                if any(view.contents is not None for view in views):
                    self.forget_elements(views)
                self._results[key] = self._either(storages, views[0].allocated if fits_first else meta)
            self.stand_ins.append((self._results[key], storages))
        found: Storage = self._results[key]
        found.twins = next(filter(None, (storage.twins for storage in storages)), None)
        return found

    def _either(self, storages: Sequence[Storage], allocated: Metadata) -> Storage:
        self.blur()
        turns = turns_of(self.outcomes[0].choices)
        parts = [(self.condition_of(way), part) for way, part in enumerate(storages)]
        return EitherStorage(allocated, parts, turns[0].origin if turns else self.env.origin())


class MadeStorages:
    """The storages that the calls of some ways made. An older one is alive, so none of these has its id."""

    def __init__(self, outcomes: Sequence[Outcome]) -> None:
        self._ids: set[int] = set()
        for call in (call for outcome in outcomes for call in outcome.calls):
            given = {operand.storage_id for operand in call.operands}
            self._ids.update(result.storage_id for result in call.results if result.storage_id not in given)

    def __contains__(self, storage: Storage) -> bool:
        return id(storage) in self._ids


def _switches(outcome: Outcome) -> object:
    return outcome.mode, [
        interceptor for interceptor in outcome.interceptors if not interceptor.is_incidental
    ]


def _have_one_order(tables: Sequence[dict[Any, Any]]) -> bool:
    return all(list(table) == list(tables[0]) for table in tables[1:])


def _are_identical(views: Sequence[Any], keys: Collection[Any] | None) -> bool:
    def parts(view: Any) -> list[Any]:
        if isinstance(view, dict):
            return [*view, *view.values()] if keys is None else [dict.get(view, key, MISSING) for key in keys]
        if isinstance(view, FakeTensor):
            return [*view.meta, view.storage, view.attributes]
        if isinstance(view, Instance):
            return [view.cls, view.attrs, view.payload]
        return list(view) if isinstance(view, (list, set)) else [view]

    first, *others = map(parts, views)
    return all(
        len(other) == len(first) and all(a is b or _is_plain_copy(a, b) for a, b in zip(first, other))
        for other in others
    )


def _is_plain_copy(a: Any, b: Any) -> bool:
    if type(a) is tuple and type(b) is tuple:
        return len(a) == len(b) and all(x is y or _is_plain_copy(x, y) for x, y in zip(a, b))
    return type(a) is type(b) and type(a) in SCALARS and bool(a == b)
