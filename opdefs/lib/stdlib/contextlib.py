"""Helpers for `with`."""

from functools import wraps

from _interpreter import await_errors, handler_depth, is_opaque, stop_awaiting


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
        # An op's error must reach a manager that may suppress it, though that joins after the block began.
        self._blocks = []

    def __enter__(self):
        depth = handler_depth()
        self._blocks.append([depth, sum([await_errors(leave, depth) for leave in self._exits])])
        return self

    def __exit__(self, kind, error, trace):
        if self._blocks:
            stop_awaiting(self._blocks.pop()[1])
        return self._unwind(kind, error, trace)

    def enter_context(self, manager):
        if is_opaque(manager):
            with manager:  # which lists it
                return manager
        entered = manager.__enter__()
        self.push(manager)
        return entered

    def push(self, exit):
        leave = getattr(exit, "__exit__", exit)
        self._exits.append(leave)
        if self._blocks:
            self._blocks[-1][1] += await_errors(leave, self._blocks[-1][0])
        return exit

    def callback(self, function, /, *args, **kwargs):
        def leave(kind, error, trace):
            function(*args, **kwargs)

        self._exits.append(leave)
        return function

    def pop_all(self):
        other = type(self)()
        other._exits, self._exits = self._exits, []
        return other

    def close(self):
        self._unwind(None, None, None)

    def _unwind(self, kind, error, trace):
        swallowed = False
        while self._exits:
            outcome = self._exits.pop()(kind, error, trace)
            if kind is not None and outcome:
                swallowed, kind, error = True, None, None
        return swallowed
