"""Logging goes nowhere."""

from _interpreter import opaque

NOTSET, DEBUG, INFO, WARNING, ERROR, CRITICAL = 0, 10, 20, 30, 40, 50
WARN, FATAL = WARNING, CRITICAL


def log(*args, **options):
    return None


debug = info = warn = warning = error = exception = critical = basicConfig = disable = log


class Logger:
    debug = info = warn = warning = error = exception = critical = log = log
    setLevel = addHandler = removeHandler = addFilter = log

    def __init__(self, name=None, level=NOTSET):
        self.name = name

    def isEnabledFor(self, level):
        return level >= WARNING

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return opaque(f"logging.Logger.{name}")


class Handler:
    __init__ = setLevel = setFormatter = addFilter = flush = close = log


class StreamHandler(Handler):
    pass


class NullHandler(Handler):
    pass


def getLogger(name=None):
    return Logger(name)
