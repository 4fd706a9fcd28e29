import pytest

from shapecli.cost.units import parse_bytes, show_bytes, show_figure


@pytest.mark.parametrize(
    ("text", "count"), [("24GB", 24 * 10**9), ("1.5 GiB", 3 * 2**29), ("512mb", 512 * 10**6), ("100", 100)]
)
def test_amounts_of_memory(text, count):
    assert parse_bytes(text) == count


@pytest.mark.parametrize("text", ["", "GB", "24G", "-1GB", "1e9", "24 GB each"])
def test_what_is_no_amount(text):
    with pytest.raises(ValueError, match="such as 24GB"):
        parse_bytes(text)


def test_three_figures_never_round_up_to_a_thousand():
    assert [show_bytes(n) for n in (999, 999_499, 999_500, 1_234_567)] == [
        "999 B",
        "999 kB",
        "1 MB",
        "1.23 MB",
    ]


def test_units_follow_the_limit_and_the_figure():
    assert show_bytes(2**30, like=parse_bytes("80GiB")) == "1 GiB"
    assert show_bytes(2**30, like=parse_bytes("80GB")) == "1.07 GB"
    assert (show_figure("flops", 2 * 10**12), show_figure("parameters", 7 * 10**9)) == ("2 TFLOPs", "7 B")
