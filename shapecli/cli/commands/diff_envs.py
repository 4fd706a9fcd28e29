"""`shapecli diff-envs`."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator

import click

from shapecli.cli.commands.options import opdefs_option, target_option
from shapecli.cli.streams import print_file
from shapecli.compare import (
    Comparison,
    Trouble,
    compare_operands,
    compare_with_base,
    exit_status_of,
    load_sides,
)
from shapecli.program import Diagnostic, Options, Unchecked, failed_report
from shapecli.source import Source

_TROUBLE = 2
_MOST_GRAPHS = 100


@click.command("diff-envs", short_help="Compare the shapes that two programs accept.")
@click.argument("operands", metavar="[A [B]]", nargs=-1, type=click.Path(readable=False))
@click.option(
    "--base", metavar="GITREV", help="With no operand, the revision to compare with.  [default: HEAD]"
)
@target_option
@opdefs_option
@click.option("--cost", is_flag=True, help="Compare the parameters, FLOPs and memory too.")
@click.option(
    "--format", "style", type=click.Choice(["text", "json", "markdown"]), default="text", show_default=True
)
def command(
    operands: tuple[str, ...],
    base: str | None,
    target: str | None,
    opdefs: tuple[str, ...],
    cost: bool,
    style: str,
) -> None:
    """Compare the input shapes that two programs accept, and their results.

    An operand is FILE, FILE@ENV, GITREV:FILE or a saved JSON report. One operand is compared with each
    of its environments. With none, every program below this folder is compared with itself at --base.

    Exits with 0 if nothing differs, 1 if something does, and 2 if a comparison cannot be made.
    """
    if len(operands) > 2:
        raise click.UsageError(f"at most two operands can be compared, not {len(operands)}")
    if operands and base is not None:
        raise click.UsageError(f"--base takes no operand; to compare one file, name {base}:FILE and FILE")
    comparisons: list[Comparison] = []
    troubles: list[Diagnostic] = []
    gc.disable()  # as in `infer`: runs make many objects and little garbage
    try:
        for result in _results(
            operands, "HEAD" if base is None else base, Options(target=target, opdefs=opdefs, cost=cost)
        ):
            if isinstance(result, Trouble):
                troubles += result.diagnostics
            else:
                comparisons.append(result)
            if not operands:
                gc.collect(0)
    except Trouble as trouble:
        troubles += trouble.diagnostics
    except Exception as error:
        troubles += failed_report(" ".join(operands), error).diagnostics
    finally:
        gc.enable()
    _print(comparisons, troubles, style, whole_project=not operands)
    sys.exit(_TROUBLE if troubles else exit_status_of(comparisons))


def _results(operands: tuple[str, ...], base: str, options: Options) -> Iterator[Comparison | Trouble]:
    if not operands:
        yield from compare_with_base(base, options)
        return
    left, *others = [load_sides(operand, options, _read_archive) for operand in operands]
    yield from compare_operands(left, others[0] if others else None)


def _read_archive(path: str, content: bytes | str) -> dict[str, tuple[Source, tuple[Unchecked, ...]]]:
    from shapecli.importers import archive_programs

    return archive_programs(path, content, _MOST_GRAPHS)


def _print(
    comparisons: list[Comparison], troubles: list[Diagnostic], style: str, whole_project: bool
) -> None:
    if style == "json":
        from shapecli.render.diff.json_line import diff_json

        print(diff_json(comparisons, troubles))
    elif style == "markdown":
        from shapecli.render.diff.markdown import diff_markdown

        print_file(diff_markdown(comparisons, troubles) + "\n")
    elif comparisons or not troubles:
        from shapecli.render.diff.text import print_comparisons

        print_comparisons(comparisons, hide_quiet=whole_project)
    if troubles:
        from shapecli.render.text import print_diagnostics

        sys.stdout.flush()
        print_diagnostics(troubles, stderr=True)
