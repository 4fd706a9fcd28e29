"""Regular expressions over plain strings. The matcher spends the budget, so no pattern can hang a check."""

import _interpreter

NOFLAG = 0
I = IGNORECASE = 2
M = MULTILINE = 8
S = DOTALL = 16
U = UNICODE = 32
X = VERBOSE = 64
A = ASCII = 256


class Match:
    def __init__(self, pattern, string, spans, names):
        self.re = pattern
        self.string = string
        self._spans = spans
        self._names = names

    def span(self, group=0):
        return self._spans[self._names.get(group, group)]

    def start(self, group=0):
        return self.span(group)[0]

    def end(self, group=0):
        return self.span(group)[1]

    def __getitem__(self, group):
        start, end = self.span(group)
        return None if start < 0 else self.string[start:end]

    def group(self, first=0, *more):
        return tuple([self[group] for group in (first, *more)]) if more else self[first]

    def groups(self, default=None):
        return tuple([default if self[n] is None else self[n] for n in range(1, len(self._spans))])

    def groupdict(self, default=None):
        return {name: default if self[name] is None else self[name] for name in self._names}

    def expand(self, template):
        return _ESCAPE.sub(self._expansion, template) if "\\" in template else template

    def _expansion(self, escape):
        group = escape[1] or escape[2]
        if group is None:
            return {"n": "\n", "t": "\t", "r": "\r", "\\": "\\"}.get(escape[3], escape[0])
        return self[int(group) if group.isdigit() else group] or ""


class Pattern:
    def __init__(self, pattern, flags):
        self.pattern = pattern
        self.flags = flags

    def _find(self, mode, string, position, must_advance=False):
        found = _interpreter.search(self.pattern, self.flags, mode, string, position, must_advance)
        return found if found is None or _interpreter.is_opaque(found) else Match(self, string, *found)

    def match(self, string, pos=0):
        return self._find("match", string, pos)

    def fullmatch(self, string, pos=0):
        return self._find("fullmatch", string, pos)

    def search(self, string, pos=0):
        return self._find("search", string, pos)

    def finditer(self, string):
        found = self._find("search", string, 0)
        while found:
            yield found
            found = self._find("search", string, found.end(), found.start() == found.end())

    def findall(self, string):
        rows = [found.groups("") or (found[0],) for found in self.finditer(string)]
        return [row if len(row) > 1 else row[0] for row in rows]

    def _pieces(self, string, limit, between):
        pieces, position, count = [], 0, 0
        for found in self.finditer(string):
            if count == limit and limit:
                break
            pieces += [string[position : found.start()], *between(found)]
            position, count = found.end(), count + 1
        return [*pieces, string[position:]], count

    def split(self, string, maxsplit=0):
        return self._pieces(string, maxsplit, Match.groups)[0]

    def subn(self, repl, string, count=0):
        pieces, count = self._pieces(string, count, lambda m: [repl(m) if callable(repl) else m.expand(repl)])
        return "".join(pieces), count

    def sub(self, repl, string, count=0):
        return self.subn(repl, string, count)[0]


_ESCAPE = Pattern(r"\\(?:g<(\w+)>|([1-9]\d?)|(.))", DOTALL)


def compile(pattern, flags=0):
    return pattern if isinstance(pattern, Pattern) else Pattern(pattern, flags)


def match(pattern, string, flags=0):
    return compile(pattern, flags).match(string)


def fullmatch(pattern, string, flags=0):
    return compile(pattern, flags).fullmatch(string)


def search(pattern, string, flags=0):
    return compile(pattern, flags).search(string)


def finditer(pattern, string, flags=0):
    return compile(pattern, flags).finditer(string)


def findall(pattern, string, flags=0):
    return compile(pattern, flags).findall(string)


def split(pattern, string, maxsplit=0, flags=0):
    return compile(pattern, flags).split(string, maxsplit)


def sub(pattern, repl, string, count=0, flags=0):
    return compile(pattern, flags).sub(repl, string, count)


def subn(pattern, repl, string, count=0, flags=0):
    return compile(pattern, flags).subn(repl, string, count)


def escape(pattern):
    return "".join(["\\" + c if c in "()[]{}?*+-|^$\\.&~# \t\n\r\v\f" else c for c in pattern])
