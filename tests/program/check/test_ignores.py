import pytest

from tests.support import write

PINS = "out = x.view(6)"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (PINS, ["narrowed"]),
        (f"{PINS}  # shapecli: ignore[narrowed]", []),
        (f"{PINS}  # fixed by the data # shapecli:ignore[ narrowed ] on purpose", []),
        ("out = x.view(\n    6)  # shapecli: ignore[narrowed]", []),
        (f"{PINS}  # shapecli: ignore[narrowed, contract]", ["unused-ignore"]),
        (f"{PINS}  # shapecli: ignore[narowed]", ["narrowed", "unused-ignore"]),
        (f"{PINS}  # shapecli: ignore", ["narrowed", "unused-ignore"]),
        (f"# shapecli: ignore[narrowed]\n  {PINS}", ["narrowed", "unused-ignore"]),
        ("out = x.sum(5)  # shapecli: ignore[invalid-argument]", []),
        ("out = x.sum(5)  # shapecli: ignore[invalid-arg]", ["invalid-argument", "unused-ignore"]),
        ("out = (  # shapecli: ignore[invalid-program]", ["invalid-program"]),
        ("y = x.sum(5)\n  y.view(6)  # shapecli: ignore[narrowed]", ["invalid-argument"]),
        ("from model import loud; loud(x)", ["invalid-argument"]),
        ("from model import loud; loud(x)  # shapecli: ignore[invalid-argument]", []),
        ("from model import quiet; quiet(x)", []),
    ],
)
def test_ignores(project, check, body, expected):
    model = "def loud(x):\n  x.sum(5)\ndef quiet(x):\n  x.sum(5)  # shapecli: ignore[invalid-argument]\n"
    write(project / "model.py", model)
    write(project / "p.yaml", f"inputs:\n  x: f32[n]\nbody: |\n  {body}\n")
    assert check() == {"p.yaml": expected}
