"""Only `packaging.version`, with which model code compares releases of PyTorch."""
