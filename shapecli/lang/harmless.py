"""What the spelling of code says of its effects. Calls known to have none stay out of `unchecked`."""

from __future__ import annotations

import ast

from shapecli.lang.host import Host

MUTATORS = frozenset({
    "add", "append", "appendleft", "clear", "discard", "extend", "insert", "pop", "popitem",
    "popleft", "remove", "reverse", "setdefault", "sort", "update",
})  # fmt: skip
# Methods and functions that only tell someone something, whoever defines them.
_REPORTERS = frozenset({
    "print", "pprint", "warn", "warning", "warning_once", "info", "info_once", "debug", "error", "exception",
    "critical", "log_dict", "log_metric", "log_metrics", "print_log", "rank_zero_info", "rank_zero_warn",
    "add_scalar", "add_scalars", "add_histogram", "add_image", "add_images", "add_text",
    "set_description", "set_postfix", "deprecate", "seed_everything", "set_seed",
})  # fmt: skip
# They do nothing here, but what the disk has at the paths that they are given is then out of date.
FILE_CHANGERS = frozenset({
    "os.link", "os.remove", "os.rename", "os.renames", "os.replace", "os.symlink", "os.truncate", "os.unlink",
    "shutil.copy", "shutil.copy2", "shutil.copyfile", "shutil.copytree", "shutil.move", "shutil.rmtree",
    "numpy.savetxt",
})  # fmt: skip
_PATCHING = ("patch", "apply", "enable", "disable", "replace", "install", "set_", "use_")
_LOGGERS = frozenset({"logging", "logger", "loguru", "structlog", "get_logger", "getLogger", "warnings"})
# Each stands for itself and for all the names below it.
_HARMLESS = """
    abc atexit base64 cProfile contextlib.redirect_stderr contextlib.redirect_stdout copyreg csv datetime enum
    gc glob hashlib inspect io json open os pathlib pickle.dump pickle.dumps platform pprint random.choices
    random.sample reprlib shutil sys tempfile textwrap time traceback tracemalloc typing typing_extensions
    numpy.errstate numpy.printoptions numpy.save numpy.savetxt numpy.savez numpy.testing
    PIL comet_ml filelock icecream matplotlib mlflow nvtx rich seaborn tabulate tensorboardX termcolor tqdm
    wandb yaml
"""
_PREFIXES = tuple(f"{name}." for name in _HARMLESS.split())


def called_name(call: ast.Call) -> str:
    """The last name of the callee as it is written, if it has one."""
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))


def is_reporter(call: ast.Call) -> bool:
    return called_name(call) in _REPORTERS


def ends_by_raising(block: list[ast.stmt]) -> bool:
    match block[-1]:
        case ast.Expr(ast.Call(ast.Name("exit" | "quit") | ast.Attribute(ast.Name("sys"), "exit"))):
            return True
    return type(block[-1]) is ast.Raise


def writes(node: ast.AST, host: Host) -> bool:
    """By its spelling alone: `a[0] = 1`, `items.pop()`, `x.add_(1)`, `next(stream)`, `(n := 1)`."""
    if isinstance(node, (ast.Attribute, ast.Subscript)):
        return type(node.ctx) is not ast.Load
    if type(node) is ast.Call:
        name = called_name(node)
        return name in MUTATORS or name == "next" or host.has_effect(name)
    return isinstance(node, (ast.Global, ast.Nonlocal, ast.NamedExpr))


def suggests_a_patch(origin: str) -> bool:
    return any(word in origin.rpartition(".")[2] for word in _PATCHING)


def is_logger(origin: str) -> bool:
    return not _LOGGERS.isdisjoint(origin.split("."))


def is_harmless(origin: str) -> bool:
    return f"{origin}.".startswith(_PREFIXES) or is_logger(origin)
