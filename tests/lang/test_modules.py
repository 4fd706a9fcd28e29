"""Imports of the user's files, and opaque values for what is not there."""

import textwrap

import pytest

from tests.lang.support import run


@pytest.fixture
def project(tmp_path):
    def check(body, files, **options):
        for name, text in files.items():
            path = tmp_path / "src" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(textwrap.dedent(text))
        return run(body, paths=[str(tmp_path / "src")], **options)

    return check


def test_packages_with_relative_star_and_namespace_imports(project):
    files = {
        "net/__init__.py": "from .layers import *\nfrom . import tools",
        "net/layers.py": "__all__ = ['WIDTH']\nWIDTH = 8\nHIDDEN = 1",
        "net/tools.py": "from .layers import HIDDEN as H\nif __name__ == '__main__':\n    1 // 0",
        "net/deep/leaf.py": "from ..tools import H\nfrom .. import WIDTH\nN = H + WIDTH",
    }
    body = """
        import net.deep.leaf
        from net.deep import leaf
        show(net.deep.leaf.N, leaf.N, hasattr(net, "HIDDEN"))
    """
    result = project(body, files)
    assert (result.shown, result.findings) == (["9 9 False"], [])


def test_a_project_may_use_the_names_of_our_private_modules(project):
    files = {"_files.py": "N = 1", "_profiles/__init__.py": "", "_profiles/timm.py": "N = 2"}
    result = project("import _files\nfrom _profiles import timm\nshow(_files.N, timm.N)", files)
    assert (result.shown, result.findings) == (["1 2"], [])


def test_a_module_runs_once_and_a_harmless_cycle_works(project):
    files = {"p.py": "import q\nlog = []\nlog.append(1)", "q.py": "import p\ndef size(): return len(p.log)"}
    assert project("import p, q\nimport p\nshow(q.size())", files).shown == ["1"]


@pytest.mark.parametrize(
    ("files", "where", "says"),
    [
        ({"p.py": "from q import B\nA = 1", "q.py": "\nfrom p import A\nB = 1"}, "q.py:2", "cycle"),
        ({"p.py": "x = 1\ndef f(:"}, "p.py:2", "syntax error"),
        ({"p.py": "x = 1\nraise ValueError('no')"}, "p.py:2", "ValueError: no"),
        ({"p.py": "from q import Modle", "q.py": "Model = 1"}, "p.py:1", "did you mean `Model`"),
        ({"p.py": "x = 1\nwhile True: pass"}, "p.py:2", "budget"),
    ],
)
def test_a_broken_file_gives_a_finding_at_its_line(project, files, where, says):
    finding = project("import p", files, steps=100_000).finding
    assert where in str(finding.span)
    assert says in f"{finding.message} {finding.fix}"


@pytest.mark.parametrize(
    "name", ["tqdm", "einx", "platform", "json", "ast", "threading", "traceback", "jaxtyping", "yaml"]
)
def test_the_users_file_hides_a_stand_in(project, name):
    result = project(f"import {name}\nshow({name}.WIDTH)", {f"{name}.py": "WIDTH = 8"})
    assert (result.shown, result.findings) == (["8"], [])


def test_the_users_package_hides_all_of_a_stand_in(project):
    files = {"tqdm/__init__.py": "", "tqdm/auto.py": "tqdm = 8"}
    assert project("from tqdm.auto import tqdm\nshow(tqdm)", files).shown == ["8"]


def test_a_folder_that_is_no_package_hides_nothing(project):
    assert project("import json\nshow(json.loads('[8]'))", {"json/convert.py": "1/0"}).shown == ["[8]"]


def test_the_users_files_do_not_hide_what_our_library_is_written_with(project):
    assert project(
        "import math, copy\nshow(math.e > 2, copy.copy(1))", {"math.py": "1/0", "copy.py": "1/0"}
    ).shown == ["True 1"]


def test_a_link_out_of_the_path_is_not_read(project, tmp_path):
    (tmp_path / "outside.py").write_text("SIZE = 3")
    (tmp_path / "src").mkdir()
    (tmp_path / "src" / "inside.py").symlink_to(tmp_path / "outside.py")
    assert project("from inside import SIZE\nshow(SIZE)", {}).shown == ["<opaque inside.SIZE>"]


SCRIPT = """
    import argparse, os
    import absent
    from absent.layers import Mixin, register, fused
    from plotting import *
    try:
        import optional
        HAVE = True
    except ImportError:
        HAVE = False
    args = argparse.ArgumentParser().parse_args()
    device = "cuda" if args.cuda else "cpu"
    with open(os.path.join("a", "b")) as file:
        text = file.read()
    widths = [1]
    if args.wide:
        widths.append(2)
    for line in text:
        figure(line)
    DEPTH = 3

    @register("name")
    def double(n):
        if args.verbose:
            print(n)
        return 2 * n

    class Model(Mixin):
        def __init__(self, size: absent.Size):
            super().__init__(size=size)
            self.size, self.tokenizer = size, absent.load()
        def forward(self, x):
            return fused(x)
"""


def test_what_cannot_be_read_harms_nothing_unrelated(project):
    body = "from script import *\nshow(DEPTH, HAVE, double(2), Model(5).size, Model(5).forward(a) + 1)"
    result = project(body, {"script.py": SCRIPT})
    assert (result.shown, result.findings) == (["3 False 4 5 <opaque absent.layers.fused>"], [])


@pytest.mark.parametrize(
    ("use", "named"),
    [
        ("range(args.depth)", "argparse.ArgumentParser"),
        ("len(widths)", "argparse.ArgumentParser"),
        ("device == 'cpu'", "argparse.ArgumentParser"),
        ("Model(1).forward(a)", "absent.layers.fused"),
        ("Model(1).config", "absent.layers.Mixin"),
        ("text", "open"),
    ],
)
def test_a_branch_on_an_opaque_value_names_the_stub(project, use, named):
    finding = project(f"from script import *\nif {use}: x = 1", {"script.py": SCRIPT}).finding
    assert (finding.code.name, finding.span.line) == ("unsupported", 2)
    assert f"stubs: {{{named}: " in finding.fix


@pytest.mark.parametrize(
    "text", ["exec('SIZE = 3')", "import random\nsizes = [1, 2]\nrandom.shuffle(sizes)\nSIZE = sizes[0]"]
)
def test_what_an_unrun_effect_may_have_set_is_opaque(project, text):
    assert (
        project("from p import SIZE\nrange(SIZE) or show(1)", {"p.py": text}).finding.code.name
        == "unsupported"
    )


def test_stubs_stand_in_for_missing_names(project):
    stubs = {"absent.layers.fused": "lambda x: x * b", "optional.thing": "1", "script.DEPTH": "5"}
    body = "from script import *\nshow(Model(1).forward(a), HAVE, DEPTH)"
    assert project(body, {"script.py": SCRIPT}, stubs=stubs).shown == ["(a * b) True 5"]


def test_a_missing_module_is_named_with_its_import(project):
    finding = project("from modle import Net\n\nNet()", {"model.py": ""}).finding
    assert (finding.code.name, finding.span.line, finding.labels[0].span.line) == ("unsupported", 3, 1)
    assert "`modle.Net`, which is not in the program's `path`" in finding.message


def test_an_import_whose_handler_only_complains_is_taken_to_succeed(project):
    text = "try:\n    import absent\nexcept ImportError:\n    raise ImportError('install it')\nSIZE = 1"
    assert project("from p import SIZE\nshow(SIZE)", {"p.py": text}).shown == ["1"]


def test_arguments_for_an_unknown_base_are_neither_an_error_nor_forgotten(project):
    text = """
        from absent import Pretrained
        class Known:
            def __init__(self):
                self.ready = True
        class Model(Pretrained, Known):
            def __init__(self, **options):
                super().__init__(**options)
                self.heads = getattr(self, "heads", 8)
            def forward(self): ...
    """
    body = "from p import Model\nshow(Model().heads, Model(heads=2).ready)\nif Model(heads=2).heads: x = 1"
    result = project(body, {"p.py": text})
    assert result.shown == ["8 True"]
    assert 'stubs: {absent.Pretrained: "Layer"}' in result.finding.fix


def test_a_package_that_fails_is_one_finding_however_often_it_is_imported(project):
    files = {"net/__init__.py": "1 // 0", "net/deep/leaf.py": ""}
    assert project("import net.deep.leaf\nfrom net.deep import leaf", files).finding.span.text == "1 // 0"


def test_a_stub_can_give_a_variable_that_could_not_be_computed(project):
    files = {"p.py": "import os\nif 'WIDE' in os.environ: WIDTH = 2\nelse: WIDTH = 1\nAREA = WIDTH * WIDTH"}
    assert 'stubs: {p.WIDTH: "<value>"}' in project("from p import AREA\nif AREA: x", files).finding.notes[-1]
    assert project("from p import AREA\nshow(AREA)", files, stubs={"p.WIDTH": "3"}).shown == ["9"]
    assert project("from p import AREA\nshow(AREA)", files, stubs={"os.environ": "{}"}).shown == ["1"]


def test_a_file_need_not_have_the_name_of_an_identifier(project):
    body = "from importlib import import_module as load\nshow(load('01-net').SIZE, load('a/b'))"
    assert project(body, {"01-net.py": "SIZE = 3", "a/b.py": ""}).shown == ["3 <opaque a/b>"]


def test_a_cycle_is_not_an_error_once_an_import_may_have_been_skipped(project):
    files = {
        "p.py": "import absent\nif absent.eager: import q\nfrom q import B\nA = 1",
        "q.py": "from p import A\nB = 2",
    }
    result = project("from p import B\nshow(B)", files)
    assert (result.shown, result.findings) == (["2"], [])


def test_a_registry_that_may_be_incomplete_does_not_give_an_error(project):
    registry = """
        import absent
        table = {}
        def register(name):
            if absent.is_valid(name):
                table[name] = 1
        def build(name):
            return table[name]
    """
    files = {
        "registry.py": registry,
        "p.py": "from registry import *\nregister('net')",
        "q.py": "def f(): {}[1]",
    }
    findings = project("import p, q\np.build('net')\nq.f()", files).findings
    assert [finding.code.name for finding in findings] == ["unsupported", "invalid-argument"]
    assert "absent.is_valid" in findings[0].fix


def test_a_module_is_compiled_once_for_each_text_and_starts_afresh_in_each_run(project, monkeypatch):
    def counted(start):
        files = {"counter.py": f"def add(seen={start}):\n  seen.append(0)\n  return len(seen)"}
        return project("from counter import add\nshow(add(), add())", files).shown

    assert counted("[]") == ["1 2"]
    with monkeypatch.context() as patch:
        patch.setattr("shapecli.lang.units.compiled.parse", None)
        assert counted("[]") == ["1 2"]
    assert counted("[0]") == ["2 3"]
