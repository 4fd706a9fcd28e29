"""The report of a call whose inputs are worked out."""

from __future__ import annotations

from shapecli.files import Files
from shapecli.program import Options, Report, infer_source
from shapecli.program.loader.call_text import CallText
from shapecli.scan.inputs.working_out import work_out

_NONE_FOUND = "no inputs were found that get through, and these got furthest; `--input` gives others"


def with_inputs(call: CallText, options: Options, files: Files) -> tuple[CallText, Report]:
    """The call as `work_out` completes it, and its report, which says so. Raises `Failure`."""
    call, _, report, *_ = work_out(call, options._replace(sizes=None), files)
    if options.sizes:
        report = infer_source(call.source(), options, files)
    elif call.inputs and not report.path_count:
        diagnostics = list(report.diagnostics)
        for position, found in enumerate(diagnostics):
            if found.severity == "error" and found.stack:
                diagnostics[position] = found._replace(notes=(*found.notes, _NONE_FOUND))
                break
        report = report._replace(diagnostics=tuple(diagnostics))
    return call, report._replace(worked_out=call.as_python() if call.arguments else "")
