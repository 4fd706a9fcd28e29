"""Inputs that were given by position take the names of the model's parameters."""

from __future__ import annotations

from shapecli.files import Files
from shapecli.lang import UNKNOWN, Value
from shapecli.program import Options, load_program_text, run_program
from shapecli.program.api import without_collecting
from shapecli.program.loader.call_text import CallText, unused
from shapecli.program.loader.model_call import PREDEFINED
from shapecli.scan.inputs.parameters import parameters_of
from shapecli.static.names import Names


def with_parameter_names(call: CallText, options: Options, files: Files) -> CallText:
    """Only the built model knows them, through its bases and wrappers. Raises `Failure`."""
    positional = [argument for argument in call.arguments or () if argument in call.inputs]
    if not positional:
        return call
    values: dict[str, Value] = {}
    program = load_program_text(call._replace(arguments=None).source(), files, options)
    with without_collecting():
        run_program(program, options._replace(trace=False), lambda span, assigned: values.update(assigned))
    parameters = parameters_of(values.get(call.model, UNKNOWN), Names(files, program.paths))
    wanted = [parameter.name for parameter in parameters if not parameter.is_keyword_only]
    taken = (call.taken - set(positional)) | (PREDEFINED - {"input"})
    new = {old: unused(name, taken) for old, name in zip(positional, wanted + ["x"] * len(positional))}
    return call._replace(
        inputs={new.get(name, name): tensor for name, tensor in call.inputs.items()},
        arguments=[new.get(argument, argument) for argument in call.arguments or ()],
    )
