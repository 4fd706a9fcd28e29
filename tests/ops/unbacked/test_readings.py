"""Questions about the same data, and a model that splices features in at each marker among its ids."""

import pytest

from tests.program.paths.support import by_path, eager, everywhere, reasons, run

IDS = 'ids: "i64[s]", images: "f32[1, 5, 8]"'
SPLICE = """
def spliced(ids):
    ids = ids[torch.ones_like(ids, dtype=torch.bool)]
    count = (ids == -200).sum()
    if count == 0:
        return torch.zeros(len(ids), 8)
    cuts = [-1] + torch.where(ids == -200)[0].tolist() + [ids.shape[0]]
    parts = []
    for n in range(count + 1):
        parts.append(torch.zeros(len(ids[cuts[n] + 1 : cuts[n + 1]]), 8))
        if n < count:
            parts.append(images[n])
    return torch.cat(parts)
"""


@pytest.mark.parametrize("top", ["", "target: eager"])
@pytest.mark.parametrize(("ids", "length"), [([1, -200, 5, 6], 8), ([-200], 5), ([1, 2], 2)])
def test_ids_that_are_written_out_give_the_exact_length(ids, length, top):
    report = run(f"{SPLICE}out = spliced(torch.tensor({ids}))", top, inputs=IDS)
    assert everywhere(report) == f"f32[{length}, 8]"


def test_unknown_ids_give_the_lengths_for_no_marker_and_for_one():
    report = eager(f"{SPLICE}out = spliced(ids)", inputs=IDS)
    length = report.symbols[report.outputs["out"].shape[0]]
    assert (length.kind, length.min, length.max) == ("unbacked", "s", "s + 4")
    assert reasons(report) == ["failing-data"]  # two markers, but one image


def test_a_condition_keeps_its_test_of_the_data_where_more_markers_fail():
    body = """
    out = [x]
    if b > 1:
        if (ids == 7).sum() > 0:
            out += [images[n] for n, _ in enumerate((ids == 7).nonzero().tolist())]
    kept = [x] * (2 if s > 9 else 3)
    len(kept)
    """
    paths = by_path(eager(body, inputs=IDS))
    (when,) = [when for when, shapes in paths.items() if "5, 8" in shapes]
    assert sorted(when.split(" and ")) == ["b >= 2", "u0 == 1"]


def test_none_and_one_are_paths_of_a_count():
    report = eager("out = (ids == 7).nonzero()[:, 0].tolist()", inputs=IDS)
    assert {len(path.outputs["out"].items) for path in report.on_each_path()} == {0, 1, 2}
    assert reasons(report) == ["one-count"]


def test_a_split_that_changes_no_shape_is_no_part_of_another_paths_condition():
    body = """
    out = [x]
    if b > 1:
        if (ids == 7).sum() == 1:
            out = [x, x]
    kept = [x] * (2 if s > 9 else 3)
    len(kept)
    """
    report = eager(body, inputs=IDS)
    assert len(by_path(report)) == 2
    assert not any("s " in when for when in by_path(report))


@pytest.mark.parametrize(
    "difference",
    [
        "(ids == 7).sum().item() - len((ids == 7).nonzero())",
        "len(ids[ids > 0]) - len(x[0][ids > 0])",
        "len(x[0, :, 0][flags[0].expand(s)]) - len(ids[flags[0].expand(s)])",
        "(ids[0] + 2).item() - ids[0].item() - 2",
        "len(ids[torch.ones(s, dtype=torch.bool)]) - s",
    ],
)
def test_the_same_data_gives_the_same_answer(difference):
    assert everywhere(eager(f"out = {difference}", inputs=IDS)) == "0"


@pytest.mark.parametrize(
    ("between", "second"),
    [
        ("pass", "ids == 8"),
        ("pass", "ids != 7"),
        ("pass", "ids[1:] == 7"),
        ("ids[0] = 7", "ids == 7"),
        ("mask = ids == 7\nmask[0] = True", "mask"),
        ("mask = ids == 7\nids.zero_()\nids += x[0, :, 0].long()", "ids == 7"),
        ("if flags[0]:\n    ids[0] = 7", "ids == 7"),
        ("mask = ids == 7 if flags[0] else ids == 8", "mask"),
        ("mask = ids == 8 if flags[0] else ids == 7", "mask"),
        ("for n in range(b - 1):\n    ids[0] = n", "ids == 7"),
    ],
)
def test_other_data_gives_another_answer(between, second):
    body = f"first = (ids == 7).sum().item()\n{between}\nout = ({second}).sum().item() - first"
    assert set(by_path(eager(body, inputs=IDS)).values()) != {"0"}


def test_a_tracer_has_a_symbol_for_each_question():
    report = run("out = (ids == 7).sum().item() - len((ids == 7).nonzero())", inputs=IDS)
    assert str(report.outputs["out"]) == "u0 - u1"
