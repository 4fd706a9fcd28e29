"""Typed values from YAML nodes. `what` names the value in messages, as in "`inputs`" or "an op"."""

from __future__ import annotations

from collections.abc import Collection

from shapecli import codes, limits
from shapecli.findings import Failure, did_you_mean
from shapecli.yamltree.nodes import Mapping, Node, Scalar, Sequence


def describe(node: Node) -> str:
    """What the node is, for a message that says that something else was expected."""
    if not isinstance(node, Scalar):
        return "a mapping" if isinstance(node, Mapping) else "a list"
    if node.is_null:
        return "empty"
    return f"`{node.text}`" if len(node.text) <= 60 and "\n" not in node.text else "text"


def as_mapping(node: Node, what: str, allowed: Collection[str] | None = None) -> Mapping:
    if not isinstance(node, Mapping):
        message = f"{what} must be a mapping of keys to values, but is {describe(node)}"
        unspaced = isinstance(node, Scalar) and ":" in node.text
        raise Failure(
            codes.INVALID_PROGRAM, message, node.span, fix="put a space after `:`" if unspaced else None
        )
    if allowed is not None:
        for key in node.entries:
            if key not in allowed:
                unspaced = key.partition(":")[0] in allowed
                raise Failure(
                    codes.INVALID_PROGRAM,
                    f"unknown key `{key}` in {what}",
                    node.keys[key].span,
                    notes=[f"the keys are {', '.join(allowed)}"],
                    fix="put a space after `:`" if unspaced else did_you_mean(key.lower(), allowed),
                )
    return node


def as_list(node: Node, what: str) -> list[Node]:
    """A lone scalar counts as a list of one, and nothing as an empty list."""
    if isinstance(node, Sequence):
        return node.items
    if isinstance(node, Scalar):
        return [] if node.is_null else [node]
    raise Failure(codes.INVALID_PROGRAM, f"{what} must be a list, but is {describe(node)}", node.span)


def as_scalar(node: Node, what: str) -> Scalar:
    if not isinstance(node, Scalar) or (node.plain and not node.text):
        raise Failure(codes.INVALID_PROGRAM, f"{what} must be text, but is {describe(node)}", node.span)
    return node


def as_text(node: Node, what: str) -> str:
    return as_scalar(node, what).text


def as_int(node: Node, what: str) -> int:
    """A decimal or hexadecimal integer. `010` is refused: YAML 1.1 reads 8, and YAML 1.2 reads 10."""
    fix = None
    if isinstance(node, Scalar):
        text = node.text.strip()
        if len(text) > limits.INTEGER_BITS // 4:
            raise Failure(codes.LIMIT, f"{what} has too many digits", node.span)
        try:
            return int(text, 0)
        except ValueError:
            if text.lstrip("+-").isdigit():
                fix = "drop the leading zero: some YAML readers take it for octal"
    raise Failure(
        codes.INVALID_PROGRAM, f"{what} must be an integer, but is {describe(node)}", node.span, fix=fix
    )


def as_bool(node: Node, what: str) -> bool:
    word = node.text.lower() if isinstance(node, Scalar) else ""
    if word not in ("true", "yes", "on", "false", "no", "off"):
        raise Failure(
            codes.INVALID_PROGRAM, f"{what} must be true or false, but is {describe(node)}", node.span
        )
    return word in ("true", "yes", "on")
