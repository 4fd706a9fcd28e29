"""Ops: schemas, op files, dispatch, and the fates of unbacked symbols."""

from shapecli.ops.definitions.opfile import OpFile, read_op_file, read_ops
from shapecli.ops.definitions.registry import Registry
from shapecli.ops.definitions.targets import TARGETS
from shapecli.ops.runtime import Runtime

__all__ = ["TARGETS", "OpFile", "Registry", "Runtime", "read_op_file", "read_ops"]
