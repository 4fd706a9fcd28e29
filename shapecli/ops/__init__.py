"""Ops: schemas, op files, dispatch, and the fates of unbacked symbols."""

from shapecli.ops.opfile import OpFile, read_op_file, read_ops
from shapecli.ops.registry import Registry
from shapecli.ops.runtime import Runtime
from shapecli.ops.targets import TARGETS

__all__ = ["TARGETS", "OpFile", "Registry", "Runtime", "read_op_file", "read_ops"]
