"""The containers of `collections` that few models use."""

from collections.abc import MutableMapping, MutableSequence


class Counter(dict):
    def __init__(self, source=(), /, **named):
        self.update(source, **named)

    def __missing__(self, key):
        return 0

    def _count(self, sign, source, named):
        pairs = source.items() if isinstance(source, dict) else [(key, 1) for key in source]
        for key, count in [*pairs, *named.items()]:
            self[key] += sign * count

    def update(self, source=(), /, **named):
        self._count(1, source, named)

    def subtract(self, source=(), /, **named):
        self._count(-1, source, named)

    def most_common(self, n=None):
        return sorted(self.items(), key=lambda pair: pair[1], reverse=True)[:n]

    def elements(self):
        return (key for key, count in self.items() for _ in range(count))

    def total(self):
        return sum(self.values())

    def copy(self):
        return Counter(self)

    def _combine(self, other, combine):
        counts = {key: combine(self[key], other[key]) for key in {**self, **other}}
        return Counter({key: count for key, count in counts.items() if count > 0})

    def __add__(self, other):
        return self._combine(other, lambda mine, theirs: mine + theirs)

    def __sub__(self, other):
        return self._combine(other, lambda mine, theirs: mine - theirs)

    def __or__(self, other):
        return self._combine(other, max)

    def __and__(self, other):
        return self._combine(other, min)

    def __repr__(self):
        return f"Counter({dict(self.most_common()) or ''})"


class _ListWrapper(MutableSequence):
    def __len__(self):
        return len(self.data)

    def __iter__(self):
        return iter(self.data)

    def __getitem__(self, position):
        return self.data[position]

    def __setitem__(self, position, value):
        self.data[position] = value

    def __delitem__(self, position):
        del self.data[position]

    def insert(self, position, value):
        self.data.insert(position, value)


class UserList(_ListWrapper):
    def __init__(self, initlist=None):
        self.data = list(initlist or ())

    def __eq__(self, other):
        return self.data == (other.data if isinstance(other, UserList) else other)

    def __add__(self, other):
        return type(self)([*self, *other])

    def __repr__(self):
        return repr(self.data)


class deque(_ListWrapper):
    def __init__(self, iterable=(), maxlen=None):
        self.data = []
        self.maxlen = maxlen
        self.extend(iterable)

    def append(self, value):
        self.data.append(value)
        if self.maxlen is not None and len(self.data) > self.maxlen:
            del self.data[0]

    def appendleft(self, value):
        self.data.insert(0, value)
        if self.maxlen is not None and len(self.data) > self.maxlen:
            del self.data[-1]

    def extendleft(self, values):
        for value in list(values):
            self.appendleft(value)

    def popleft(self):
        return self.data.pop(0)

    def rotate(self, n=1):
        cut = -n % len(self.data) if self.data else 0
        self.data = self.data[cut:] + self.data[:cut]

    def copy(self):
        return deque(self.data, self.maxlen)

    __copy__ = copy

    def __eq__(self, other):
        return isinstance(other, deque) and self.data == other.data

    def __repr__(self):
        return f"deque({self.data})" if self.maxlen is None else f"deque({self.data}, maxlen={self.maxlen})"


class UserDict(MutableMapping):
    def __init__(self, source=None, /, **named):
        self.data = {}
        self.update(source or (), **named)

    def __len__(self):
        return len(self.data)

    def __iter__(self):
        return iter(self.data)

    def __contains__(self, key):
        return key in self.data

    def __getitem__(self, key):
        if key not in self.data and hasattr(type(self), "__missing__"):
            return self.__missing__(key)
        return self.data[key]

    def __setitem__(self, key, value):
        self.data[key] = value

    def __delitem__(self, key):
        del self.data[key]

    def __repr__(self):
        return repr(self.data)


class ChainMap(MutableMapping):
    def __init__(self, *maps):
        self.maps = list(maps) or [{}]

    def _merged(self):
        return {key: value for mapping in reversed(self.maps) for key, value in mapping.items()}

    def __len__(self):
        return len(self._merged())

    def __iter__(self):
        return iter(self._merged())

    def __getitem__(self, key):
        return self._merged()[key]

    def __setitem__(self, key, value):
        self.maps[0][key] = value

    def __delitem__(self, key):
        del self.maps[0][key]

    def new_child(self, mapping=None):
        return ChainMap({} if mapping is None else mapping, *self.maps)
