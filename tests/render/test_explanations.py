import pytest

from shapecli.codes import BY_NAME
from shapecli.render.explanations import explanations
from tests.support import run_cli, write


def test_every_code_is_explained_and_listed():
    assert list(explanations()) == list(BY_NAME)
    assert [line.split()[0] for line in run_cli("explain").stdout.splitlines()] == list(BY_NAME)


@pytest.mark.parametrize("code", [code for code in BY_NAME if code != "internal"])
def test_the_examples_fail_and_are_mended(code, tmp_path):
    def found_in(text):
        path = write(tmp_path / "example.shapes.yaml", text)
        return [line.split()[1] for line in run_cli("check", "--format", "concise", path).stdout.splitlines()]

    entry = explanations()[code]
    assert (found_in(entry.failing), found_in(entry.mended)) == ([code], [])
    shown = run_cli("explain", code).stdout
    assert all(line in shown for line in (entry.failing + entry.mended).splitlines())


def test_an_unknown_code():
    result = run_cli("explain", "narowed")
    assert (result.exit_code, "did you mean `narrowed`?" in result.stderr) == (2, True)
