"""Where the helpers of the built-in op files come from, and who may call them."""

import keyword
import re
import symtable
import textwrap
from pathlib import Path

import pytest

from shapecli.ops import Registry
from shapecli.ops.definitions.builtin import OPDEFS, builtin_paths
from shapecli.ops.definitions.opfile import read_op_file
from shapecli.ops.definitions.schema import parse_schema
from shapecli.optools import check_example
from shapecli.optools.catalog import builtin_file
from shapecli.source import Source
from tests.support import ROOT

FILES = {
    Path(path).relative_to(OPDEFS).with_suffix("").as_posix(): builtin_file(path) for path in builtin_paths()
}
HOMES = {helper: name for name, file in FILES.items() for helper in file.helpers}
SHARED = {helper for helper, home in HOMES.items() if home.startswith("helpers/")}


def as_function(entry):
    names = {parameter.name for schema in entry.schemas for parameter in parse_schema(schema).parameters}
    parameters = ", ".join(name + "_" * keyword.iskeyword(name) for name in names)
    code = [text if key == "composite" else f"[{text}]" for key, _, text in entry.backward]
    code += [text for _, text in entry.untraceable]
    return "\n".join(
        f"def rule({parameters}):\n{textwrap.indent(text, ' ')}" for text in [entry.meta.text, *code] if text
    )


def globals_read(table):
    own = {
        symbol.get_name() for symbol in table.get_symbols() if symbol.is_global() and symbol.is_referenced()
    }
    return own.union(*map(globals_read, table.get_children()))


@pytest.mark.parametrize("name", FILES)
def test_a_file_names_exactly_the_helpers_that_it_takes_from_others(name):
    file = FILES[name]
    code = [*(helper.text for helper in file.helpers.values()), *map(as_function, file.entries)]
    read = set().union(*(globals_read(symtable.symtable(text, name, "exec")) for text in code))
    taken = (read & HOMES.keys()) - file.helpers.keys() - SHARED
    assert sorted(file.uses) == sorted((HOMES[helper], helper) for helper in taken)


def test_the_manual_lists_the_shared_helpers():
    section = (ROOT / "docs/ops.md").read_text().partition("\n## Helpers\n")[2].partition("\n## ")[0]
    rows = "".join(line for line in section.splitlines() if line.startswith("|"))
    assert set(re.findall(r"`(\w+)`", rows)) == SHARED


def test_a_users_rule_sees_every_helper_of_the_first_release_without_naming_it():
    names = (Path(__file__).parent / "helpers_of_0.1.txt").read_text().split()
    text = f"""
        ops:
          - schema: mylib::count() -> int
            meta: return len([{", ".join(names)}])
            examples: ["torch.ops.mylib.count() -> 406"]
    """
    file = read_op_file(Source("mylib.yaml", textwrap.dedent(text)))
    assert check_example(file.entries[0].examples[0], Registry([[file]])) is None
