"""`torch.compile` and its switches leave eager behaviour as it is."""

from torch._switch import never, nothing, unchanged

compile = disable = allow_in_graph = assume_constant_result = unchanged
is_compiling = is_dynamo_compiling = is_exporting = never
reset = cudagraph_mark_step_begin = nothing
