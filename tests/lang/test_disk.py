"""Reading the project's files from interpreted code, and the limits of that."""

import pytest

from shapecli import limits
from tests.support import codes, holds, infer_text, run_body, shapes, write

pytestmark = pytest.mark.usefixtures("repository")
LFS = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 12\n"
WIDTH = "import json\nout = x.new_empty(json.load(open({!r}))['width'])"


def test_files_and_paths(repository):
    write(repository / "conf" / "a.json", '{"width": 3}')
    (repository / "conf" / "names.txt").write_bytes(b"cat\r\ndog\r\nbird")
    holds("""
        import glob, json, os
        from pathlib import Path
        folder = Path("conf")
        with open(os.path.join(folder, "a.json")) as file:
            assert json.load(file) == {"width": 3}
        assert json.loads((folder / "a.json").read_bytes(), object_hook=len) == 1
        assert [line for line in open(folder / "names.txt")] == ["cat\\n", "dog\\n", "bird"]
        assert folder.is_dir() and os.path.isfile("conf/a.json")
        assert sorted(os.listdir(folder)) == ["a.json", "names.txt"]
        assert [p.name for p in sorted(folder.iterdir())] == ["a.json", "names.txt"]
        assert glob.glob("c*/*.json") == ["conf/a.json"] == [str(p) for p in Path().rglob("[a-c].js?n")]
        path = (folder / "a.tar.gz").resolve()
        assert path.is_absolute() and path.parents[0].name == "conf" and isinstance(path, os.PathLike)
        assert (path.stem, path.suffixes, path.with_suffix(".x").stem) == ("a.tar", [".tar", ".gz"], "a.tar")
    """)


def test_a_file_is_read_on_from_where_a_loop_left_it(repository):
    (repository / "names.txt").write_bytes(b"name\r\ncat\r\ndog")
    holds("""
        file = open("names.txt")
        for header in file:
            break
        assert (file.readline(2), list(file), list(file)) == ("ca", ["t\\n", "dog"], [])
        assert open("names.txt", newline="").readline() == "name\\r\\n"
    """)


def test_a_vocabulary_is_within_the_budget(repository):
    write(repository / "words.txt", "a_long_word\n" * 15_000)
    holds("assert len(list(open('words.txt'))) == 15_000")


def test_a_pattern_that_matches_nothing_is_listed():
    report = run_body("import glob\nfor name in glob.glob('data/*.pt'):\n    x.view(7, 7)")
    assert report.ok
    assert [entry.message.partition(",")[0] for entry in report.unchecked] == ["nothing matches `data/*.pt`"]


def test_a_missing_file_is_missing_and_that_is_listed():
    report = run_body("""
        import os
        assert not os.path.exists("best.pt")
        try:
            open("other.json")
        except FileNotFoundError:
            missed = True
        assert missed
    """)
    assert report.ok
    assert [entry.message.partition(" is not there")[0] for entry in report.unchecked] == [
        "`best.pt`",
        "`other.json`",
    ]


def test_a_path_from_the_modules_own_file(repository):
    write(repository / "pkg" / "sizes.toml", "[model]\nwidth = 1_024\nmade = 2024-01-01\n")
    write(
        repository / "pkg" / "sizes.py",
        """
        import tomllib
        from pathlib import Path
        WIDTH = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())["model"]["width"]
        """,
    )
    assert shapes(run_body("from pkg.sizes import WIDTH\nout = x.new_empty(WIDTH)", "out")) == {
        "out": "f32[1024]"
    }


@pytest.mark.parametrize("name", ["../secret.json", "link.json", ".git/secret.json", "{outside}/secret.json"])
def test_a_file_outside_is_opaque_and_never_quoted(repository, name):
    for folder in (repository.parent, repository / ".git"):
        write(folder / "secret.json", '{"width": hunter2}')
    (repository / "link.json").symlink_to(repository.parent / "secret.json")
    report = run_body(WIDTH.format(name.format(outside=repository.parent)), "out")
    assert codes(report) == ["unsupported"]
    assert "is outside the folders that shapecli reads" in str(report.diagnostics[0])
    assert "hunter2" not in repr(report)


def test_going_up_from_a_link(repository):
    write(repository / "a.json", '{"width": 3}')
    write(repository / "common" / "a.json", '{"width": 4}')
    (repository / "common" / "conf").mkdir()
    (repository / "conf").symlink_to("common/conf")
    assert shapes(run_body(WIDTH.format("conf/../a.json"), "out")) == {"out": "f32[4]"}
    assert shapes(run_body(WIDTH.format("conf/../../common/../a.json"), "out")) == {"out": "f32[3]"}


def test_a_name_with_two_meanings(repository):
    program = (
        "path: [src]\nbody: |\n  import json\n  out = torch.empty(json.load(open({!r})))\noutputs: [out]"
    )
    write(repository / "a.json", "3")
    write(repository / "src" / "a.json", "4")
    report = infer_text(program.format("a.json"))
    assert shapes(report) == {"out": "f32[4]"}
    assert [entry.message for entry in report.unchecked] == [
        "`a.json` is taken to be src/a.json, and not a.json"
    ]
    (repository / "data").symlink_to(repository.parent)
    assert "is outside the folders" in infer_text(program.format("data/a.json")).diagnostics[0].message


@pytest.mark.parametrize(
    ("content", "code", "cause"),
    [
        (None, "unsupported", "`a.json`, which is not there"),
        (LFS.encode(), "unsupported", "is a Git LFS pointer"),
        (b" " * 2000, "unsupported", "is larger than"),
        (b"1" * 1025, "unsupported", "an integer that is too large"),
        (b'{"width": 3', "invalid-argument", "a.json is not valid JSON: it is cut off (line 1)"),
        (b'{\n"width": 3,\n}', "invalid-argument", "no comma after the last entry (line 3)"),
        (b'{// wide\n"width": 3}', "invalid-argument", "JSON has no comments"),
        (b'\xef\xbb\xbf{"width": 3}', "invalid-argument", "starts with a byte order mark"),
        ('{"width": 3}'.encode("utf-16"), "invalid-argument", "it is saved as UTF-16"),
    ],
)
def test_the_cause_is_named(repository, monkeypatch, content, code, cause):
    monkeypatch.setattr(limits, "FILE_BYTES", 1500)
    if content is not None:
        (repository / "a.json").write_bytes(content)
    (found,) = run_body(WIDTH.format("a.json"), "out").diagnostics
    assert found.code == code
    assert cause in found.message


def test_a_write_does_nothing_and_hides_what_was_there(repository):
    write(repository / "a.json", '{"width": 3}')
    write(
        repository / "saving.py",
        """
        import json, pathlib
        with open("a.json", "w") as file:
            json.dump({"width": 4}, file)
        pathlib.Path("b.txt").write_text("new")
        """,
    )
    (found,) = run_body("import saving\n" + WIDTH.format("a.json"), "out").diagnostics
    assert "which the program writes itself" in found.message
    assert (repository / "a.json").read_text() == '{"width": 3}'
    assert not (repository / "b.txt").exists()


@pytest.mark.parametrize(
    ("call", "hidden"),
    [
        ("os.rename('a.json', 'old/a.json')", ["a.json", "old/a.json"]),
        ("os.replace(dst=Path('a.json'), src='b.json')", ["a.json", "b.json"]),
        ("os.remove('a.json')", ["a.json"]),
        ("os.symlink('a.json', 'b.json')", ["b.json"]),
        ("shutil.copy('a.json', 'b.json')", ["b.json"]),
        ("shutil.copy('a.json', Path('old'))", ["old/a.json"]),
        ("shutil.move('b.json', 'old')", ["b.json", "old/b.json"]),
        ("shutil.rmtree('old', True)", ["old/a.json", "old/b.json"]),
        ("Path('a.json').rename('b.json')", ["a.json", "b.json"]),
        ("Path('a.json').unlink()", ["a.json"]),
        ("shutil.copy(os.environ['SOURCE'], 'b.json')", ["b.json"]),
    ],
)
def test_moving_and_removing_count_as_writes(repository, call, hidden):
    names = ["a.json", "b.json", "old/a.json", "old/b.json"]
    for name in names:
        write(repository / name, "3")
    write(repository / "saving.py", f"import os, shutil\nfrom pathlib import Path\n{call}")
    reads = [f"x.new_empty(int(open({name!r}).read())).numel() or 1" for name in names]
    found = run_body("\n".join(["import saving", *reads])).diagnostics
    assert [
        name for name in names if any(f"`{name}`, which the program" in d.message for d in found)
    ] == hidden
    assert len(found) == len(hidden) and all((repository / name).exists() for name in names)


@pytest.mark.parametrize("call", ["open('a.txt', 'w')", "open('a.txt', mode='r+')"])
def test_a_body_may_not_open_a_file_for_writing(repository, call):
    assert [found.code for found in run_body(f"{call}\nout = 1", "out").diagnostics] == ["unsupported"]
    assert not (repository / "a.txt").exists()


def test_saving_to_a_place_that_is_not_known_lists_nothing(repository):
    write(
        repository / "saving.py",
        """
        import os, pathlib, torch, yaml
        folder = os.environ["RUNS"]
        torch.save({}, os.path.join(folder, "a.pt"))
        with open(pathlib.Path(folder) / "a.yaml", "w") as file:
            yaml.dump({"a": 1}, file)
            torch.save({}, file)
        SETTINGS = yaml.safe_load(open(folder))
        """,
    )
    holds("import saving")


def test_yaml_means_what_it_does_to_pyyaml(repository):
    text = "\ufeff#\r\nb: &b {w: 0x10, lr: 1e-3}\r\nm:\r\n  <<: *b\r\n  on: no\r\nt: !!python/tuple [1]\r\n"
    (repository / "a.yaml").write_bytes(text.encode())
    holds("""
        import re, yaml
        base = {"w": 16, "lr": "1e-3"}
        assert yaml.full_load(open("a.yaml")) == {"b": base, "m": {**base, True: False}, "t": (1,)}
        try:
            yaml.safe_load(open("a.yaml", "rb"))
        except yaml.YAMLError as error:
            refusal = str(error)
        assert "python/tuple" in refusal and "line 6" in refusal
        class Loader(yaml.SafeLoader):
            pass
        Loader.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"\\d+e-\\d+$"), list("123"))
        assert (yaml.load("1e-3", Loader), yaml.safe_load("1e-3")) == (0.001, "1e-3")
    """)


def test_a_loader_whose_tables_were_changed_is_not_guessed_at():
    body = """
        import yaml
        class Loader(yaml.SafeLoader):
            yaml_implicit_resolvers = {}
        out = x.new_empty(yaml.load("3", Loader))
    """
    assert codes(run_body(body, "out")) == ["unsupported"]


def test_a_tag_that_would_run_code_is_opaque(repository):
    write(repository / "a.yaml", "width: !!python/object/apply:os.system ['touch ran']")
    body = "import yaml\nout = x.new_empty(yaml.unsafe_load(open('a.yaml'))['width'])"
    assert codes(run_body(body, "out")) == ["unsupported"]
    assert not (repository / "ran").exists()


def test_argparse_gives_its_defaults():
    holds("""
        import argparse
        parser = argparse.ArgumentParser(formatter_class=argparse.ArgumentDefaultsHelpFormatter)
        parser.add_argument("--hidden-size", "-w", type=int, default="64", help="the width")
        group = parser.add_argument_group("model")
        group.add_argument("--sizes", nargs="+", type=int, default=[1, 2])
        group.add_argument("--bias", action=argparse.BooleanOptionalAction, default=True)
        parser.set_defaults(depth=2)
        args = parser.parse_args()
        assert vars(args) == {"hidden_size": 64, "sizes": [1, 2], "bias": True, "depth": 2}
        assert isinstance(args, argparse.Namespace)
        args = parser.parse_args(["--hid=8", "--no-bias", "--sizes", "3", "4"])
        assert (args.hidden_size, args.sizes, args.bias) == (8, [3, 4], False)
    """)


def test_a_required_option_is_opaque_until_a_stub_gives_it():
    body = """
        import argparse
        parser = argparse.ArgumentParser()
        parser.add_argument("--width", type=int, required=True)
        out = x.new_empty(parser.parse_args().width)
    """
    (found,) = run_body(body, "out").diagnostics
    assert (found.code, "sys.argv" in found.fix) == ("unsupported", True)
    assert shapes(run_body(body, "out", stubs={"sys.argv": "['a.py', '--width', '5']"})) == {"out": "f32[5]"}


@pytest.mark.parametrize(
    "line",
    [
        "assert os.path.isdir('data'), 'get the data first'",
        "p = argparse.ArgumentParser(); p.add_argument('--out'); LOG = p.parse_args().out + '/log'",
    ],
)
def test_missing_data_or_options_fail_no_program_that_does_without_them(repository, line):
    write(repository / "net.py", f"import argparse, os\n{line}\nWIDTH = 3\n")
    report = run_body("from net import WIDTH\nout = x.new_empty(WIDTH)", "out")
    assert shapes(report) == {"out": "f32[3]"}
    assert "unread-file" in [entry.reason for entry in report.unchecked]


@pytest.mark.parametrize("stub", ["yaml.safe_load", "json.load"])
def test_a_stub_comes_before_the_file(repository, stub):
    write(repository / "a.json", '{"width": 3}')
    body = f"import json, yaml\nout = x.new_empty({stub}(open('a.json'))['width'])"
    assert shapes(run_body(body, "out", stubs={stub: "lambda file: {'width': 7}"})) == {"out": "f32[7]"}


def test_the_projects_own_module_keeps_its_name(repository):
    write(repository / "yaml.py", "WIDTH = 3")
    holds("import yaml\nassert yaml.WIDTH == 3")
