"""Text from a file is shown, never obeyed."""

from __future__ import annotations


def printable(text: str) -> str:
    """One line in which control, invisible and direction-changing characters are spelt as escapes."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
