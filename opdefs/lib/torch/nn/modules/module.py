"""`nn.Module`: a tree of submodules, parameters and buffers, with hooks around `forward`."""

from _interpreter import approximate, grant_steps, is_opaque, opaque
from _shapecli import call_module, see_break, see_conversion, without_gradients

import torch
from torch.nn.parameter import Buffer, Parameter, can_have_gradient, new_parameter

_TABLES = ("_parameters", "_buffers", "_modules")
_MEMBERS = {"_parameters": "an nn.Parameter", "_buffers": "a tensor", "_modules": "a module"}
_STEPS_PER_MODULE = 8000


def _joined(prefix, name):
    return f"{prefix}.{name}" if prefix else name


def _replace_member(module, name, value):
    state = module.__dict__
    for table in _TABLES:
        if name in state[table]:
            if not (value is None or is_opaque(value) or (table == "_buffers" and torch.is_tensor(value))):
                raise TypeError(f"`{name}` must be {_MEMBERS[table]} or None, not {type(value).__name__}")
            state[table][name] = value
            return


def _register(module, table, name, value, kind):
    if table not in module.__dict__:
        raise AttributeError(f"cannot assign `{name}` before Module.__init__() is called")
    if not isinstance(name, str):
        raise TypeError(f"the name of a member must be text, not {name!r}")
    if not name or "." in name:
        raise KeyError(f"{name!r} is no name for a member: it must be text without a dot")
    if name not in module.__dict__[table] and hasattr(module, name):
        raise KeyError(f"the attribute `{name}` already exists")
    if not (value is None or is_opaque(value) or isinstance(value, kind)):
        raise TypeError(f"`{name}` must be {_MEMBERS[table]} or None, not {type(value).__name__}")
    module.__dict__[table][name] = value


def _named_tensors(root, table, prefix, recurse, remove_duplicate):
    seen = set()
    for path, module in root.named_modules(None, prefix, remove_duplicate) if recurse else [(prefix, root)]:
        for name, tensor in list(module.__dict__[table].items()):
            if tensor is not None and not (remove_duplicate and id(tensor) in seen):
                seen.add(id(tensor))
                yield _joined(path, name), tensor


def _member(module, target, kind):
    for name in target.split(".") if target else ():
        module = getattr(module, name)
    if not (isinstance(module, kind) or is_opaque(module)):
        raise AttributeError(f"`{target}` is not a {kind.__name__}")
    return module


def _floats_to(module, dtype):
    return module._apply(lambda t: t.to(dtype) if torch.is_tensor(t) and t.is_floating_point() else t)


class Module:
    call_super_init = dump_patches = False
    _version = 1
    _lost_if_unread = "if it is one, `parameters()`, `modules()` and the like miss it"

    def __init__(self, *args, **kwargs):
        grant_steps(_STEPS_PER_MODULE)
        self.__dict__.update(
            training=True,
            _parameters={},
            _buffers={},
            _modules={},
            _non_persistent_buffers_set=set(),
            _forward_pre_hooks={},
            _forward_hooks={},
            _hooks_with_kwargs=set(),
        )
        if self.call_super_init:
            super().__init__(*args, **kwargs)
        elif args or kwargs:
            raise TypeError(f"{type(self).__name__}.__init__() takes no arguments")

    def forward(self, *args, **kwargs):
        raise NotImplementedError(f"{type(self).__name__} has no forward method")

    def __call__(self, *args, **kwargs):
        if self._forward_pre_hooks or self._forward_hooks:
            return call_module(self, torch.utils.hooks.call_with_hooks, (self, args, kwargs), {})
        return call_module(self, self.forward, args, kwargs)

    _call_impl = _wrapped_call_impl = __call__

    def __getattr__(self, name):
        state = self.__dict__
        if "_modules" in state:
            for table in _TABLES:
                if name in state[table]:
                    return state[table][name]
        if "_" in name and torch._unmodelled.is_listed("torch.nn.Module", name):
            return opaque(f"torch.nn.Module.{name}")
        raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")

    def __setattr__(self, name, value):
        state = self.__dict__
        if isinstance(value, Module):
            table = "_modules"
        elif isinstance(value, torch.Tensor) and isinstance(value, (Parameter, Buffer)):
            table = "_parameters" if isinstance(value, Parameter) else "_buffers"
        elif "_modules" in state and (
            name in state["_modules"] or name in state["_parameters"] or name in state["_buffers"]
        ):
            return _replace_member(self, name, value)
        else:
            return object.__setattr__(self, name, value)
        if table not in state:
            raise AttributeError(f"cannot assign `{name}` before Module.__init__() is called")
        state.pop(name, None)
        for other in _TABLES:
            if other != table and name in state[other]:
                del state[other][name]
        state[table][name] = value
        if table == "_buffers" and not value.persistent:
            self._non_persistent_buffers_set.add(name)

    def __delattr__(self, name):
        for table in _TABLES:
            if name in self.__dict__[table]:
                del self.__dict__[table][name]
                return
        object.__delattr__(self, name)

    def register_parameter(self, name, param):
        _register(self, "_parameters", name, param, Parameter)

    def register_buffer(self, name, tensor, persistent=True):
        _register(self, "_buffers", name, tensor, torch.Tensor)
        unsaved = self._non_persistent_buffers_set
        (unsaved.discard if persistent else unsaved.add)(name)

    def add_module(self, name, module):
        _register(self, "_modules", name, module, Module)

    register_module = add_module

    def get_submodule(self, target):
        return _member(self, target, Module)

    def get_parameter(self, target):
        return _member(self, target, Parameter)

    def get_buffer(self, target):
        return _member(self, target, torch.Tensor)

    def set_submodule(self, target, module, strict=False):
        parent, _, name = target.rpartition(".")
        setattr(self.get_submodule(parent), name, module)

    def named_children(self):
        if not self._modules:
            return iter(())
        firsts = {}
        for name, module in self._modules.items():
            if isinstance(module, Module):
                firsts.setdefault(id(module), (name, module))
        return iter(list(firsts.values()))

    def children(self):
        return iter([module for _, module in self.named_children()])

    def named_modules(self, memo=None, prefix="", remove_duplicate=True):
        seen, pending = set() if memo is None else memo, [(prefix, self)]
        while pending:
            path, module = pending.pop()
            if id(module) not in seen:
                if remove_duplicate:
                    seen.add(id(module))
                yield path, module
                for name, child in reversed(module._modules.items()) if module._modules else ():
                    if isinstance(child, Module):
                        pending.append((f"{path}.{name}" if path else name, child))

    def modules(self, remove_duplicate=True):
        return (module for _, module in self.named_modules(remove_duplicate=remove_duplicate))

    def named_parameters(self, prefix="", recurse=True, remove_duplicate=True):
        return _named_tensors(self, "_parameters", prefix, recurse, remove_duplicate)

    def named_buffers(self, prefix="", recurse=True, remove_duplicate=True):
        return _named_tensors(self, "_buffers", prefix, recurse, remove_duplicate)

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
            if type(module).get_extra_state is not Module.get_extra_state:
                state[prefix + _joined(path, "_extra_state")] = module.get_extra_state()
        return state

    def load_state_dict(self, state_dict, strict=True, assign=False):
        return torch.nn.modules._loading.load(self, state_dict, strict, assign)

    def get_extra_state(self):
        raise RuntimeError(f"{type(self).__name__} has no extra state")

    def set_extra_state(self, state):
        raise RuntimeError(f"{type(self).__name__} has no extra state")

    def _load_from_state_dict(self, *args, **kwargs):
        pass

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
                see_conversion()
                tensor.data = without_gradients(fn, tensor)
                if tensor.grad is not None:
                    tensor.grad.data = without_gradients(fn, tensor.grad)
        for name, tensor in list(self._buffers.items()):
            if tensor is not None:
                self._buffers[name] = fn(tensor)
        return self

    def to(self, *args, **kwargs):
        memory_format = kwargs.pop("memory_format", None)

        for dtype in [*args, kwargs.get("dtype")]:
            if isinstance(dtype, torch.dtype) and not (dtype.is_floating_point or dtype.is_complex):
                raise TypeError(f"a module takes a floating-point or complex dtype, not {dtype}")

        def convert(tensor):
            moved = tensor.to(*args, **kwargs)
            if not torch.is_tensor(moved):
                return moved
            moved = moved if can_have_gradient(tensor) else tensor.to(moved.device)
            return moved.to(memory_format=memory_format) if moved.ndim in (4, 5) else moved

        return self._apply(convert)

    def float(self):
        return _floats_to(self, torch.float32)

    def double(self):
        return _floats_to(self, torch.float64)

    def half(self):
        return _floats_to(self, torch.float16)

    def bfloat16(self):
        return _floats_to(self, torch.bfloat16)

    def type(self, dst_type):
        return self._apply(lambda tensor: tensor.type(dst_type))

    def cpu(self):
        return self._apply(lambda tensor: tensor.cpu())

    def cuda(self, device=None):
        return self._apply(lambda tensor: tensor.cuda(device))

    def to_empty(self, *, device, recurse=True):
        return self._apply(lambda tensor: torch.empty_like(tensor, device=device), recurse)

    def train(self, mode=True):
        if not (isinstance(mode, bool) or is_opaque(mode)):
            raise ValueError(f"the mode must be True or False, not {mode!r}")
        self.__dict__["training"] = mode
        for module in self.children():
            module.train(mode)
        return self

    def eval(self):
        return self.train(False)

    def requires_grad_(self, requires_grad=True):
        for tensor in self.parameters():
            if tensor.requires_grad is not requires_grad:
                see_break("requires_grad_")
            tensor.requires_grad_(requires_grad)
        return self

    def register_forward_pre_hook(self, hook, *, prepend=False, with_kwargs=False):
        return torch.utils.hooks.add_hook(self, self._forward_pre_hooks, hook, prepend, with_kwargs)

    def register_forward_hook(self, hook, *, prepend=False, with_kwargs=False, always_call=False):
        return torch.utils.hooks.add_hook(self, self._forward_hooks, hook, prepend, with_kwargs)

    def register_backward_hook(self, *args, **kwargs):
        return torch.utils.hooks.RemovableHandle({})

    def register_full_backward_hook(self, hook, prepend=False):
        return torch.autograd._module_hooks.Tap(self, hook, is_early=False)

    def register_full_backward_pre_hook(self, hook, prepend=False):
        return torch.autograd._module_hooks.Tap(self, hook, is_early=True)

    def register_state_dict_pre_hook(self, *args, **kwargs):
        """Such hooks are not run. They may rename entries, so loading then checks no names."""
        self.__dict__["_has_state_hooks"] = True
        return torch.utils.hooks.RemovableHandle({})

    register_state_dict_post_hook = _register_state_dict_hook = register_state_dict_pre_hook
    register_load_state_dict_pre_hook = _register_load_state_dict_pre_hook = register_state_dict_pre_hook
    register_load_state_dict_post_hook = register_state_dict_pre_hook

    def share_memory(self):
        return self

    def zero_grad(self, set_to_none=True):
        torch.autograd._methods.clear_gradients(self.parameters(), set_to_none)

    def compile(self, *args, **kwargs):
        pass

    def __dir__(self):
        own = [*self.__dict__, *self._parameters, *self._buffers, *self._modules]
        return [name for name in [*dir(type(self)), *own] if not name[0].isdigit()]

    def _get_name(self):
        return self.__class__.__name__

    def extra_repr(self):
        return ""

    def __repr__(self):
        return approximate(f"{self._get_name()}({self.extra_repr()})")


class Layer(Module):
    """A built-in layer with parameters. Their values are never needed, so there is nothing to reset."""

    def _optional(self, name, wanted, *shape, **placement):
        self._parameters[name] = new_parameter(*shape, **placement) if wanted else None

    def reset_parameters(self):
        pass
