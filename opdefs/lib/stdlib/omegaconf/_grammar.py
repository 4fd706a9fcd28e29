"""The text of interpolations, and of the values in Hydra's overrides."""

import re

from _interpreter import is_opaque

from omegaconf.errors import GrammarParseError

_DIGITS = r"\d(?:_?\d)*"
_WHOLE = r"(?:0|[1-9](?:_?\d)*)"
_INTEGER = re.compile(rf"[-+]?{_WHOLE}")
_FLOAT = re.compile(rf"[-+]?(?:(?:{_WHOLE}\.?|{_WHOLE}?\.{_DIGITS})(?:e[-+]?{_DIGITS})?|inf|nan)")
_WORDS = {"null": None, "true": True, "false": False}


def _typed(text):
    lower = text.lower()
    if lower in _WORDS:
        return _WORDS[lower]
    return int(text) if _INTEGER.fullmatch(text) else float(text) if _FLOAT.fullmatch(lower) else text


def _joined(pieces):
    for piece in pieces:
        if is_opaque(piece):
            return piece
    return "".join(map(str, pieces))


class Reader:
    """`look_up(key)` and `call(name, arguments)` give what is interpolated. Without them it stays text."""

    def __init__(self, text, look_up=None, call=None):
        self._text, self._at = text, 0
        self._look_up, self._call = look_up, call

    def _next(self, count=1):
        return self._text[self._at : self._at + count]

    def _skip_spaces(self):
        while self._next() in (" ", "\t"):
            self._at += 1

    def _expect(self, mark):
        if self._next() != mark:
            raise GrammarParseError(f"`{self._text}` needs {f'`{mark}`' if mark else 'to end'} at {self._at}")
        self._at += 1

    def whole_text(self):
        """A lone interpolation keeps the type of its value."""
        pieces = self._pieces("")
        return pieces[0] if len(pieces) == 1 else _joined(pieces)

    def whole_value(self):
        value = self._element("")
        self._expect("")
        return value

    def _pieces(self, quote):
        """Backslashes escape only an interpolation or the closing quote, and each other before these."""
        pieces = []
        while self._next() not in ("", quote):
            start = self._at
            while self._next() == "\\":
                self._at += 1
            count, is_open = self._at - start, self._next(2) == "${"
            is_special = (is_open and self._look_up is not None) or (quote and self._next() == quote)
            if count:
                pieces.append("\\" * (count // 2 if is_special else count))
            if is_special and count % 2 == 0:
                if is_open:
                    pieces.append(self._interpolation())
            elif self._next():
                ends = [self._text.find(mark, self._at + 1) for mark in ("\\", "${", quote or "\\")]
                end = min([end for end in ends if end >= 0], default=len(self._text))
                pieces.append(self._text[self._at : end])
                self._at = end
        return pieces

    def _interpolation(self):
        start, pieces, arguments = self._at, [], None
        self._at += 2
        self._skip_spaces()
        while self._next() not in ("", ":", "}", " "):
            if self._next(2) == "${":
                pieces.append(self._interpolation())
            else:
                pieces.append(self._next())
                self._at += 1
        self._skip_spaces()
        if self._next() == ":":
            self._at += 1
            arguments = self._elements("}")
        self._expect("}")
        if self._look_up is None:
            return self._text[start : self._at]
        name = _joined(pieces)
        if is_opaque(name):
            return name
        return self._look_up(name) if arguments is None else self._call(name, arguments)

    def _elements(self, end):
        self._skip_spaces()
        found = [] if self._next() == end else [self._element(end)]
        while self._next() == ",":
            self._at += 1
            found.append(self._element(end))
        return found

    def _element(self, end):
        self._skip_spaces()
        mark = self._next()
        if mark not in ("'", '"', "[", "{"):
            return self._unquoted(("", ",", end))
        self._at += 1
        if mark == "[":
            value = self._elements("]")
        else:
            value = self._entries() if mark == "{" else _joined(self._pieces(mark))
        self._expect({"[": "]", "{": "}"}.get(mark, mark))
        self._skip_spaces()
        return value

    def _entries(self):
        entries = {}
        self._skip_spaces()
        while self._next() not in ("", "}"):
            self._skip_spaces()
            key = self._unquoted(("", ":", "}"))
            self._expect(":")
            entries[key] = self._element("}")
            if self._next() == ",":
                self._at += 1
        return entries

    def _unquoted(self, ends):
        pieces, is_plain, spaces = [], True, 0
        while self._next() not in ends:
            mark = self._next()
            spaces = spaces + 1 if mark in " \t" else 0
            if self._next(2) == "${":
                pieces.append(self._interpolation())
                is_plain = False
                continue
            if mark == "\\" and self._next(2)[1:] in tuple("\\()[]{}:=, \t"):
                self._at += 1
            elif mark in "()[]{}'\"":
                raise GrammarParseError(f"`{mark}` must be quoted in `{self._text}`")
            pieces.append(self._next())
            self._at += 1
        pieces = pieces[: len(pieces) - spaces]
        return _typed("".join(pieces)) if is_plain else pieces[0] if len(pieces) == 1 else _joined(pieces)
