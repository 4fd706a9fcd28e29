"""Which environment a program gets, and what `check` remembers of it."""

import sys

import pytest

from shapecli import infer
from shapecli.files import Files
from shapecli.program import Options, infer_file
from tests.installed.support import environment, install, program
from tests.support import codes, run_cli, shapes, write

BODY = "import pkg\nout = x.new_zeros(pkg.SIZE)"


def sized(prefix, size, **options):
    return environment(prefix, f"--- pkg.py\nSIZE = {size}\n", **options)


def size_for(folder, **options):
    return shapes(infer(program(folder, BODY), **options))["out"]


def test_the_order_of_the_search(tmp_path, monkeypatch):
    home = tmp_path / "project" / "shapes"
    for size, name in enumerate(
        ["own", "project/venv", "project/.venv", "conda", "active", "set", "flag"], 1
    ):
        sized(tmp_path / name, size)
        if name == "own":
            monkeypatch.syspath_prepend(tmp_path / "own/lib/python3.11/site-packages")
        elif name in ("conda", "active"):
            monkeypatch.setenv("CONDA_PREFIX" if name == "conda" else "VIRTUAL_ENV", str(tmp_path / name))
        elif name == "set":
            write(tmp_path / "project" / "pyproject.toml", "[tool.shapecli]\npython = '../set'\n")
        assert size_for(home, python=tmp_path / name if name == "flag" else None) == f"f32[{size}]"


def test_the_hooks_own_environment_does_not_hide_the_projects(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [str(sized(tmp_path / "hook", 1))])
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "hook"))
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    sized(tmp_path / ".venv", 2)
    assert size_for(tmp_path) == "f32[2]"


@pytest.mark.parametrize("inside", ["", "bin", "bin/python", "lib/python3.12/site-packages"])
def test_the_forms_of_the_flag(tmp_path, inside):
    sized(tmp_path / "env", 5, version="3.12")
    result = run_cli("infer", program(tmp_path, BODY), "--python", tmp_path / "env" / inside)
    assert result.exit_code == 0 and "f32[5]" in result.stdout


@pytest.mark.parametrize(("name", "says"), [("absent", "there is no Python"), ("", "has no site-packages")])
def test_a_wrong_flag_is_named(tmp_path, name, says):
    result = run_cli("infer", program(tmp_path, BODY), "--python", tmp_path / name)
    assert result.exit_code == 2 and says in result.output


def test_a_virtual_environment_may_see_the_systems_packages(tmp_path):
    sized(tmp_path / "system", 3)
    environment(tmp_path / ".venv")
    settings = f"home = {tmp_path}/system/bin\ninclude-system-site-packages = true\nversion = 3.11.2\n"
    write(tmp_path / ".venv" / "pyvenv.cfg", settings)
    assert size_for(tmp_path) == "f32[3]"


@pytest.mark.parametrize(
    "pointer",
    [
        "--- pkg.pth\n# a comment\nimport os; os.abort()\n{0}\n",
        "--- __editable__.pkg.pth\nimport __editable___pkg_finder; __editable___pkg_finder.install()\n"
        "--- __editable___pkg_finder.py\nMAPPING: dict[str, str] = {{'pkg': '{0}/pkg'}}\n",
        "--- _pkg.pth\nimport _editable_impl_pkg\n"
        "--- _editable_impl_pkg.py\nF.map_module('pkg', '{0}/pkg/__init__.py')\n",
    ],
)
def test_editable_installs(tmp_path, pointer):
    write(tmp_path / "checkout" / "pkg" / "__init__.py", "raise OSError\nSIZE = 4")
    environment(tmp_path / "project" / ".venv", pointer.format(tmp_path / "checkout"))
    assert size_for(tmp_path / "project") == "f32[4]"


def test_an_editable_install_of_the_project_is_its_own_code(tmp_path):
    write(tmp_path / "pyproject.toml", "")
    write(tmp_path / "src" / "pkg" / "__init__.py", "raise OSError\nSIZE = 4")
    environment(tmp_path / ".venv", f"--- pkg.pth\n{tmp_path / 'src'}\n")
    assert codes(infer(program(tmp_path / "shapes", BODY))) == ["invalid-argument"]


def test_a_path_folder_with_distributions_is_an_environment(tmp_path):
    install(tmp_path / "libs", "--- pkg-1.dist-info/METADATA\n--- pkg.py\nraise OSError\nSIZE = 4\n")
    assert shapes(infer(program(tmp_path, BODY, "path: [libs]"))) == {"out": "f32[4]"}


def test_the_projects_files_come_before_its_environment(tmp_path):
    sized(tmp_path / ".venv", 1)
    write(tmp_path / "pkg.py", "SIZE = 2")
    assert size_for(tmp_path) == "f32[2]"


def test_a_program_that_imports_no_package_looks_for_no_environment(tmp_path):
    write(tmp_path / "pkg.py", "import json, math, numpy, os.path, torch.nn\nSIZE = 2")
    files = Files()
    assert infer_file(str(program(tmp_path, BODY)), Options(python="absent"), files).ok
    assert not {kind for kind, _ in files.seen} & {"stamp", "variable"}


def test_check_notices_each_change_of_the_environment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    program(tmp_path, "import pkg\nout = x.view(b, pkg.SIZE)")

    def passes():
        return run_cli("check", "program.yaml").exit_code == 0

    assert not passes()
    site = environment(tmp_path / ".venv")
    assert not passes()
    install(site, "--- pkg.py\nSIZE = 8\n")
    assert passes()
    install(site, "--- pkg.py\nSIZE = 16\n")
    assert not passes()
    sized(tmp_path / "other", 8)
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "other"))
    assert passes()
