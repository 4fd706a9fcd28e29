"""`shapecli ops`."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import click

from shapecli.cli.commands.options import opdefs_option
from shapecli.findings import Failure, Finding
from shapecli.optools import Catalog, check_example
from shapecli.program import diagnostic_of, findings_of
from shapecli.render.annotations import concise_line
from shapecli.render.escape import count
from shapecli.render.progress import with_progress

_operands_argument = click.argument("operands", metavar="[NAME|FAMILY|PATH]...", nargs=-1)
_format_option = click.option(
    "--format", "style", type=click.Choice(("text", "concise")), default="text", show_default=True
)


def _print_findings(findings: Iterable[Finding], style: str = "text", *, stderr: bool = False) -> None:
    from shapecli.render.text import print_diagnostics

    diagnostics = [diagnostic_of(finding, "") for finding in findings]
    if style == "text":
        print_diagnostics(diagnostics, stderr=stderr)
    else:
        for diagnostic in diagnostics:
            print(concise_line(diagnostic), *(f"({note})" for note in diagnostic.notes))


@contextmanager
def _exit_on_bad_input() -> Iterator[None]:
    try:
        yield
    except Failure as failure:
        _print_findings(findings_of(failure), stderr=True)
        sys.exit(2)


@click.group("ops")
def command() -> None:
    """List, show, test and verify op rules.

    Rules are chosen by NAME (sum, aten.sum.default, F.linear, 'conv*'), by FAMILY (reductions), or by
    the PATH of an op file or a folder of them.
    """


@command.command("list")
@_operands_argument
@opdefs_option
def list_ops(operands: tuple[str, ...], opdefs: tuple[str, ...]) -> None:
    """List ops with their Python names. Without operands, count the ops of each family."""
    from shapecli.render.ops import print_families, print_ops

    with _exit_on_bad_input():
        (print_ops if operands else print_families)(Catalog(operands, opdefs).chosen())


@command.command("show")
@click.argument("operands", metavar="NAME...", nargs=-1, required=True)
@opdefs_option
def show_ops(operands: tuple[str, ...], opdefs: tuple[str, ...]) -> None:
    """Show an op's file and line, schemas, rule and examples."""
    from shapecli.render.ops import print_rules

    with _exit_on_bad_input():
        print_rules(Catalog(operands, opdefs).chosen())


@command.command("test")
@_operands_argument
@opdefs_option
@_format_option
def test_ops(operands: tuple[str, ...], opdefs: tuple[str, ...], style: str) -> None:
    """Run the examples of rules; without operands, of all.

    Exits with 0 if all hold, 1 if one fails or there is none, and 2 if a file or the call is invalid.
    """
    with _exit_on_bad_input():
        catalog = Catalog(operands, opdefs)
        rules = catalog.chosen()
    examples = [example for rule in rules for example in rule.entry.examples]
    checked = (check_example(example, catalog.registry) for example in examples)
    failures = list(filter(None, with_progress(checked, len(examples))))
    _print_findings(failures, style)
    untested = [str(rule.overloads[0]) for rule in rules if not rule.entry.examples]
    if untested:
        print(f"no examples for {', '.join(untested)}")
    print(f"{count(len(examples), 'example')} of {count(len(rules), 'rule')}: {len(failures)} failed")
    sys.exit(1 if failures or not examples else 0)


@command.command("verify")
@_operands_argument
@opdefs_option
@click.option(
    "--import", "modules", multiple=True, metavar="MODULE", help="Import a module or .py file with kernels."
)
@click.option("--explore", is_flag=True, help="Also try other ranks, numbers, flags and forms of each call.")
@click.option("--tracers", is_flag=True, help="Try every tracer, also where `untraceable` is silent.")
@click.option("--show-skipped", is_flag=True, help="Say what could not be verified, and why.")
@_format_option
def verify_ops(
    operands: tuple[str, ...],
    opdefs: tuple[str, ...],
    modules: tuple[str, ...],
    explore: bool,
    tracers: bool,
    show_skipped: bool,
    style: str,
) -> None:
    """Hold rules against real PyTorch, which must be installed.

    Runs each example at many sizes, dtypes and strides, and prints its smallest disagreement.
    Exits with 0 if all agree, 1 if one does not or nothing was compared, and 2 if the call is invalid.
    """
    from shapecli.optools.verify import start_pytorch, verify_rule

    with _exit_on_bad_input():
        catalog = Catalog(operands, opdefs)
        rules = catalog.chosen()
        faults = calls = skipped = 0
        with start_pytorch(modules) as pytorch:
            verdicts = (
                verify_rule(rule, catalog.registry, pytorch, explore=explore, tracers=tracers)
                for rule in rules
            )
            for verdict in with_progress(verdicts, len(rules)):
                _print_findings(verdict.findings + verdict.skipped * show_skipped, style)
                faults += len(verdict.findings)
                calls += verdict.calls
                skipped += len(verdict.skipped)
    untried = f"; {count(skipped, 'thing')} not verified, which --show-skipped lists" if skipped else ""
    print(f"{count(calls, 'call')} of {count(len(rules), 'rule')}: {count(faults, 'disagreement')}{untried}")
    sys.exit(1 if faults or not calls else 0)
