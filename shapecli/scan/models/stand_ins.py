"""Values for what a project computes or never gives. A name and its use say whether one will do."""

from __future__ import annotations

import re

from shapecli.scan.usage import Usage, span_of
from shapecli.static.examples import symbol_for

_FRACTIONS = re.compile(r"(?i).*(drop|(?<![a-z])eps|momentum|slope|alpha).*")
# A count cannot be a free symbol, since each of its values is another model.
_COUNTS = re.compile(r"(?i).*(layers?|blocks?|depth|heads?|experts?|stages?|groups?)")
_SIZES = re.compile(
    r"(?i)[cdkn]|n[a-z]{1,8}|(n|num|d|in|out)_.*"
    r"|.*(_n_|_nc|_num|chan|class|ctx|dim|feat|hid|idx|len|nodes|shape|size|state|vocab|width).*"
)
_MATRICES = re.compile(r"(?i).*(_matrix|_mat|vectors|embeddings|emb\w*_weights?|pre_?train\w*_(emb|vec)\w*)")
_SQUARE_MATRICES = re.compile(r"(?i)(.*_)?(adj|adjacency|laplacian|gso)(_m\w+)?")
_POSITIONS = re.compile(r"(?i)(.*_)?(id|idx|index)")
_MOST_ITEMS = 5


def _is_count(name: str, usage: Usage) -> bool:
    return usage.is_number or bool(re.match(r"(n|num|max)_", name))


class StandIns:
    """Those of one program."""

    def __init__(self) -> None:
        self.symbols: dict[str, str] = {}  # their entries as YAML
        self.constants: dict[str, str] = {}  # the others, as Python

    def by_name(self, name: str, *, is_int: bool = False) -> str | None:
        """None unless the name suggests a size."""
        name = symbol_for(name)
        if not name.isidentifier() or not (is_int or _SIZES.fullmatch(name) or _COUNTS.fullmatch(name)):
            return None
        self.symbols[name] = "2" if _COUNTS.fullmatch(name) else "{}"
        return name

    def untrained(self, name: str) -> str | None:
        """For a switch that would have weights downloaded."""
        return self._constant(name, "False") if re.fullmatch(r"(use_|is_)?pre_?train(ed)?", name) else None

    def fraction(self, name: str) -> str:
        return self._constant(name, "0.1")

    def by_use(self, name: str, usage: Usage, sets_switches: bool = False) -> str | None:
        if name == "device":
            return self._constant(name, "'cpu'")
        if usage.words or (usage.settings and not usage.is_used_whole):
            return self._constant(name, usage.settings[0]) if sets_switches else None
        if usage.is_position and _POSITIONS.fullmatch(name):
            return self._constant(name, "0")
        return self._data(name, usage) or (self._constant(name, "None") if usage.may_be_none else None)

    def _constant(self, name: str, text: str) -> str:
        self.constants[name] = text
        return text

    def _data(self, name: str, usage: Usage) -> str | None:
        is_square = bool(_SQUARE_MATRICES.fullmatch(name))
        is_table = usage.is_table and bool(re.search(r"(?i)weight|emb|vec|pre_?train|glove|^w$", name))
        if is_table or is_square or (_MATRICES.fullmatch(name) and not _is_count(name, usage)):
            if usage.may_be_none:
                return None
            axes = ("size", "size") if is_square else ("rows", "columns")
            sizes = (str(self.by_name(f"{name}_{axis}", is_int=True)) for axis in axes)
            return f"torch.rand({', '.join(sizes)}){'.numpy()' * usage.is_array}"
        if usage.is_object:
            return None if usage.members or usage.methods else self._sizes(name, usage)
        if usage.is_measured:  # such as the labels, of which only the number matters
            return None if usage.is_used_whole else f"range({self.by_name(f'{name}_count', is_int=True)})"
        if _FRACTIONS.fullmatch(name):
            return self.fraction(name)
        return self.by_name(name, is_int=usage.is_number)

    def _sizes(self, name: str, usage: Usage) -> str | None:
        """A shape, or the widths of some layers."""
        items = [*usage.items.values(), *filter(None, [usage.any_item])]
        count = max(2 * bool(usage.any_item), span_of(usage.items))
        if not items or count > _MOST_ITEMS or any(item.is_object for item in items):
            return None
        if not _SIZES.fullmatch(name) and not any(item.is_number for item in items):
            return None
        return f"[{', '.join(str(self.by_name(f'{name}_{n}', is_int=True)) for n in range(count))}]"
