"""A check has no event loop."""


def get_running_loop():
    raise RuntimeError("no running event loop")


def current_task(loop=None):
    return get_running_loop()


def __getattr__(name):
    if name != "iscoroutinefunction":
        raise AttributeError(name)
    import inspect

    return inspect.iscoroutinefunction
