"""Which definitions a function's check can do without."""

import pytest

from shapecli.files import Files
from shapecli.static.names import Names
from shapecli.static.slices import Slicer

TOOLS = '''
import functools

TABLE = {}

def logged(function):
    """Only wraps."""
    @functools.wraps(function)
    def wrapper(*args):
        return function(*args)
    return wrapper

def scaled(factor):
    def decorate(function):
        def wrapper(*args):
            return function(*args) * factor
        return wrapper
    return decorate

def registered(function):
    TABLE[function.__name__] = function
    return function

def registered_as(name):
    def decorate(function):
        TABLE[name] = function
        return function
    return decorate

def wrapped_and_registered(function):
    @registered
    def wrapper(*args):
        return function(*args)
    return wrapper
'''


@pytest.mark.parametrize("header", [TOOLS, "from tools import *\n"], ids=["own", "imported"])
@pytest.mark.parametrize(
    ("decorator", "is_kept"),
    [
        ("logged", False),
        ("scaled(2)", False),
        ("scaled(TABLE.setdefault('n', 2))", True),
        ("registered", True),
        ("registered_as('other')", True),
        ("wrapped_and_registered", True),
        ("unknown", True),
    ],
)
def test_a_function_is_left_out_if_its_decorator_only_wraps(tmp_path, header, decorator, is_kept):
    (tmp_path / "tools.py").write_text(TOOLS)
    (tmp_path / "model.py").write_text(
        f"{header}\n@{decorator}\ndef other(): ...\n@logged\ndef wanted(): ...\n"
    )
    names = Names(Files(), [str(tmp_path)])
    text = Slicer(names, names.file(str(tmp_path / "model.py"))).text_for(("wanted",))
    assert ("def other" in text) == is_kept
    assert "@logged\ndef wanted" in text
    assert ("def logged" in text) == (header is TOOLS)
