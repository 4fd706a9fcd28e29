"""From a file to a validated `Program`, with the programs and op files that it names."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, ParamSpec, TypeVar

from shapecli import codes
from shapecli.files import Files, beside
from shapecli.findings import Failure, Finding, did_you_mean
from shapecli.program.loader import sections
from shapecli.program.loader.settings import Settings, settings_for
from shapecli.program.loader.shapes import check_name, identifier, read_tensor
from shapecli.program.loader.stubs import read_stubs, stubs_of_options
from shapecli.program.model import (
    DEFAULTS,
    Failures,
    LinkSpec,
    Options,
    Program,
    SymbolSpec,
    TensorSpec,
    findings_of,
    placed,
)
from shapecli.source import Snippet, Source, Span
from shapecli.yamltree import Mapping, Node, Scalar, parse_yaml
from shapecli.yamltree.fields import as_bool, as_list, as_mapping, as_text

if TYPE_CHECKING:
    from shapecli.ops.definitions.opfile import OpFile

PROGRAM_KEYS = (
    *("symbols", "inputs", "body", "outputs", "guards"),
    *("target", "opdefs", "ops", "envs", "path", "stubs", "grad", "version"),
)
LINK_KEYS = ("from", "output", "env")
_LONGEST_CHAIN = 32
_MOST_FAULTS = 50

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def load_program(path: str, files: Files | None = None, options: Options = DEFAULTS) -> Program:
    """Raises `Failure`; `findings_of` gives every fault that it stands for."""
    files = files or Files()
    return load_program_text(files.read_source(path), files, options)


def load_program_text(source: Source, files: Files | None = None, options: Options = DEFAULTS) -> Program:
    """Like `load_program`. Other files are looked for beside `source.path`, which need not exist."""
    return _Loader(files or Files(), options).load(source)


class _Faults:
    """Collects the faults of independent entries, so that one run reports them all."""

    def __init__(self) -> None:
        self.findings: list[Finding] = []

    def attempt(
        self, read: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result | None:
        try:
            return read(*args, **kwargs)
        except Failure as failure:
            self.findings += findings_of(failure)
            if len(self.findings) >= _MOST_FAULTS:
                self.stop_if_any()
            return None

    def stop_if_any(self) -> None:
        if self.findings:
            raise Failures(list(dict.fromkeys(self.findings)))


class _Loader:
    def __init__(self, files: Files, options: Options) -> None:
        self.files = files
        self.options = options
        self.loading: dict[str, str] = {}  # absolute path -> path as shown, for each file begun
        self.loaded: dict[str, Program] = {}
        self.failed: dict[str, Failure] = {}

    def load(self, source: Source) -> Program:
        key = os.path.abspath(source.path)
        self.loading[key] = source.path
        try:
            self.loaded[key] = program = self._read(source)
        finally:
            del self.loading[key]
        return program

    def _read(self, source: Source) -> Program:
        tree = as_mapping(parse_yaml(source), "a program")
        fields = tree.entries
        sections.check_version(fields.get("version"))
        as_mapping(tree, "a program", PROGRAM_KEYS)
        if "body" not in fields:
            is_op_file = "ops" in fields and "inputs" not in fields
            fix = "pass an op file with `--opdefs`" if is_op_file else "add `body: |` and PyTorch statements"
            raise Failure(codes.INVALID_PROGRAM, "the program has no `body`", tree.span, fix=fix)
        settings = settings_for(os.path.dirname(source.path), self.files)
        faults = _Faults()
        symbols: dict[str, SymbolSpec] = {}
        for key, node in faults.attempt(sections.entries_of, fields.get("symbols"), "`symbols`") or ():
            faults.attempt(_add_symbol, symbols, key, node)
        inputs = self._read_inputs(fields.get("inputs"), faults)
        faults.attempt(sections.add_implied_symbols, symbols, inputs)
        body = faults.attempt(sections.read_body, fields["body"])
        outputs = faults.attempt(sections.read_outputs, fields.get("outputs")) or {}
        guards = faults.attempt(sections.read_guards, fields.get("guards"))
        target = faults.attempt(sections.read_target, fields.get("target")) or settings.target
        layers = faults.attempt(self._read_op_layers, tree, settings) or ()
        paths = faults.attempt(self._read_paths, source, fields.get("path"), settings) or ()
        stubs = faults.attempt(self._read_stubs, fields.get("stubs"), settings) or {}
        envs = faults.attempt(sections.read_envs, fields.get("envs")) or {}
        grad = faults.attempt(as_bool, fields["grad"], "`grad`") if "grad" in fields else settings.grad
        faults.stop_if_any()
        assert body is not None
        return Program(
            source,
            tree,
            self.files,
            symbols,
            inputs,
            body,
            outputs,
            guards,
            target,
            layers,
            paths,
            stubs,
            envs,
            self.options.python or settings.python,
            bool(grad),
        )

    def _read_inputs(self, node: Node | None, faults: _Faults) -> dict[str, TensorSpec | LinkSpec]:
        inputs: dict[str, TensorSpec | LinkSpec] = {}
        names: dict[str, str] = {}
        fixed: dict[str, TensorSpec] = {}  # the tensors without symbols, by their text
        entries = faults.attempt(sections.entries_of, node, "`inputs`") or ()
        for key, value in entries:
            if spec := faults.attempt(self._read_input, key, value, names, fixed):
                inputs[key.text] = spec
        if len(inputs) == len(entries):
            for name, spec in inputs.items():
                if isinstance(spec, TensorSpec) and spec.storage is not None:
                    faults.attempt(sections.check_storage, name, inputs)
        return inputs

    def _read_input(
        self, key: Scalar, node: Node, names: dict[str, str], fixed: dict[str, TensorSpec]
    ) -> TensorSpec | LinkSpec:
        name = key.text
        check_name(name, key.span, "an input")
        if (twin := names.setdefault(identifier(name), name)) != name:
            raise Failure(
                codes.INVALID_PROGRAM, f"`{name}` and `{twin}` are the same name in Python", key.span
            )
        what = f"the input `{name}`"
        if isinstance(node, Mapping) and ("from" in node.entries or "output" in node.entries):
            return self._read_link(as_mapping(node, what, LINK_KEYS), what)
        if not isinstance(node, Scalar):
            return read_tensor(node, what)
        # The weights of a model are many inputs with few shapes.
        if same := fixed.get(node.text):
            return TensorSpec(node.span, same.dtype, same.shape)
        spec = read_tensor(node, what)
        if all(type(size) is int for size in spec.shape):
            fixed[node.text] = spec
        return spec

    def _read_link(self, node: Mapping, what: str) -> LinkSpec:
        fields = node.entries
        if "from" not in fields:
            raise Failure(codes.INVALID_PROGRAM, f"{what} has no `from`", node.span)
        env = as_text(fields["env"], "`env`") if "env" in fields else "shared"
        if env not in ("shared", "fresh"):
            raise Failure(
                codes.INVALID_PROGRAM, f"`env` must be shared or fresh, not `{env}`", fields["env"].span
            )
        try:
            program = self._load_linked(beside(node.source.path, as_text(fields["from"], "`from`")))
        except Failure as failure:
            raise placed(failure, fields["from"].span) from None
        offered = (
            f"its outputs are {', '.join(program.outputs)}" if program.outputs else "it lists no outputs"
        )
        if "output" not in fields:
            if len(program.outputs) != 1:
                raise Failure(codes.INVALID_PROGRAM, f"{what} has no `output`", node.span, notes=[offered])
            return LinkSpec(node.span, program, next(iter(program.outputs)), env == "fresh")
        output = as_text(fields["output"], "`output`")
        if output not in program.outputs:
            message, fix = (
                f"{program.source.path} has no output `{output}`",
                did_you_mean(output, program.outputs),
            )
            raise Failure(codes.INVALID_PROGRAM, message, fields["output"].span, notes=[offered], fix=fix)
        return LinkSpec(node.span, program, output, env == "fresh")

    def _load_linked(self, path: str) -> Program:
        key = os.path.abspath(path)
        if key in self.loading:
            cycle = [*list(self.loading.values())[list(self.loading).index(key) :], path]
            raise Failure(codes.INVALID_PROGRAM, f"the `from` inputs form a cycle: {' -> '.join(cycle)}")
        if len(self.loading) >= _LONGEST_CHAIN:
            raise Failure(codes.LIMIT, f"more than {_LONGEST_CHAIN} programs are chained by `from`")
        if key in self.failed:
            raise self.failed[key]
        try:
            return self.loaded.get(key) or self.load(self.files.read_source(path))
        except Failure as failure:
            self.failed[key] = failure
            raise

    def _read_op_layers(self, tree: Mapping, settings: Settings) -> tuple[Sequence[OpFile], ...]:
        """From the weakest to the strongest: the project's, `opdefs`, `ops`, the command line's."""
        fields, files = tree.entries, self.files
        if not (settings.opdefs or self.options.opdefs or "opdefs" in fields or "ops" in fields):
            return ()
        from shapecli.ops.definitions.opfile import read_ops
        from shapecli.program.loader.opfiles import load_op_files

        layers = [load_op_files(path, files, settings.opdefs_span) for path in settings.opdefs]
        for node in as_list(fields["opdefs"], "`opdefs`") if "opdefs" in fields else ():
            path = beside(tree.source.path, as_text(node, "an entry of `opdefs`"))
            layers.append(load_op_files(path, files, node.span))
        if not sections.is_absent(fields.get("ops")):
            layers.append([read_ops(fields["ops"])])
        return (*layers, *(load_op_files(path, files) for path in self.options.opdefs))

    def _read_paths(self, source: Source, node: Node | None, settings: Settings) -> tuple[str, ...]:
        """The program's folders, then the project's."""
        if node is None or sections.is_absent(node):
            folders = [beside(source.path, ".")]
        else:
            folders = [
                self._folder(beside(source.path, as_text(item, "an entry of `path`")), item.span)
                for item in as_list(node, "`path`")
            ]
        folders += [self._folder(folder, settings.path_span) for folder in settings.path]
        return tuple(dict.fromkeys(folders))

    def _folder(self, path: str, span: Span | None) -> str:
        if not self.files.is_dir(path):
            note = "`path` lists folders, relative to the file that it is in"
            raise Failure(codes.INVALID_PROGRAM, f"there is no folder {path}", span, notes=[note])
        return path

    def _read_stubs(self, node: Node | None, settings: Settings) -> dict[str, Snippet]:
        return {**settings.stubs, **read_stubs(node), **stubs_of_options(self.options.stubs or {})}


def _add_symbol(symbols: dict[str, SymbolSpec], key: Scalar, node: Node) -> None:
    name = identifier(key.text)
    if name in symbols:
        raise Failure(
            codes.INVALID_PROGRAM, f"`{key.text}` and `{name}` are the same name in Python", key.span
        )
    symbols[name] = sections.check_range(name, sections.read_symbol(key, node))
