"""The module that defines the wrapper in PyTorch."""

from torch.nn.parallel import DistributedDataParallel  # noqa: F401
