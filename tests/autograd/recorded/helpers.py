"""What the recorded examples have in scope, beside the helpers of the library's own."""

import copy  # noqa: F401

import torch
from torch import nn
from torch.utils.checkpoint import checkpoint, checkpoint_sequential  # noqa: F401

w, v = torch.rand(3, 3, requires_grad=True), torch.rand(3, 3, requires_grad=True)
x = torch.rand(3, 3)
h = w + 1


def mlp():
    return nn.Sequential(nn.Linear(3, 4), nn.ReLU(), nn.Linear(4, 2))


def flags(*tensors):
    """`r` if a tensor requires a gradient, and `l` if it is a leaf."""
    return " ".join(["r" * tensor.requires_grad + "l" * tensor.is_leaf for tensor in tensors])


def total(value):
    if isinstance(value, (list, tuple)):
        return sum([total(item) for item in value if item is not None])
    return value.sum() if value.requires_grad else 0


def missed(module, *args, **kwargs):
    """The parameters that a backward pass from the module's output does not reach."""
    total(module(*args, **kwargs)).backward()
    return sorted([name for name, parameter in module.named_parameters() if parameter.grad is None])


def stepped(kind, **options):
    """The state of an optimiser after a step."""
    net = nn.Linear(3, 2, bias=False)
    optimiser = kind(net.parameters(), **options)
    net(x).sum().backward()
    optimiser.step()
    return dict(optimiser.state[net.weight])


def rates(make, steps=6):
    optimiser = torch.optim.SGD([w], lr=1.0, momentum=0.9)
    scheduler, seen = make(optimiser), []
    for _ in range(steps):
        seen.append(round(scheduler.get_last_lr()[0], 4))
        optimiser.step()
        scheduler.step()
    return seen


def function(forward, backward=None, **members):
    members |= {"forward": forward} | ({"backward": backward} if backward else {})
    return type(
        "Own", (torch.autograd.Function,), {name: staticmethod(f) for name, f in members.items()}
    ).apply


def looked_up(kind=nn.Embedding):
    """A table with a sparse gradient."""
    table = kind(4, 3, sparse=True)
    table(torch.arange(2)[None]).sum().backward()
    return table


def takes_sparse(name, **options):
    try:
        getattr(torch.optim, name)(looked_up().parameters(), **options).step()
    except RuntimeError:
        return False
    return True


def averaged(net, **options):
    average = torch.optim.swa_utils.AveragedModel(net, **options)
    average.update_parameters(net)
    average.update_parameters(net)
    return average
