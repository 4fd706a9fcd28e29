import json

import pytest

from tests.support import ROOT, run_cli

GPT = ROOT / "samples/model/gpt.yaml"


@pytest.mark.parametrize(
    ("options", "words"),
    [(["--memory", "lots"], "such as 24GB"), (["--fit", "batch"], "--memory 24GB --fit batch")],
)
def test_mistaken_options(options, words):
    result = run_cli("infer", GPT, *options)
    assert result.exit_code == 2
    assert words in result.stderr


def test_memory_brings_the_cost_with_it():
    plain, limited = (
        json.loads(run_cli("infer", GPT, "--format", "json", *options).stdout)
        for options in ([], ["--memory", "1kB"])
    )
    assert "cost" not in plain
    assert limited.pop("cost")["fit"]["fits"] is False
    assert limited == plain
