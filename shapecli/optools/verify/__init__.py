"""Holding op rules against real PyTorch, which runs in a process of its own."""

from shapecli.optools.verify.pytorch import start_pytorch
from shapecli.optools.verify.verifier import Verdict, verify_rule

__all__ = ["Verdict", "start_pytorch", "verify_rule"]
