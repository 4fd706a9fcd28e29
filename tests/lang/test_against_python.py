"""Each snippet must show the same values in the interpreter as in CPython."""

import os

import pytest

from tests.lang.support import assert_same_as_python, cases

FILES = sorted(os.listdir(os.path.join(os.path.dirname(__file__), "snippets")))
CASES = {
    f"{name.removesuffix('.txt')}: {title}": text for name in FILES for title, text in cases(name).items()
}


@pytest.mark.parametrize("title", CASES)
def test_agrees_with_python(title):
    assert_same_as_python(CASES[title])
