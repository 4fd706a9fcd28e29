"""The module that defines the wrapper in PyTorch."""

from torch.nn.parallel import DataParallel, data_parallel  # noqa: F401
