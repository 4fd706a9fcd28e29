import pytest

from tests.support import codes, infer_text

# Its peak is 64 * b.
COPY = "out = x + 1"


def report_of(body, memory, fit="b", symbol="{hint: 4}", **options):
    text = f"symbols: {{b: {symbol}}}\ninputs:\n  x: f32[b, 8]\noutputs: []\nbody: {body}"
    return infer_text(text, cost=True, memory=memory, fit=fit, **options)


@pytest.mark.parametrize(
    ("body", "memory", "size", "words"),
    [
        (COPY, 6400, 100, "b = 101 is 64 B over"),
        (COPY, 6399, 99, "b = 100 is 1 B over"),
        (f"{COPY}; x.view(b // 4, 32)", 6399, 96, "b = 100 is 1 B over"),
        (f"{COPY}; assert b <= 50", 6400, 50, "the guards allow no more"),
        ("x.repeat(1, 100) if b < 10 else x + 1", 6400, 100, "b = 101"),
        ("x.repeat(1, 100) if b > 10 else x + 1", 6400, 10, "b = 11"),
    ],
)
def test_the_largest_size_that_meets_the_guards(body, memory, size, words):
    fit = report_of(body, memory).cost.fit
    assert (fit.size, fit.fits) == (size, True)
    assert fit.peak.bytes <= memory
    assert words in fit.message


def test_a_range_ends_the_search():
    fit = report_of(COPY, 10**9, symbol="{max: 32}").cost.fit
    assert (fit.size, fit.message.rpartition("; ")[2]) == (32, "its range allows no more")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("nn.Linear(8, 10000)(x)", "the parameters alone take 360 kB"),
        ("x.repeat(1, 10000)", "the activations"),
    ],
)
def test_what_alone_is_too_large(body, words):
    fit = report_of(body, 100_000).cost.fit
    assert (fit.size, fit.fits, fit.shown_at) == (None, False, 1)
    assert words in fit.message


def test_without_a_symbol_the_hints_are_judged():
    assert [report_of(COPY, memory, fit=None).cost.fit.fits for memory in (255, 256)] == [False, True]


def test_a_peak_that_the_data_decides():
    fit = report_of("torch.zeros(x.long().max().item())", 10**6, target="eager").cost.fit
    assert not fit.fits
    assert "torch._check" in fit.message


@pytest.mark.parametrize("options", [{"fit": "batch"}, {"sizes": {"b": 2}}])
def test_the_symbol_must_be_free(options):
    assert codes(report_of(COPY, 1000, **options)) == ["invalid-program"]
