"""Positions in sorted lists."""


def _first(values, low, high, key, is_past):
    high = len(values) if high is None else high
    while low < high:
        middle = (low + high) // 2
        if is_past(values[middle] if key is None else key(values[middle])):
            high = middle
        else:
            low = middle + 1
    return low


def bisect_left(a, x, lo=0, hi=None, *, key=None):
    return _first(a, lo, hi, key, lambda value: not value < x)


def bisect_right(a, x, lo=0, hi=None, *, key=None):
    return _first(a, lo, hi, key, lambda value: x < value)


def insort(a, x, lo=0, hi=None, *, key=None):
    a.insert(bisect_right(a, x if key is None else key(x), lo, hi, key=key), x)


bisect = bisect_right
