"""Python's own argparse, less its help, its terminal and its ways of ending the process."""

import sys
from argparse import Namespace

import _files
from _interpreter import is_opaque

real = _files.of_python("argparse")
_parse_known_args = real.ArgumentParser.parse_known_args
_add_argument = real._ActionsContainer.add_argument


class _NoHelp:
    def __getattr__(self, name):
        return lambda *args, **kwargs: ""


def add_argument(self, *args, **kwargs):
    _files.note_setting()
    return _add_argument(self, *args, **kwargs)


def parse_known_args(self, args=None, namespace=None):
    args = args if is_opaque(args) else sys.argv[1:] if args is None else args
    if is_opaque(args):
        return _defaults(self, namespace, args)
    return _parse_known_args(self, args, namespace)


def _defaults(self, namespace, command_line):
    """What a command line must give is not known, and is no fault of the program's."""
    _files.note_guess()
    needed = [part for part in (*self._actions, *self._mutually_exclusive_groups) if part.required]
    for part in needed:
        part.required = False
    namespace, rest = _parse_known_args(self, [], namespace)
    for part in needed:
        part.required = True
        for action in getattr(part, "_group_actions", [part]):
            if action.dest != real.SUPPRESS:
                setattr(namespace, action.dest, command_line)
    return namespace, rest


def error(self, message):
    raise SystemExit(message)


real._ = lambda text: text
real.ngettext = lambda one, many, count: one if count == 1 else many
real.Namespace = Namespace
real._ActionsContainer.add_argument = add_argument
real.ArgumentParser.parse_known_args = parse_known_args
real.ArgumentParser.error = error
real.ArgumentParser._get_formatter = real.ArgumentParser._get_validation_formatter = lambda self: _NoHelp()
real.ArgumentParser.print_help = real.ArgumentParser.print_usage = lambda self, file=None: None
