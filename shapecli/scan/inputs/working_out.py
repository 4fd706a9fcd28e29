"""The inputs of a model: guesses are tried on the side, and one that gets through is run in full."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from shapecli import codes
from shapecli.files import Files
from shapecli.findings import Finding
from shapecli.lang import UNKNOWN
from shapecli.ops.modules import is_module
from shapecli.ops.paths.ledger import stops
from shapecli.program import Analysis, Options, Report, load_program_text, report_of, run_program
from shapecli.program.api import without_collecting
from shapecli.program.loader.call_text import COMMAND_LINE, CallText
from shapecli.program.model import DEFAULTS
from shapecli.scan.inputs.containers import OBJECT_IMPORT
from shapecli.scan.inputs.layout import Layout
from shapecli.scan.inputs.parameters import Parameter, parameters_of
from shapecli.scan.inputs.probe import Probe, Trial, symbols_in
from shapecli.scan.inputs.search import Tried, is_named_by, search
from shapecli.scan.inputs.settling import (
    USUAL_SIDES,
    narrowed_sizes,
    paired_sizes,
    untangled_sizes,
    with_apt_names,
    with_sizes,
    with_symbols,
)
from shapecli.static.examples import Argument, TensorText
from shapecli.static.names import Names
from shapecli.tensor.variable import HistoryWanted

SEARCH_STEPS = 5_000_000
_FEWEST_TRIALS = 4  # whatever they cost
_MORE_TRIALS = 40  # once one has got through, if it looks odd
_MOST_RUNS = 3
_MOST_ROUNDS = 4


class WorkedOut(NamedTuple):
    call: CallText
    analysis: Analysis
    report: Report
    example_error: Finding | None = None  # that of the example as it stands


def work_out(
    call: CallText,
    options: Options,
    files: Files,
    *,
    example: Mapping[int | str, TensorText] | None = None,
    path: str = COMMAND_LINE,
) -> WorkedOut:
    """The call with inputs that the model accepts, or else with those that get furthest. Raises `Failure`.

    `example` has tensors that the model is known to be given, by position or keyword. The program is
    run as the file `path`.
    """

    # A saved program must say what its run was given.
    written = DEFAULTS if path == COMMAND_LINE else options

    def run(call: CallText) -> WorkedOut:
        analysis = run_program(load_program_text(call.source(path, written), files, options), options)
        return WorkedOut(call, analysis, report_of(analysis))

    def build(grad: bool) -> Analysis:
        program = load_program_text(call._replace(arguments=None).source(path), files, options)
        quiet = options._replace(trace=False, grad=grad)
        built = run_program(program, quiet._replace(is_hasty=True))
        is_partial = built.env.choices.made and any(map(stops, built.findings))
        return run_program(program, quiet) if is_partial else built

    def search_with(built: Analysis) -> WorkedOut:
        probe = Probe(built, call.model)
        parameters = parameters_of(probe.model, Names(files, built.program.paths))
        if probe.model is UNKNOWN or any(map(stops, built.findings)):
            return WorkedOut(call, built, report_of(built))
        has_objects = any(parameter.container and parameter.container.has_objects for parameter in parameters)
        if has_objects and OBJECT_IMPORT not in call.imports:
            imports = [OBJECT_IMPORT, *call.imports]
            return work_out(call._replace(imports=imports), options, files, example=example, path=path)
        if not any(parameter.is_required for parameter in parameters):
            trial = probe.call([], {})
            if trial.gives_module and not is_module(probe.model):  # it was a factory
                made = call._replace(expression=f"{call.expression}()")
                return work_out(made, options, files, example=example, path=path)
            parameters = parameters if trial.error else []
        found = _best(call, probe, parameters, example or {}, run) if parameters else run(call)
        return found._replace(example_error=_error_of(probe, example) if example else None)

    with without_collecting():
        try:
            return search_with(build(grad=False))  # trials are much quicker without gradients
        except HistoryWanted:
            return search_with(build(grad=True))


class _Missed(Exception):
    """A parameter is optional in name only: the call fails for its None."""

    def __init__(self, parameter: Parameter) -> None:
        self.parameter = parameter


def _best(
    call: CallText,
    probe: Probe,
    parameters: Sequence[Parameter],
    example: Mapping[int | str, TensorText],
    run: Callable[[CallText], WorkedOut],
) -> WorkedOut:
    while True:
        try:
            return _Inputs(call, probe, parameters, example, run).best()
        except _Missed as missed:
            parameters = [p._replace(is_required=True) if p is missed.parameter else p for p in parameters]


def _error_of(probe: Probe, example: Mapping[int | str, TensorText]) -> Finding | None:
    tensors = {f"example_{key}": tensor for key, tensor in example.items()}
    arguments = [f"{key}=" * isinstance(key, str) + name for key, name in zip(example, tensors)]
    error = probe.call(arguments, tensors).error
    return error if error and error.code in (codes.SHAPE_MISMATCH, codes.INVALID_VIEW) else None


class _Inputs:
    def __init__(
        self,
        call: CallText,
        probe: Probe,
        parameters: Sequence[Parameter],
        example: Mapping[int | str, TensorText],
        run: Callable[[CallText], WorkedOut],
    ) -> None:
        self._call, self._probe, self._run = call, probe, run
        self._layout = Layout(call, probe.model, parameters, example)

    def best(self) -> WorkedOut:
        runs: list[WorkedOut] = []
        for tried in self._promising():
            runs.append(self._settled(tried))
            if runs[-1].report.ok:
                is_doubtful = any(found.code != codes.NARROWED.name for found in runs[-1].report.diagnostics)
                return (is_doubtful and self._of_lower_rank(tried)) or runs[-1]
            if len(runs) >= _MOST_RUNS:
                break
        return runs[0]

    def _of_lower_rank(self, tried: Tried) -> WorkedOut | None:
        """A `view` lets an axis too many through, and then draws a warning that is not the model's."""
        kinds = [
            [(t.dtype, len(t.sizes) + 1) for t in guess.tensors.values()] for guess in self._layout.guesses[0]
        ]
        kind = [(tensor.dtype, len(tensor.sizes)) for tensor in tried.arguments[0].tensors.values()]
        if not kind or kind not in kinds:
            return None
        arguments = [self._layout.guesses[0][kinds.index(kind)], *tried.arguments[1:]]
        trial = self._try(arguments)
        if trial.error or trial.oddness > tried.trial.oddness:
            return None
        found = self._settled(Tried(arguments, trial))
        return None if found.report.diagnostics else found

    def _promising(self) -> Iterator[Tried]:
        """What got through, the least odd first. If nothing did, what got furthest."""
        passed: list[Tried] = []
        furthest, patience = None, _MORE_TRIALS
        for number, tried in enumerate(search(self._layout.names, self._layout.guesses, self._try), 1):
            error = tried.trial.error
            if furthest is None or tried.trial.calls > furthest.trial.calls:
                furthest = tried
                for parameter in self._layout.left_out if error and "None" in error.message else ():
                    if error and is_named_by(error, parameter.name):
                        raise _Missed(parameter)
                if error and error.code.gives_up and (fixed := self._at_fixed_sizes(tried)):
                    tried, error = fixed, None
            if error and tried is furthest and not passed and self._layout.wants_a_gpu(error):
                yield tried
                return
            if error is None:
                passed.append(tried)
                if not tried.trial.oddness:
                    break
            patience -= bool(passed)
            budget = SEARCH_STEPS // 3 if passed else SEARCH_STEPS
            if not patience or (self._probe.work > budget and number >= _FEWEST_TRIALS):
                break
        assert furthest is not None
        if not passed and (fixed := self._at_fixed_sizes(furthest)):
            passed.append(fixed)
        yield from sorted(passed, key=lambda tried: tried.trial.oddness) or [furthest]

    def _try(self, arguments: Sequence[Argument]) -> Trial:
        trial = self._probe.call(self._layout.texts(arguments), self._layout.tensors(arguments))
        is_judged = (
            trial.error is None and not self._layout.is_annotated and self._layout.guesses[0][0].tensors
        )
        return trial._replace(oddness=self._layout.oddness(arguments, trial)) if is_judged else trial

    def _at_fixed_sizes(self, tried: Tried) -> Tried | None:
        """Code that cannot be followed for all sizes may be for one: the project's own, or a usual one."""
        tensors = self._layout.tensors(tried.arguments).values()
        sides = [size for t in tensors if len(t.sizes) > 3 for size in t.sizes[-2:] if size.isidentifier()]
        sides = sides or [size for t in tensors for size in t.sizes if size.endswith(("seq", "length"))]
        for sizes in (
            self._layout.example_sizes(tried.arguments),
            *(dict.fromkeys(sides, n) for n in USUAL_SIDES[:3]),
        ):
            if sizes and self._probe.work < 2 * SEARCH_STEPS:
                texts = {name: str(size) for name, size in sizes.items()}
                fixed = [a._replace(tensors=with_sizes(a.tensors, texts)) for a in tried.arguments]
                if (trial := self._try(fixed)).error is None:
                    return Tried(fixed, trial)
        return None

    def _settled(self, tried: Tried) -> WorkedOut:
        """Each round writes what the last run found about the sizes into the inputs."""
        call = self._call._replace(arguments=self._layout.texts(tried.arguments))
        tensors, sizes = self._layout.tensors(tried.arguments), tried.trial.sizes
        examples, batch = self._layout.example_sizes(tried.arguments), next(iter(symbols_in(tensors)), "")
        best = None
        for _ in range(_MOST_ROUNDS):
            tensors = with_sizes(tensors, sizes)
            tensors = (
                tensors if best or self._layout.is_annotated or call.symbols else with_apt_names(tensors)
            )
            found = self._run(
                with_symbols(call, sizes)._replace(inputs={n: str(t) for n, t in tensors.items()})
            )
            if best and best.report.ok and not found.report.ok:
                break
            best, call = found, found.call
            sizes = (
                paired_sizes(found.analysis, call.symbols)
                or narrowed_sizes(found.analysis)
                or untangled_sizes(found.analysis, batch, examples)
            )
            if not sizes or not found.report.path_count:
                break
        assert best is not None
        return best
