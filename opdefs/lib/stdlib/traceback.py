"""A traceback's text, which is good for messages only."""

from _interpreter import approximate


def format_exc(*args, **options):
    return approximate("Traceback")


def format_exception(*args, **options):
    return [format_exc()]


def print_exc(*args, **options):
    return None


format_exception_only = format_stack = format_tb = format_exception
print_exception = print_stack = print_tb = print_exc
