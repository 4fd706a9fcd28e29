"""`shapecli import`."""

from __future__ import annotations

import os
import sys

import click

from shapecli import codes
from shapecli.cli.commands.options import opdefs_option
from shapecli.cli.streams import print_file
from shapecli.files import save
from shapecli.findings import Failure
from shapecli.importers import Imported, import_program
from shapecli.program import Diagnostic, failed_report


def _read_pairs(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for assignment in (part for value in values for part in value.split(",")):
        name, _, value = (piece.strip() for piece in assignment.partition("="))
        if not name or not value:
            raise click.BadParameter(f"{assignment!r} is not {param.metavar}")
        if pairs.setdefault(name, value) != value:
            raise click.BadParameter(f"{name!r} is given twice")
    return pairs


def _read_hints(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> dict[str, int]:
    size = click.IntRange(min=2)  # export takes a size of 0 or 1 to be a constant
    return {name: size(text, param, ctx) for name, text in _read_pairs(ctx, param, values).items()}


@click.command("import", short_help="Write a program from an export or an FX graph.")
@click.argument("source", type=click.Path(readable=False, allow_dash=True))
@click.option("-o", "--output", metavar="FILE", help="Write the program here instead of printing it.")
@click.option("--force", is_flag=True, help="Replace the output file if it exists.")
@click.option(
    "--rename",
    "renames",
    multiple=True,
    metavar="OLD=NEW",
    callback=_read_pairs,
    help="Rename a symbol or input.",
)
@click.option("--graph", type=int, metavar="N", help="Take the Nth graph of a log or archive, not the first.")
@click.option("--verify", is_flag=True, help="Compare the inferred shapes with those that SOURCE records.")
@opdefs_option
@click.option(
    "--input",
    "inputs",
    multiple=True,
    metavar="[NAME=]TENSOR",
    help="An argument of MODULE:NAME, as f32[batch, 4].",
)
@click.option(
    "--hint",
    "hints",
    multiple=True,
    metavar="NAME=SIZE",
    callback=_read_hints,
    help="Trace MODULE:NAME at this size.",
)
def command(
    source: str,
    output: str | None,
    force: bool,
    renames: dict[str, str],
    graph: int | None,
    verify: bool,
    opdefs: tuple[str, ...],
    inputs: tuple[str, ...],
    hints: dict[str, int],
) -> None:
    """Write a program from a .pt2 archive, a printed FX graph, or MODULE:NAME.

    An archive or a printed graph (- reads standard input) needs no PyTorch, and nothing in it is run.
    MODULE:NAME, such as model.py:Net, needs PyTorch and RUNS YOUR CODE, through torch.export.

    Exits with 0, with 1 if --verify finds a difference, and with 2 if SOURCE cannot be imported.
    """
    if opdefs and not verify:
        raise click.UsageError("--opdefs goes with --verify; an import itself needs no rules")
    path = None if output == "-" else output
    try:
        if path is not None:
            _check_replaceable(path, source, force)
        imported = import_program(source, renames=renames, graph=graph, inputs=inputs, hints=hints)
        if path is not None:
            _check_replaceable(path, source, force)  # again, since an export can take minutes
            _save(path, imported)
        elif output or not verify:
            print_file(imported.text)
        status = _verify(imported, path or "<program>", opdefs) if verify else 0
    except OSError:
        raise  # of the output; a file that cannot be read or written is a `Failure`
    except Exception as error:
        _show(failed_report(source, error).diagnostics[0])
        status = 2
    sys.exit(status)


def _check_replaceable(path: str, source: str, force: bool) -> None:
    if os.path.exists(path) and os.path.exists(source) and os.path.samefile(path, source):
        raise Failure(
            codes.INVALID_PROGRAM, f"{path} is the source itself", fix="choose another name with -o"
        )
    if os.path.lexists(path) and not force:
        raise Failure(codes.INVALID_PROGRAM, f"{path} exists already", fix="pass --force to replace it")


def _save(path: str, imported: Imported) -> None:
    save(path, imported.text.encode())
    for note in imported.notes:
        click.echo(note, err=True)
    click.echo(f"wrote {path}", err=True)


def _verify(imported: Imported, path: str, opdefs: tuple[str, ...]) -> int:
    from shapecli.importers.verification import verify

    verdict = verify(imported, path, opdefs)
    if verdict.problem:
        _show(verdict.problem)
        return 1
    rest = f"; {verdict.uncompared} could not be compared" if verdict.uncompared else ""
    click.echo(f"{verdict.agreeing} inferred values agree with the recorded ones{rest}", err=True)
    return 0


def _show(diagnostic: Diagnostic) -> None:
    from shapecli.render.text import print_diagnostics

    print_diagnostics((diagnostic,), stderr=True)
