"""Warnings go nowhere."""

from _shapecli import see_message


def warn(*args, **options):
    see_message("a warning")


def filterwarnings(*args, **options):
    return None


warn_explicit = warn
simplefilter = resetwarnings = filterwarnings


class catch_warnings:
    def __init__(self, *, record=False, **options):
        self._caught = [] if record else None

    def __enter__(self):
        return self._caught

    def __exit__(self, kind, error, trace):
        return False
