"""`nn.Module`: a tree of submodules, parameters and buffers, with hooks around `forward`."""

import torch
from _interpreter import is_opaque
from _shapecli import enter_module, leave_module
from torch.nn.parameter import Buffer, Parameter, can_have_gradient, new_parameter

_TABLES = ("_parameters", "_buffers", "_modules")


class RemovableHandle:
    def __init__(self, hooks):
        self.hooks = hooks

    def remove(self):
        self.hooks.pop(self, None)

    def __enter__(self):
        return self

    def __exit__(self, kind, error, trace):
        self.remove()


class _LoadResult:
    missing_keys = unexpected_keys = ()

    def __iter__(self):
        return iter(([], []))


def _joined(prefix, name):
    return f"{prefix}.{name}" if prefix else name


class Module:
    call_super_init = False

    def __init__(self):
        self.__dict__.update(
            training=True,
            _parameters={},
            _buffers={},
            _modules={},
            _non_persistent_buffers_set=set(),
            _forward_pre_hooks={},
            _forward_hooks={},
        )
        if self.call_super_init:
            super().__init__()

    def forward(self, *args, **kwargs):
        raise NotImplementedError(f"{type(self).__name__} has no forward method")

    def __call__(self, *args, **kwargs):
        call = enter_module(self)
        for hook, with_kwargs in list(self._forward_pre_hooks.values()):
            changed = hook(self, args, kwargs) if with_kwargs else hook(self, args)
            if changed is not None and with_kwargs:
                args, kwargs = changed
            elif changed is not None:
                args = changed if isinstance(changed, tuple) else (changed,)
        result = self.forward(*args, **kwargs)
        for hook, with_kwargs in list(self._forward_hooks.values()):
            changed = hook(self, args, kwargs, result) if with_kwargs else hook(self, args, result)
            result = result if changed is None else changed
        return leave_module(call, result)

    def __getattr__(self, name):
        state = self.__dict__
        if "_modules" in state:
            for table in _TABLES:
                if name in state[table]:
                    return state[table][name]
        raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")

    def __setattr__(self, name, value):
        state = self.__dict__
        if isinstance(value, Module):
            table = "_modules"
        elif isinstance(value, torch.Tensor) and isinstance(value, (Parameter, Buffer)):
            table = "_parameters" if isinstance(value, Parameter) else "_buffers"
        else:
            return self._set_plain(name, value)
        if table not in state:
            raise AttributeError(f"cannot assign `{name}` before Module.__init__() is called")
        for other in (state, *[state[other] for other in _TABLES if other != table]):
            other.pop(name, None)
        state[table][name] = value
        if table == "_buffers" and not value.persistent:
            self._non_persistent_buffers_set.add(name)

    def _set_plain(self, name, value):
        state = self.__dict__
        for table in _TABLES if "_modules" in state else ():
            if name in state[table]:
                if not (
                    value is None or is_opaque(value) or (table == "_buffers" and torch.is_tensor(value))
                ):
                    kind = {"_parameters": "an nn.Parameter", "_buffers": "a tensor", "_modules": "a module"}[
                        table
                    ]
                    raise TypeError(f"`{name}` must be {kind} or None, not {type(value).__name__}")
                state[table][name] = value
                return
        object.__setattr__(self, name, value)

    def __delattr__(self, name):
        for table in _TABLES:
            if name in self.__dict__[table]:
                del self.__dict__[table][name]
                return
        object.__delattr__(self, name)

    def _register(self, table, name, value, kind):
        if table not in self.__dict__:
            raise AttributeError(f"cannot assign `{name}` before Module.__init__() is called")
        if not isinstance(name, str) or not name or "." in name:
            raise KeyError(f"{name!r} is no name for a member: it must be text without a dot")
        if hasattr(self, name) and name not in self.__dict__[table]:
            raise KeyError(f"the attribute `{name}` already exists")
        if not (value is None or is_opaque(value) or isinstance(value, kind)):
            raise TypeError(f"`{name}` must be a {kind.__name__} or None, not {type(value).__name__}")
        self.__dict__[table][name] = value

    def register_parameter(self, name, param):
        self._register("_parameters", name, param, Parameter)

    def register_buffer(self, name, tensor, persistent=True):
        self._register("_buffers", name, tensor, torch.Tensor)
        (self._non_persistent_buffers_set.discard if persistent else self._non_persistent_buffers_set.add)(
            name
        )

    def add_module(self, name, module):
        self._register("_modules", name, module, Module)

    register_module = add_module

    def get_submodule(self, target):
        found = self
        for name in target.split(".") if target else ():
            found = getattr(found, name)
        return found

    get_parameter = get_buffer = get_submodule

    def set_submodule(self, target, module, strict=False):
        parent, _, name = target.rpartition(".")
        setattr(self.get_submodule(parent), name, module)

    def named_children(self):
        seen = set()
        for name, module in list(self._modules.items()):
            if isinstance(module, Module) and id(module) not in seen:
                seen.add(id(module))
                yield name, module

    def children(self):
        return (module for _, module in self.named_children())

    def named_modules(self, memo=None, prefix="", remove_duplicate=True):
        seen, pending = set() if memo is None else memo, [(prefix, self)]
        while pending:
            path, module = pending.pop()
            if id(module) not in seen:
                if remove_duplicate:
                    seen.add(id(module))
                yield path, module
                inner = reversed(list(module._modules.items()))
                pending += [
                    (_joined(path, name), child) for name, child in inner if isinstance(child, Module)
                ]

    def modules(self):
        return (module for _, module in self.named_modules())

    def _named_tensors(self, table, prefix, recurse, remove_duplicate):
        seen = set()
        for path, module in (
            self.named_modules(None, prefix, remove_duplicate) if recurse else [(prefix, self)]
        ):
            for name, tensor in list(module.__dict__[table].items()):
                if tensor is not None and not (remove_duplicate and id(tensor) in seen):
                    seen.add(id(tensor))
                    yield _joined(path, name), tensor

    def named_parameters(self, prefix="", recurse=True, remove_duplicate=True):
        return self._named_tensors("_parameters", prefix, recurse, remove_duplicate)

    def named_buffers(self, prefix="", recurse=True, remove_duplicate=True):
        return self._named_tensors("_buffers", prefix, recurse, remove_duplicate)

    def parameters(self, recurse=True):
        return (tensor for _, tensor in self.named_parameters(recurse=recurse))

    def buffers(self, recurse=True):
        return (tensor for _, tensor in self.named_buffers(recurse=recurse))

    def state_dict(self, destination=None, prefix="", keep_vars=False):
        state = {} if destination is None else destination
        for path, module in self.named_modules(remove_duplicate=False):
            for name, tensor in (module._parameters | module._buffers).items():
                if tensor is not None and name not in module._non_persistent_buffers_set:
                    state[prefix + _joined(path, name)] = tensor if keep_vars else tensor.detach()
        return state

    def load_state_dict(self, state_dict, strict=True, assign=False):
        """Checks the shapes that it can see. Weights that come from a file are taken to fit."""
        own = self.state_dict()
        for name, tensor in own.items():
            given = None if is_opaque(state_dict) else state_dict.get(name)
            if torch.is_tensor(given) and torch.is_tensor(tensor):
                assert given.shape == tensor.shape, f"`{name}` is {tensor}, but the state has {given}"
            if torch.is_tensor(tensor):
                tensor.zero_()  # whatever was known of its values no longer holds
        return _LoadResult()

    def apply(self, fn):
        for module in self.children():
            module.apply(fn)
        fn(self)
        return self

    def _apply(self, fn, recurse=True):
        for module in self.children() if recurse else ():
            module._apply(fn)
        for tensor in self._parameters.values():
            if tensor is not None:
                tensor.data = fn(tensor)
        for name, tensor in list(self._buffers.items()):
            if tensor is not None:
                self._buffers[name] = fn(tensor)
        return self

    def to(self, *args, **kwargs):
        memory_format = kwargs.pop("memory_format", None)

        def convert(tensor):
            moved = tensor.to(*args, **kwargs)
            if not torch.is_tensor(moved):
                return moved
            moved = moved if can_have_gradient(tensor) else tensor.to(moved.device)
            return moved.to(memory_format=memory_format) if moved.ndim in (4, 5) else moved

        return self._apply(convert)

    def _floats_to(self, dtype):
        return self._apply(lambda t: t.to(dtype) if torch.is_tensor(t) and t.is_floating_point() else t)

    def float(self):
        return self._floats_to(torch.float32)

    def double(self):
        return self._floats_to(torch.float64)

    def half(self):
        return self._floats_to(torch.float16)

    def bfloat16(self):
        return self._floats_to(torch.bfloat16)

    def type(self, dst_type):
        return self._apply(lambda tensor: tensor.type(dst_type))

    def cpu(self):
        return self._apply(lambda tensor: tensor.cpu())

    def cuda(self, device=None):
        return self._apply(lambda tensor: tensor.cuda(device))

    def to_empty(self, *, device, recurse=True):
        return self._apply(lambda tensor: torch.empty_like(tensor, device=device), recurse)

    def train(self, mode=True):
        self.__dict__["training"] = mode
        for module in self.children():
            module.train(mode)
        return self

    def eval(self):
        return self.train(False)

    def requires_grad_(self, requires_grad=True):
        for tensor in self.parameters():
            tensor.requires_grad_(requires_grad)
        return self

    def _add_hook(self, hooks, hook, prepend, with_kwargs):
        handle, others = RemovableHandle(hooks), dict(hooks)
        hooks.clear()
        hooks.update(
            {handle: (hook, with_kwargs)} | others if prepend else others | {handle: (hook, with_kwargs)}
        )
        return handle

    def register_forward_pre_hook(self, hook, *, prepend=False, with_kwargs=False):
        return self._add_hook(self._forward_pre_hooks, hook, prepend, with_kwargs)

    def register_forward_hook(self, hook, *, prepend=False, with_kwargs=False, always_call=False):
        return self._add_hook(self._forward_hooks, hook, prepend, with_kwargs)

    def _unused_hook(self, *args, **kwargs):
        return RemovableHandle({})

    register_backward_hook = register_full_backward_hook = register_full_backward_pre_hook = _unused_hook
    register_state_dict_pre_hook = register_state_dict_post_hook = _register_state_dict_hook = _unused_hook
    register_load_state_dict_pre_hook = _register_load_state_dict_pre_hook = _unused_hook
    register_load_state_dict_post_hook = _unused_hook

    def _without_effect(self, *args, **kwargs):
        return self

    zero_grad = share_memory = compile = _without_effect

    def _get_name(self):
        return self.__class__.__name__

    def extra_repr(self):
        return ""

    def __repr__(self):
        return f"{self._get_name()}({self.extra_repr()})"


class Layer(Module):
    """A built-in layer with parameters. Their values are never needed, so there is nothing to reset."""

    def _optional(self, name, wanted, *shape, **placement):
        self._parameters[name] = new_parameter(*shape, **placement) if wanted else None

    def reset_parameters(self):
        pass

    _reset_parameters = reset_running_stats = reset_parameters
