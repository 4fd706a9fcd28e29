"""Helpers for `with`."""

from functools import wraps


class AbstractContextManager:
    def __enter__(self):
        return self

    def __exit__(self, kind, error, trace):
        return None


class ContextDecorator:
    def _fresh(self):
        return self

    def __call__(self, function):
        @wraps(function)
        def within(*args, **kwargs):
            with self._fresh():
                return function(*args, **kwargs)

        return within


class _FromGenerator(ContextDecorator):
    def __init__(self, start):
        self._start = start

    def _fresh(self):
        return _FromGenerator(self._start)

    def __enter__(self):
        self._steps = self._start()
        try:
            return next(self._steps)
        except StopIteration:
            raise RuntimeError("the generator of a context manager did not yield") from None

    def __exit__(self, kind, error, trace):
        try:
            if kind is None:
                next(self._steps)
            else:
                self._steps.throw(error)
        except StopIteration:
            return kind is not None
        raise RuntimeError("the generator of a context manager did not stop")


def contextmanager(function):
    @wraps(function)
    def manager(*args, **kwargs):
        return _FromGenerator(lambda: function(*args, **kwargs))

    return manager


class nullcontext(AbstractContextManager):
    def __init__(self, enter_result=None):
        self.enter_result = enter_result

    def __enter__(self):
        return self.enter_result


class suppress(AbstractContextManager):
    def __init__(self, *exceptions):
        self._exceptions = exceptions

    def __exit__(self, kind, error, trace):
        return isinstance(error, self._exceptions)

    __exit__.suppresses = True


@contextmanager
def closing(thing):
    try:
        yield thing
    finally:
        thing.close()


class ExitStack(AbstractContextManager):
    def __init__(self):
        self._exits = []

    def enter_context(self, manager):
        entered = manager.__enter__()
        self._exits.append(manager.__exit__)
        return entered

    def callback(self, function, /, *args, **kwargs):
        def leave(kind, error, trace):
            function(*args, **kwargs)

        self._exits.append(leave)
        return function

    def close(self):
        self.__exit__(None, None, None)

    def __exit__(self, kind, error, trace):
        swallowed = False
        while self._exits:
            outcome = self._exits.pop()(kind, error, trace)
            if kind is not None and outcome:
                swallowed, kind, error = True, None, None
        return swallowed
