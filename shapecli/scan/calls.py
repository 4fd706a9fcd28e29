"""The call that `model.py:EXPR` stands for without inputs, and its report."""

from __future__ import annotations

from collections.abc import Sequence

from shapecli.files import Files
from shapecli.program import Options, Report, infer_source
from shapecli.program.loader.call_text import CallText
from shapecli.program.loader.model_call import model_call
from shapecli.scan.inputs.working_out import WorkedOut, work_out

_NONE_FOUND = "no inputs were found that get through, and these got furthest; `--input` gives others"


def worked_out(argument: str, folders: Sequence[str], options: Options, files: Files) -> WorkedOut:
    """A class that is only named gets the arguments that it needs too. Raises `Failure`."""
    options = options._replace(sizes=None, cost=False)
    call = model_call(argument, (), folders, files)
    found = work_out(call, options, files)
    stem, _, name = argument.partition(".py:")
    if found.report.ok or found.call.inputs or not name.isidentifier():
        return found
    from shapecli.scan.models.one_file import as_the_project_builds

    return as_the_project_builds(f"{stem}.py", name, found, options, files) or found


def with_inputs(
    argument: str, folders: Sequence[str], options: Options, files: Files
) -> tuple[CallText, Report]:
    """The call as it is worked out, and its report, which says so. Raises `Failure`."""
    call, _, report, *_ = worked_out(argument, folders, options, files)
    if options.sizes or options.cost:
        report = infer_source(call.source(), options, files)
    elif call.inputs and not report.path_count:
        diagnostics = list(report.diagnostics)
        for position, found in enumerate(diagnostics):
            if found.severity == "error" and found.stack:
                diagnostics[position] = found._replace(notes=(*found.notes, _NONE_FOUND))
                break
        report = report._replace(diagnostics=tuple(diagnostics))
    return call, report._replace(worked_out=call.as_python() if call.arguments else "")
