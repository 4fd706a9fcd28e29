"""Checking a program as it is declared, and then in each of its `envs`."""

from __future__ import annotations

from collections.abc import Iterator

from shapecli import codes
from shapecli.files import Files
from shapecli.program.api import infer_loaded
from shapecli.program.loader.program_file import load_program
from shapecli.program.model import Options, Program
from shapecli.program.report.data import Report


def check_in_every_env(path: str, options: Options, files: Files) -> Report:
    """The report of the program as declared, with the further findings of the others."""
    loaded: list[Program] = []

    def load() -> Program:
        loaded.append(load_program(path, files, options))
        return loaded[0]

    report = infer_loaded(path, load, options._replace(for_check=True))
    is_valid = not any(codes.named(diagnostic.code).invalid for diagnostic in report.diagnostics)
    for name in loaded[0].envs if loaded and is_valid and options.env is None else ():
        other = infer_loaded(path, lambda: as_in_env(loaded[0], name), options._replace(env=name))  # noqa: B023
        known = {(diagnostic.code, diagnostic.place) for diagnostic in report.diagnostics}
        note = f"that is in the environment `{name}`; to see only it, pass `--env {name}`"
        news = [
            d._replace(notes=(*d.notes, note)) for d in other.diagnostics if (d.code, d.place) not in known
        ]
        report = report._replace(diagnostics=(*report.diagnostics, *news))
        report = report.also_unchecked(entry for entry in other.unchecked if entry not in report.unchecked)
    return report


def as_in_env(program: Program, name: str) -> Program:
    """A contract has the values of the constants in it, so it does not speak for other values."""
    if name in envs_under_contract(program):
        return program
    outputs = {output: spec._replace(contract=None) for output, spec in program.outputs.items()}
    return program._replace(outputs=outputs, guards=None)


def envs_under_contract(program: Program) -> Iterator[str]:
    constants = {name: spec.value for name, spec in program.symbols.items() if spec.value is not None}
    for name, variation in program.envs.items():
        if all(spec.value == constants[s] for s, spec in variation.symbols.items() if s in constants):
            yield name
