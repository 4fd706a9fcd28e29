"""Making a file's outline from its text. An act that is noted needlessly costs only time."""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterable

from shapecli.installed.model import (
    ALL_SUBMODULES,
    CALLS,
    CHANGING_METHOD,
    EXTENDS,
    READS,
    TOUCHES,
    UNGUARDED,
    Outline,
    Statement,
)
from shapecli.installed.scanner import Piece, bare_code, header_and_block, pieces, statements

_DEEPEST_BLOCK = 40
_CHANGE_IN_BODY = re.compile(
    rf"\n[ \t]++(?:global +([\w, ]+)|(?!self\b)([\w.]+?)"
    rf"(?:\[[^\n]*\] *=(?!=)|(?:\[[^\n]*\])?\.{CHANGING_METHOD}\())"
)
_DOTTED = re.compile(r"[A-Za-z_][\w.]*")
_DEFINITION = re.compile(r"(?:async\s+)?(def|class)\s+(\w+)")
_IMPORT = re.compile(r"(?:from[\s\\]*([\w.]+?)[\s\\]*)?\bimport\b([^;]*);?(.*)", re.DOTALL)
_ASSIGNED = re.compile(r"((?:[\w.,* \t]|\[[^=\n]*\]|\([\w,*\s]*\))+?)(?::[^=]+?|([-+*/|&%]*))=(?!=)[\s\\]*")
_TRAILER = re.compile(r"(?<=[\w)\]])(?:\[[^\]]*\]+|\([^)]*\))")
_ARGUMENT = re.compile(r"[(,=]\s*([A-Za-z_][\w.]*)\s*(?=[,)])")
_CALLEE = re.compile(r"(?<![\w.])([A-Za-z_][\w.]*)[(\[]")
_CHANGING_METHOD = re.compile(CHANGING_METHOD)
_NAME = re.compile(r"(?<![\w.])[A-Za-z_]\w*")
_ADVANCED = re.compile(r"\bnext\(([\w.]+)")
_BOUND_IN_HEADER = re.compile(r"^(?:async )?for\b(.*?)\bin\b|\bas\s+(\w+)|(\w+)\s*:=", re.DOTALL)
_IMPORTS_ALL = re.compile(
    r"for\b.*(?:import_module|__import__)\(|[\w., =]*(?:import|load)_\w*(?:modules|all)\w*\(", re.DOTALL
)
_FOR_TYPES = re.compile(r"if\s+(not\s+)?(?:\w+\.)?TYPE_CHECKING\b(\s*:|\s+or\b|\s+and\b)")


def outline_of(text: str) -> Outline:
    code = bare_code(text)
    reader = _Reader()
    reader.read_block(Piece(1, code), UNGUARDED, 0)
    outline = reader.outline
    bound = {name for statement in outline.statements for name in statement.names}
    if "__getattr__" not in bound and "sys.modules[" not in code and ".__class__ =" not in code:
        outline.promises.clear()
    _find_changers(code, outline, bound)
    for name in {
        name for statement in outline.statements if not statement.source for name in statement.names
    }:
        if readers := reader.readers.get(name):
            outline.acts[READS + name] = readers
    for name, aliases in outline.aliases.items():
        through = [
            number
            for alias in aliases
            for how in (TOUCHES, CALLS)
            for number in outline.acts.get(how + alias, ())
            if number >= reader.aliased_at[name, alias]
        ]
        if through:
            outline.acts[TOUCHES + name] = sorted({*outline.acts.get(TOUCHES + name, ()), *through})
    return outline


def _find_changers(code: str, outline: Outline, bound: set[str]) -> None:
    line, counted = 1, 0
    for change in _CHANGE_IN_BODY.finditer(code):
        for name in (change[1] or change[2]).replace(",", " ").replace(".", " ").split():
            # A name in capitals may have been imported within the function.
            if change[1] or name in bound or (name.isupper() and len(name) > 3):
                line, counted = line + code.count("\n", counted, change.start() + 1), change.start() + 1
                number = outline.holder_of(line)
                if number >= 0 and (holder := outline.statements[number]).kind == "def":
                    changers = outline.changers.setdefault(name, [])
                    changers += [definition for definition in holder.names if definition not in changers]


class _Reader:
    def __init__(self) -> None:
        self.outline = Outline([], {}, {}, {}, [], [])
        self.aliased_at: dict[tuple[str, str], int] = {}  # the first statement to make each alias of a name
        self.readers: dict[str, list[int]] = {}

    def read_block(self, block: Piece, guard: int, depth: int) -> None:
        for group in statements(block.text, block.line):
            text = group[0].text
            if text.startswith(("import", "from")) and (found := _imported(text)):
                for name, source in found:
                    self._add("star" if name == "*" else "import", group, guard, [name], source)
            elif not (
                re.match(r"if\b", text) and depth < _DEEPEST_BLOCK and self._read_if(group, guard, depth)
            ):
                names: list[str] = []
                if kind := self._read(group, names, guard, 0):
                    self._add(kind, group, guard, list(dict.fromkeys(names)))
                    if kind in ("effect", "assignment") and _IMPORTS_ALL.match(text):
                        self.outline.tried_imports.append((ALL_SUBMODULES, guard))

    def _add(self, kind: str, group: list[Piece], guard: int, names: list[str], source: str = "") -> None:
        statement = Statement(kind, group[0].line, group[-1].last_line, guard, names, source)
        self.outline.statements.append(statement)

    def _read_if(self, clauses: list[Piece], guard: int, depth: int) -> bool:
        parts = [header_and_block(clause) for clause in clauses]
        if not all(header.text.rstrip().endswith(":") and ":=" not in header.text for header, _ in parts):
            return False
        for header, block in parts:
            for_types = _FOR_TYPES.match(header.text)
            if for_types and not for_types[1]:
                self._read_promises(block, depth)
            elif header.text.startswith("else"):
                self.read_block(block, guard, depth + 1)
            else:
                test = len(self.outline.statements)
                self._note_evaluated(header.text)
                self._add("test", [header], guard, [])
                self.read_block(block, 2 * test, depth + 1)
                guard = 2 * test + 1
        return True

    def _read_promises(self, block: Piece, depth: int) -> None:
        for group in statements(block.text, block.line) if depth < _DEEPEST_BLOCK else ():
            if group[0].text.startswith(("import", "from")):
                self.outline.promises.extend(_imported(group[0].text))
            elif group[0].text.startswith(("if", "try")):
                for clause in group:
                    if not clause.text.startswith("except"):
                        self._read_promises(header_and_block(clause)[1], depth + 1)

    def _read(self, group: list[Piece], names: list[str], guard: int, depth: int) -> str | None:
        """Notes what a statement, or a part of one, binds and acts through. None if it does nothing."""
        text = group[-1].text
        if definition := _DEFINITION.match(text):
            names.append(definition[2])
            for decorator in group[:-1]:
                self._note_call(decorator.text[1:].lstrip(), with_arguments=True)
            header, block = header_and_block(group[-1])
            if definition[1] == "class":
                bases = _DOTTED.findall(header.text, definition.end())
                self._note(EXTENDS, (name.rpartition(".")[2] for name in bases))
                self._read_class_body(block)
            else:
                self._note_evaluated(header.text.partition("=")[2])
            return definition[1]
        word = _DOTTED.match(group[0].text)
        if word and word[0] in ("if", "for", "while", "try", "with", "async") and depth < _DEEPEST_BLOCK:
            for clause in group:
                self._read_clause(clause, names, guard, depth)
            return "effect"
        return self._read_simple(text, word[0] if word else "", names, guard)

    def _read_class_body(self, block: Piece) -> None:
        for _, text in pieces(block.text):
            if text.startswith("@"):
                self._note_evaluated(f"{text.rstrip()}(")
            elif not _DEFINITION.match(text):
                if assigned := _ASSIGNED.match(text):
                    self._note_targets(assigned[1], [])
                self._note_evaluated(text[assigned.end() if assigned else 0 :])

    def _read_clause(self, clause: Piece, names: list[str], guard: int, depth: int) -> None:
        header, block = header_and_block(clause)
        self._note_evaluated(header.text)
        for bound in _BOUND_IN_HEADER.finditer(header.text):
            names += re.findall(r"\w+", bound[bound.lastindex or 0])
        if header.text.startswith("for"):
            self._note(TOUCHES, _DOTTED.findall(header.text.partition(" in ")[2]))
        if not block.text.strip():
            block = Piece(clause.line, re.split(r":(?![^\[\]]*\]|=)", header.text, maxsplit=1)[-1].strip())
        for group in statements(block.text, block.line):
            self._read(group, names, guard, depth + 1)

    def _read_simple(self, text: str, word: str, names: list[str], guard: int) -> str | None:
        if ";" in text:
            for part in filter(None, map(str.strip, text.split(";"))):
                self._read_simple(part, part.split()[0], names, guard)
            return "effect"
        if word in ("import", "from"):
            for name, source in _imported(text):
                names.append(name)
                self.outline.tried_imports.append((source, guard))
            return "effect"
        if word == "raise":
            return "raise"
        if word == "del":
            return "del" if self._note_targets(text[3:], names) else "effect"
        if word == "type" and (alias := re.match(r"type +(\w+)", text)):
            names.append(alias[1])
            return "assignment"
        if word == "assert":
            self._note_evaluated(text)
            return "effect" if "(" in text else None
        if keyword.iskeyword(word) or text.startswith(('"', '("', 'r"', "r(")):
            return None
        at, only_binds = 0, True
        while assigned := _ASSIGNED.match(text, at):
            only_binds &= self._note_targets(assigned[1], names)
            at = assigned.end()
        if at:
            self._note_value(text[at:], names)
            return "assignment" if only_binds else "effect"
        if not ("(" in text or "=" in text) or re.match(r"\w+ *:", text):
            return None
        for callee in _CALLEE.finditer(text):
            self._note_call(callee[0].replace("[", "."), with_arguments=False)
        self._note(TOUCHES, _ARGUMENT.findall(text))
        self._note_evaluated(text)
        return "effect"

    def _note_targets(self, text: str, names: list[str]) -> bool:
        """Whether all of them are plain names."""
        targets = _DOTTED.findall(_TRAILER.sub(".", text))
        changed = [dotted for dotted in targets if "." in dotted]
        names += [name for name in targets if "." not in name]
        self._note(TOUCHES, changed)
        return not changed

    def _note_evaluated(self, text: str) -> None:
        """The names that code reads as its statement runs, and the calls that it makes."""
        for name in set(_NAME.findall(text)):
            self.readers.setdefault(name, []).append(len(self.outline.statements))
        for callee in dict.fromkeys(match[1] for match in _CALLEE.finditer(text) if match[0][-1] == "("):
            owner, _, function = callee.rpartition(".")
            self._note(CALLS, [function])
            if _CHANGING_METHOD.fullmatch(function):
                self._note(TOUCHES, [owner])
        self._note(TOUCHES, _ADVANCED.findall(text))

    def _note_value(self, text: str, names: list[str]) -> None:
        self._note_evaluated(text)
        if (dotted := _DOTTED.match(text)) is None:
            return
        shared = dotted[0].split(".")
        if text.startswith("(", dotted.end()):
            shared += _ARGUMENT.findall(text[:200])
        for name in shared:
            self.outline.aliases.setdefault(name, []).extend(names)
            for alias in names:
                self.aliased_at.setdefault((name, alias), len(self.outline.statements))

    def _note_call(self, text: str, *, with_arguments: bool) -> None:
        if dotted := _DOTTED.match(text):
            owner, _, function = dotted[0].rpartition(".")
            self._note(CALLS, [function])
            self._note(TOUCHES, [owner])
            if with_arguments:  # a registry may be named as a constant is
                self._note(TOUCHES, [name for name in _ARGUMENT.findall(text) if name.isupper()])

    def _note(self, how: str, dotted_names: Iterable[str]) -> None:
        """Of the statement that will be added next."""
        number = len(self.outline.statements)
        for dotted in dotted_names:
            for name in dotted.split("."):
                if name and not keyword.iskeyword(name):
                    actors = self.outline.acts.setdefault(how + name, [])
                    if number not in actors[-1:]:
                        actors.append(number)


def _imported(text: str) -> list[tuple[str, str]]:
    """The names that an import binds, each with its source. None, if this is more than one import."""
    parts = _IMPORT.match(text)
    if parts is None or parts[3].strip():
        return []
    found = []
    for item in parts[2].replace("(", " ").replace(")", " ").replace("\\", " ").split(","):
        if words := item.split():
            if parts[1]:
                found.append((words[-1], f"{parts[1]}:{words[0]}"))
            else:
                found.append(
                    (words[-1], f"{words[0]}:") if words[1:] else (item.split(".")[0].strip(), words[0])
                )
    return found
