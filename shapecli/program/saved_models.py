"""Checking a saved transformers model: one run finds its class and inputs, and a second calls it."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from shapecli import codes
from shapecli.files import Files
from shapecli.findings import Failure
from shapecli.program.api import infer_source
from shapecli.program.loader.call_text import CallText
from shapecli.program.loader.program_file import load_program_text
from shapecli.program.loader.saved_model import call_of, survey_of
from shapecli.program.model import Options
from shapecli.program.report.data import Report
from shapecli.program.run import run_program

_NOT_INSTALLED = "install transformers, or give `--python` an environment that has it"


def infer_saved_model(
    name: str, inputs: Sequence[str], folders: Sequence[str], options: Options, files: Files
) -> tuple[CallText, Report]:
    """Raises `Failure`."""
    _refuse_diffusers(name, files)
    survey, plain = survey_of(name, folders), Options(python=options.python)
    analysis = run_program(load_program_text(survey.source(), files, plain), plain)
    for found in analysis.findings:
        if found.severity == "error":
            is_installed = analysis.runtime.interpreter.modules.installed.is_installed("transformers")
            message = found.message if is_installed else f"{name} needs transformers, which is not installed"
            raise Failure(found.code, message, fix=found.fix if is_installed else _NOT_INSTALLED)
    call = call_of(name, survey, analysis.outputs["out"], inputs)
    report = infer_source(call.source(), options, files)
    return call, report._replace(worked_out="" if inputs else call.as_python())


def _refuse_diffusers(name: str, files: Files) -> None:
    """Its models have no usual inputs, so the call is for the user to write."""
    for path in (os.path.join(name, "config.json"), os.path.join(name, "model_index.json")):
        text = files.read_source(path).text if files.is_file(path) else ""
        if '"_diffusers_version"' in text and (found := re.search(r'"_class_name":\s*"(\w+)"', text)):
            message = f"{name} holds a `{found[1]}` of diffusers, whose inputs shapecli cannot choose"
            fix = f"call it in a program: `model = diffusers.{found[1]}.from_pretrained({name!r})`"
            raise Failure(codes.INVALID_PROGRAM, message, fix=fix)
