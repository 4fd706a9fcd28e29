"""Warnings go nowhere."""


def warn(*args, **options):
    return None


filterwarnings = simplefilter = resetwarnings = warn_explicit = warn


class catch_warnings:
    def __init__(self, *, record=False, **options):
        self._caught = [] if record else None

    def __enter__(self):
        return self._caught

    def __exit__(self, kind, error, trace):
        return False
