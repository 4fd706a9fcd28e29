"""Loading, validating and running a program, and its report as data."""

from shapecli.program.analysis import Analysis, report_of
from shapecli.program.api import failed_report, infer, infer_file, infer_loaded, infer_source
from shapecli.program.loader.program_file import load_program, load_program_text
from shapecli.program.model import Options, Program, findings_of
from shapecli.program.report.data import (
    Diagnostic,
    Guard,
    ModuleCall,
    Path,
    Place,
    Remark,
    Report,
    Step,
    Symbol,
    Unchecked,
    Value,
    diagnostic_of,
    exit_status,
)
from shapecli.program.run import run_program

__all__ = [
    "Analysis",
    "Diagnostic",
    "Guard",
    "ModuleCall",
    "Options",
    "Path",
    "Place",
    "Program",
    "Remark",
    "Report",
    "Step",
    "Symbol",
    "Unchecked",
    "Value",
    "diagnostic_of",
    "exit_status",
    "failed_report",
    "findings_of",
    "infer",
    "infer_file",
    "infer_loaded",
    "infer_source",
    "load_program",
    "load_program_text",
    "report_of",
    "run_program",
]
