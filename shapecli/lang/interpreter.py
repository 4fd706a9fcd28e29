"""The interpreter of one run: its entry points and its budget."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, TypeVar

from shapecli import codes
from shapecli.findings import Failure, Finding
from shapecli.lang.builtin import tables
from shapecli.lang.doubts import Doubts
from shapecli.lang.errors import Raised
from shapecli.lang.frames import Code, Frame, Unit, new_frame
from shapecli.lang.host import Annotations, Host
from shapecli.lang.positions import Tracker
from shapecli.lang.runtime import (
    attributes,
    calls,
    comparisons,
    kinds,
    operators,
    protocols,
    subscripts,
    text,
)
from shapecli.lang.runtime.exceptions import exception_of
from shapecli.lang.units import bodies, rules
from shapecli.lang.units.stack import on_deep_stack
from shapecli.lang.values import Class, Instance, Module, Opaque, Value
from shapecli.limits import CALL_DEPTH
from shapecli.source import Snippet, Source, Span

if TYPE_CHECKING:
    from shapecli.files import Files
    from shapecli.lang.batches.loops import Batcher
    from shapecli.lang.compiler.lookouts import Lookout
    from shapecli.lang.journal import Journal
    from shapecli.lang.native.disk import Disk
    from shapecli.lang.regions import Explorer
    from shapecli.lang.trust import Trust
    from shapecli.lang.units.modules import Modules

_T = TypeVar("_T")

# A step is about one syntax node's worth of work.
STEP_BUDGET = 50_000_000
_STEPS_PER_FINDING = 4000
_NOWHERE = Code("<host>", Unit(Snippet(Source("<host>", ""), ""), "rule"))


class Interpreter(Tracker):
    """Runs Python without executing it. Whatever it does not own, it asks of the host."""

    def __init__(
        self,
        host: Host,
        *,
        files: Files,
        paths: Sequence[str] = (),
        stubs: Mapping[str, Snippet] | None = None,
        library: str | None = None,
        python: str | None = None,
        home: str | None = None,
    ) -> None:
        root = new_frame(self, _NOWHERE, {})
        root.back, root.depth = None, 0
        super().__init__(root)
        self.host = host
        self.files = files
        self.paths = tuple(paths)
        self.stubs = stubs or {}
        self.library = library
        self.python = python  # the environment that the user chose
        self.home = home  # where the search for one starts; None for a run that does without
        self.steps_left = STEP_BUDGET
        self._grants_left = 2 * STEP_BUDGET
        self.handlers = 0  # the user's `try` blocks now active
        self.rescuing: list[frozenset[str]] = []  # of those after which the code goes on, the names caught
        self.explorer: Explorer | None = None
        self.annotations: Callable[[], Annotations] | None = None
        self.journal: Journal | None = None  # while a region runs
        self.handling: tuple[tuple[Failure, Instance], ...] = ()
        self.observer: Callable[[Span, dict[str, Value]], None] | None = None
        self.lookout: Lookout | None = None  # sees into the user's code, on every path
        self.program_scope: dict[str, Value] = {}
        self.rule_globals: dict[rules.Lookup, rules.RuleGlobals] = {}
        self.doubts = Doubts()
        self.last_unread: Opaque | None = None  # a new object for each call of an opaque value
        self.loop_turns: dict[object, int] = {}
        self.batchers: dict[object, Batcher] = {}
        self.disk: Disk | None = None  # once the program has used something that reads files
        self._modules: Modules | None = None
        self._trust: Trust | None = None

    # `builtin/` is written in terms of `runtime/`, which reaches it through these two and `twin_of`.
    methods = tables.METHODS
    constructors = tables.CONSTRUCTORS

    call = calls.call
    attribute = attributes.attribute
    find_attribute = attributes.find_attribute
    set_attribute = attributes.set_attribute
    bind = attributes.bind
    subscript = subscripts.subscript
    binary = operators.binary
    compare = comparisons.compare
    keys_match = comparisons.keys_match
    is_instance = kinds.is_instance
    hash_instance = protocols.hash_instance
    iterate = protocols.iterate
    collect = protocols.collect
    truth = protocols.truth
    describe = text.describe
    represent = text.represent
    define_rule = rules.define_rule
    define_helper = rules.define_helper
    evaluate = bodies.evaluate

    @property
    def catching(self) -> bool:
        """Whether the host should raise its failures, because something waits to catch them."""
        return self.handlers > 0

    def would_catch(self, failure: Failure) -> bool:
        exception = exception_of(failure) if self.rescuing else None
        names = [cls.name for cls in exception.cls.mro] if exception else []
        return any(not kinds.isdisjoint(names) for kinds in self.rescuing)

    def for_good(self, work: Callable[[], _T]) -> _T:
        """Runs what happens once in a run, as a module's loading does. Undoing a region leaves it."""
        journal, self.journal = self.journal, None
        try:
            return work()
        finally:
            self.journal = journal

    @property
    def steps_taken(self) -> int:
        return 3 * STEP_BUDGET - self._grants_left - self.steps_left

    @property
    def modules(self) -> Modules:
        if self._modules is None:
            from shapecli.lang.units.modules import Modules

            self._modules = Modules(self)
        return self._modules

    @property
    def trust(self) -> Trust:
        if self._trust is None:
            from shapecli.lang.trust import Trust

            self._trust = Trust(self)
        return self._trust

    def twin_of(self, kind: type) -> Class:
        from shapecli.lang.builtin.twins import twin_of

        return twin_of(kind)

    def import_module(self, name: str) -> Value:
        return self.modules.load(name)

    def library_module(self, name: str) -> Module | None:
        return self.modules.library_module(name)

    def opaque_member(self, opaque: Opaque, name: str) -> Value:
        member = opaque.member(name)
        return (
            self.modules.stub(member.origin)
            if member.origin in self.stubs and member is not opaque
            else member
        )

    def tick(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise self.exhausted()

    def grant(self, steps: int) -> None:
        """Adds to the budget for work that a larger model honestly needs, up to a bound for the whole run."""
        steps = max(0, min(steps, self._grants_left))
        self._grants_left -= steps
        self.steps_left += steps

    def locate(self, problem: Failure | Finding) -> Finding:
        # A loop may go on after each error, so errors must cost what they take.
        self.steps_left -= _STEPS_PER_FINDING
        finding = super().locate(problem)
        return self.doubts.weigh(problem, finding) if isinstance(problem, Raised) else finding

    def exhausted(self) -> Failure:
        message = "the program did not end within its budget of steps"
        return Failure(codes.LIMIT, message, fix="look for an endless loop, or check a smaller model")

    def resume(self, frame: Frame, step: Callable[[], _T]) -> _T:
        """Runs `step` with `frame` on top of the stack."""
        frame.back = back = self.frame
        frame.depth = back.depth + 1
        self.steps_left -= 12
        if self.steps_left < 0 or frame.depth > CALL_DEPTH:
            calls.check_limits(self, frame)
        self.frame = frame
        try:
            return step()
        except Failure as failure:
            self.mark(failure)
            raise
        finally:
            self.frame, frame.back = back, None  # it lives on, and must not keep its callers

    def run_body(
        self,
        snippet: Snippet,
        scope: dict[str, Value],
        on_statement: Callable[[Span, dict[str, Value]], None] | None = None,
    ) -> None:
        """Runs a program's body in `scope`. Only a syntax error raises; other failures become findings."""
        self.observer, self.program_scope = on_statement, scope
        on_deep_stack(lambda: bodies.run_body(self, snippet, scope))
