"""Symbolic shapes of PyTorch programs, without PyTorch."""
