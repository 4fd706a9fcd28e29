"""A check has one context."""

_UNSET = object()


class Token:
    MISSING = _UNSET

    def __init__(self, var, old_value):
        self.var = var
        self.old_value = old_value


class ContextVar:
    def __init__(self, name, *, default=_UNSET):
        self.name = name
        self._default = default
        self._value = _UNSET

    def __class_getitem__(cls, item):
        return cls

    def get(self, default=_UNSET):
        for value in (self._value, default, self._default):
            if value is not _UNSET:
                return value
        raise LookupError(self.name)

    def set(self, value):
        token, self._value = Token(self, self._value), value
        return token

    def reset(self, token):
        self._value = token.old_value
