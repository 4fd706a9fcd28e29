"""How a value is used, which says what kind of thing it must be."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field


def span_of(positions: Iterable[int]) -> int:
    """The shortest length that has all these positions, which may count from the end."""
    return max((max(n + 1, -n) for n in positions), default=0)


@dataclass(eq=False)
class Usage:
    name: str = ""  # of the first variable that was given it
    members: dict[str, Usage] = field(default_factory=dict)  # attributes, and keys that are words
    has_attributes: bool = False
    has_keys: bool = False
    items: dict[int, Usage] = field(default_factory=dict)
    is_unpacked: bool = False
    any_item: Usage | None = None  # in a loop, or at a computed position
    methods: set[str] = field(default_factory=set)
    words: list[str] = field(default_factory=list)  # that it is compared with
    rank: int | None = None  # as a tensor, where `x.permute(0, 2, 1)` or the like gives it
    least_rank: int = 0
    is_index: bool = False  # an embedding looks it up
    is_table: bool = False  # it becomes a weight, such as that of an embedding
    is_array: bool = False  # of numpy's
    is_list: bool = False  # of tensors that are joined
    is_position: bool = False  # in another value
    is_count: bool = False  # it bounds a `range`, or is a modulus
    is_number: bool = False  # it is in arithmetic, or is the size of a layer
    is_tested: bool = False
    is_measured: bool = False  # by `len`
    is_spread: bool = False  # by `**`
    is_used_whole: bool = False  # in a way that was not followed
    may_be_none: bool = False
    is_read: bool = False  # as a member, with no default to fall back on
    is_spared: bool = False  # as a member: the code sets it, or asks whether it is there

    def member(self, name: str, *, by_key: bool, is_needed: bool) -> Usage:
        self.has_keys |= by_key
        self.has_attributes |= not by_key
        member = self.members.setdefault(name, Usage())
        member.is_read |= is_needed
        return member

    def write(self, name: str) -> None:
        member = self.members.setdefault(name, Usage())
        member.is_spared |= not member.is_read

    def item(self, position: int, *, is_unpacked: bool = False) -> Usage:
        self.is_unpacked |= is_unpacked
        return self.items.setdefault(position, Usage())

    def each(self) -> Usage:
        self.any_item = self.any_item or Usage()
        return self.any_item

    @property
    def needed(self) -> dict[str, Usage]:
        """The members that whoever makes the value must supply."""
        return {name: member for name, member in self.members.items() if member.is_read > member.is_spared}

    def allows_rank(self, rank: int) -> bool:
        sizes = self.members.get("shape", Usage())
        if sizes.is_unpacked:
            return rank == len(sizes.items)
        return self.rank in (None, rank) and rank >= max(self.least_rank, span_of(sizes.items))

    @property
    def is_object(self) -> bool:
        return bool(self.members or self.items or self.any_item or self.methods or self.is_spread)

    @property
    def settings(self) -> tuple[str, ...]:
        """The values of a switch, as Python. It is one if it is compared with words, or just tested."""
        if self.words:
            return tuple(map(repr, self.words))
        return ("False", "True") if self.is_tested and not self.is_number and not self.is_object else ()
