"""The stack as `inspect` and `sys._getframe` show it. Calls within shapecli's own library are left out."""

from collections import namedtuple

from _interpreter import frames, opaque

ArgInfo = namedtuple("ArgInfo", "args varargs keywords locals")


class _Globals:
    """Only the module's name is known."""

    def __init__(self, name):
        self._name = name

    def get(self, key, default=None):
        return self._name if key == "__name__" else opaque("types.FrameType.f_globals")

    __getitem__ = __contains__ = get

    def __getattr__(self, name):
        return opaque("types.FrameType.f_globals")


class Frame:
    """The variables are a copy."""

    def __init__(self, function, variables, back):
        self._function = function
        self.f_locals = variables
        self.f_back = back
        self.f_globals = _Globals(function.__module__)

    @property
    def f_code(self):
        return self._function.__code__

    def __getattr__(self, name):
        return opaque(f"types.FrameType.{name}")


def current(depth=0):
    frame = None
    for function, variables in reversed(frames()[depth:]):
        frame = Frame(function, variables, frame)
    return opaque("sys._getframe") if frame is None else frame


def argument_values(frame):
    code = frame.f_code
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return ArgInfo(list(names), code.star, code.star_star, frame.f_locals)
