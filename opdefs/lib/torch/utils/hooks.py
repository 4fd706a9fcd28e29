"""Hooks around a module's `forward`."""

_handles = []


class RemovableHandle:
    def __init__(self, hooks_dict, *, extra_dict=None):
        self.hooks, self.id = hooks_dict, len(_handles)
        _handles.append(self)

    def remove(self):
        self.hooks.pop(self.id, None)

    def __enter__(self):
        return self

    def __exit__(self, kind, error, trace):
        self.remove()


def add_hook(module, hooks, hook, prepend, with_kwargs):
    handle = RemovableHandle(hooks)
    hooks[handle.id] = hook
    for key in list(hooks)[:-1] if prepend else ():
        hooks[key] = hooks.pop(key)
    if with_kwargs:
        module._hooks_with_kwargs.add(handle.id)
    return handle


def call_with_hooks(module, args, kwargs):
    for key, hook in list(module._forward_pre_hooks.items()):
        if key in module._hooks_with_kwargs:
            args, kwargs = hook(module, args, kwargs) or (args, kwargs)
        elif (changed := hook(module, args)) is not None:
            args = changed if isinstance(changed, tuple) else (changed,)
    result = module.forward(*args, **kwargs)
    for key, hook in list(module._forward_hooks.items()):
        given = (args, kwargs) if key in module._hooks_with_kwargs else (args,)
        changed = hook(module, *given, result)
        result = result if changed is None else changed
    return result
