"""A size that came from a config is labelled at its line there."""

import pytest

from tests.support import infer_text, run_body, write

pytestmark = pytest.mark.usefixtures("repository")
CONFIG = "epochs: 6\nmodel:\n  heads: 3\n  width: 6  # was 2\n"


def labels_of(body):
    (found,) = run_body(body).diagnostics
    assert found.code == "shape-mismatch"
    return [(label.place.file, label.place.line, label.text) for label in found.labels]


@pytest.mark.parametrize(
    ("size", "label"),
    [
        ("c['width']", ("a.yaml", 4, "size 6 comes from here")),
        ("4 * c['heads']", ("a.yaml", 3, "size 12 is computed from here")),
        ("6", None),
    ],
)
def test_only_the_entry_that_matters(repository, size, label):
    write(repository / "a.yaml", CONFIG)
    labels = labels_of(f"import yaml\nc = yaml.safe_load(open('a.yaml'))['model']\nnn.Linear({size}, 5)(x)")
    assert [found for found in labels if found[0] == "a.yaml"] == ([label] if label else [])


def test_a_broken_contract(repository):
    write(repository / "a.yaml", CONFIG)
    (found,) = infer_text("""
        body: |
          import yaml
          out = torch.empty(yaml.safe_load(open("a.yaml"))["model"]["width"], 3)
        outputs: {out: "f32[5, 3]"}
    """).diagnostics
    assert found.code == "contract"
    assert [label.place.line for label in found.labels if label.place.file == "a.yaml"] == [4]


def test_a_default_of_argparse(repository):
    write(
        repository / "options.py",
        """
        import argparse
        parser = argparse.ArgumentParser()
        parser.add_argument("--epochs", default=7)
        parser.add_argument("--width", type=int,
                            default=7)
        """,
    )
    labels = labels_of("from options import parser\nnn.Linear(parser.parse_args().width, 5)(x)")
    assert labels[0] == ("options.py", 5, "size 7 comes from here")


def test_two_entries_with_one_value(repository):
    write(repository / "a.yaml", "width: 6\nbands: 6\n")
    call = "nn.Conv1d(4, c['width'], 1)(torch.empty(2, c['bands'], 9))"
    labels = labels_of(f"import yaml\nc = yaml.safe_load(open('a.yaml'))\n{call}")
    assert [line for file, line, _ in labels if file == "a.yaml"] == [2]
