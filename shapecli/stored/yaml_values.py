"""YAML as PyYAML and OmegaConf mean it. PyYAML's safe loader does the work, once its size is known."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import yaml
from yaml import events

from shapecli import limits
from shapecli.stored.documents import Unread
from shapecli.stored.faults import Malformed, Unreadable

_TAG = "tag:yaml.org,2002:"
_MOST_NODES = 200_000  # with aliases written out
_LONGEST_NUMBER = limits.INTEGER_BITS // 8
# To YAML 1.1, `1e-3` and `1.5e3` are text. To OmegaConf they are numbers.
_EXPONENT_FORM = re.compile(r"[-+]?[0-9]+(?:_[0-9]+)*(?:\.[0-9_]*)?[eE][-+]?[0-9]+")


class Dialect(NamedTuple):
    name: str  # safe, full, base or omegaconf
    unread: Unread
    own_tags: Collection[str] = ()  # those that the program has constructors for; a final `*` is any text
    tag_of: Callable[[str], object] | None = None  # the program's resolver of what would be plain text


def yaml_documents(data: str | bytes, dialect: Dialect, spend: Callable[[int], None]) -> list[object]:
    """`spend` is given the number of nodes before they are built."""
    try:
        spend(_count_nodes(data))
        loader = _Loader(data, dialect)
        documents = []
        while loader.check_data():  # type: ignore[no-untyped-call]
            documents.append(loader.get_data())
        return documents
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        cause = ", ".join(filter(None, (error.context, error.problem)))[:300]
        line, column = (mark.line + 1, mark.column + 1) if mark else (0, 0)
        raise Malformed(cause, line, column) from None
    except yaml.reader.ReaderError as error:
        is_text = error.encoding == "unicode"
        cause = "it holds a control character" if is_text else f"it is not valid {error.encoding.upper()}"
        line = data[: error.position].count("\n") + 1 if isinstance(data, str) else 0
        raise Malformed(cause, line, 1) from None
    except (ValueError, OverflowError):
        raise Malformed("an escape or a directive in it is out of range") from None


def _count_nodes(data: str | bytes) -> int:
    """Aliases and merges can make a small file stand for a vast one."""
    count = 0
    sizes: dict[str, int | None] = {}  # None while the node is open
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(data, yaml.BaseLoader):
        if isinstance(event, events.AliasEvent):
            if (size := sizes.get(event.anchor or "", 1)) is None:
                raise Unreadable("holds a value that contains itself")
            count += size
        elif isinstance(event, events.ScalarEvent):
            count += 1
        elif isinstance(event, events.CollectionStartEvent):
            opened.append((event.anchor, count))
            count += 1
            if event.anchor:
                sizes[event.anchor] = None
        elif isinstance(event, events.CollectionEndEvent):
            anchor, start = opened.pop()
            if anchor:
                sizes[anchor] = count - start
        if len(opened) > limits.YAML_DEPTH:
            raise Unreadable("nests too deeply")
        if count > _MOST_NODES:
            raise Unreadable(f"holds more than {_MOST_NODES:,} values")
    return count


class _Loader(yaml.SafeLoader):
    def __init__(self, data: str | bytes, dialect: Dialect) -> None:
        super().__init__(data)
        self._dialect = dialect

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        tag, dialect = super().resolve(kind, value, implicit), self._dialect  # type: ignore[no-untyped-call]
        if kind is not yaml.ScalarNode or not implicit[0]:
            return tag
        if dialect.name == "base" or (dialect.name == "omegaconf" and tag == f"{_TAG}timestamp"):
            return f"{_TAG}str"
        if tag == f"{_TAG}str" and dialect.name == "omegaconf" and _EXPONENT_FORM.fullmatch(value):
            return f"{_TAG}float"
        if tag == f"{_TAG}str" and dialect.tag_of and type(own := dialect.tag_of(value)) is str:
            return own
        return tag

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        dialect, name = self._dialect, node.tag.removeprefix(_TAG)
        if dialect.name == "base":
            node.tag = _TAG + {yaml.ScalarNode: "str", yaml.SequenceNode: "seq"}.get(type(node), "map")
        elif dialect.name == "full" and name == "python/tuple" and isinstance(node, yaml.SequenceNode):
            return tuple(self.construct_sequence(node, deep=True))
        elif name == "timestamp":
            return dialect.unread("a date")
        elif self._is_built_by_code(node.tag):
            return dialect.unread(f"a value with the tag `{node.tag.replace(_TAG, '!!')[:80]}`")
        elif name in ("int", "float") and len(node.value) > _LONGEST_NUMBER:
            raise Unreadable("holds a number that is too large")
        try:
            return super().construct_object(node, deep)
        except (ValueError, LookupError, OverflowError):
            raise _refusal(f"this is no valid `{name}`", node) from None

    def _is_built_by_code(self, tag: str) -> bool:
        dialect = self._dialect
        of_python = {"full": "python/", "omegaconf": "python/object/apply:pathlib."}.get(dialect.name)
        return bool(of_python and tag.startswith(_TAG + of_python)) or any(
            tag.startswith(own[:-1]) if own.endswith("*") else tag == own for own in dialect.own_tags
        )

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        if self._dialect.name == "omegaconf" and not hasattr(node, "is_flat"):
            seen = set()
            for key in (key for key, _ in node.value if key.tag == f"{_TAG}str"):
                if isinstance(key.value, str) and key.value in seen:
                    raise _refusal(f"the key `{key.value[:80]}` is given twice", key)
                seen.add(str(key.value))
        vars(node)["is_flat"] = True
        super().flatten_mapping(node)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        mapping = super().construct_mapping(node, deep)
        if not all(isinstance(key, (str, int, float, bytes, tuple, type(None))) for key in mapping):
            raise Unreadable("has a key that is no plain value")
        return mapping


def _refusal(cause: str, node: yaml.Node) -> yaml.YAMLError:
    return yaml.constructor.ConstructorError(None, None, cause, node.start_mark)
