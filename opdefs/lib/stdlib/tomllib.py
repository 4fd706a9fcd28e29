"""TOML. Dates and times are opaque."""

import _files
from _interpreter import is_opaque, opaque


class TOMLDecodeError(ValueError):
    pass


def loads(s, /, *, parse_float=float):
    if parse_float is not float:
        return opaque("tomllib.loads")(s)
    return _files.parse("TOML", s, TOMLDecodeError)


def load(fp, /, *, parse_float=float):
    data = fp.read()
    if is_opaque(data):
        return data
    if isinstance(data, str):
        raise TypeError("the file must be opened in binary mode, as by `open(path, 'rb')`")
    return loads(data.decode(), parse_float=parse_float)
