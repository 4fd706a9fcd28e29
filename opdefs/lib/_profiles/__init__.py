"""What the profiles share. A profile is the file named for a package, and stands in for its plumbing.

`REPLACED` maps a name to what is used in place of each top-level definition of that name in the package.
`ADAPTED` maps a name to a function that is given the real definition, and returns what to use.
A name that a release lacks is ignored. No profile names a model, or touches how a layer is built or run.
"""

import logging


def unchanged(value):
    return value


def nothing(*args, **kwargs):
    return None


def documenting(*args, **kwargs):
    """A decorator with arguments that only edits the docstring."""
    return unchanged


class _QuietLogger(logging.Logger):
    warning_once = info_once = warning_advice = nothing


def quiet_logger(name=None):
    return _QuietLogger(name)
