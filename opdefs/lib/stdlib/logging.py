"""Logging goes nowhere."""

from _interpreter import opaque
from _shapecli import see_message

NOTSET, DEBUG, INFO, WARNING, ERROR, CRITICAL = 0, 10, 20, 30, 40, 50
WARN, FATAL = WARNING, CRITICAL


def log(*args, **options):
    see_message("logging")


def _set_up(*args, **options):
    return None


debug = info = warn = warning = error = exception = critical = log
basicConfig = disable = addLevelName = captureWarnings = _set_up


class Logger:
    debug = info = warn = warning = error = exception = critical = log = log
    setLevel = addHandler = removeHandler = addFilter = removeFilter = _set_up
    propagate, disabled, parent = True, False, None

    def __init__(self, name=None, level=NOTSET):
        self.name = name
        self.level = level
        self.handlers = []
        self.filters = []

    def isEnabledFor(self, level):
        return level >= WARNING

    def getEffectiveLevel(self):
        return WARNING

    def hasHandlers(self):
        return False

    def getChild(self, suffix):
        return Logger(suffix)

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return opaque(f"logging.Logger.{name}")


class LoggerAdapter(Logger):
    def __init__(self, logger, extra=None):
        super().__init__()
        self.logger = logger
        self.extra = extra


class Handler:
    __init__ = setLevel = setFormatter = addFilter = flush = close = _set_up


class StreamHandler(Handler):
    pass


class NullHandler(Handler):
    pass


class Filter:
    __init__ = _set_up


class Formatter:
    __init__ = _set_up


def getLogger(name=None):
    return Logger(name)
