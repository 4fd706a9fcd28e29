"""OmegaConf and Hydra, against what the real packages gave."""

import json

import pytest

from shapecli.program import Options
from shapecli.program.loader.program_file import load_program_text
from shapecli.program.run import run_program
from shapecli.source import Source
from tests.opdefs.lib.config_cases import CASES, RECORD, write_project
from tests.support import run_body, shapes, write

pytestmark = pytest.mark.usefixtures("repository")
RUNNER = "body: |\n  from cases import CALLS, outcome\n"


def test_every_recorded_case(repository):
    write_project(repository)
    lines = "".join(f"  r{n} = outcome(CALLS[{n}])\n" for n in range(len(CASES)))
    text = f"{RUNNER}{lines}outputs: [{', '.join(f'r{n}' for n in range(len(CASES)))}]"
    analysis = run_program(load_program_text(Source("program.yaml", text)), Options())
    assert [finding.message for finding in analysis.findings] + analysis.gaps == []
    assert dict(zip(CASES, analysis.outputs.values())) == json.loads(RECORD.read_text())


def test_main_composes_the_config_beside_its_file(repository):
    write(repository / "app" / "conf" / "config.yaml", "net: {_target_: torch.nn.Linear, in_features: 2}")
    write(
        repository / "app" / "train.py",
        """
        import hydra
        made = []

        @hydra.main(config_path="conf", config_name="config", version_base=None)
        def main(cfg):
            made.append(hydra.utils.instantiate(cfg.net, out_features=5))
        """,
    )
    report = run_body("from app.train import made, main\nmain()\nout = made[0](x)", "out")
    assert shapes(report) == {"out": "f32[batch, 5]"}


@pytest.mark.parametrize("value", ["${oc.env:WIDTH}", "${now:%Y}", "${mine:1}"])
def test_what_only_a_real_run_knows_is_opaque_where_it_is_used(value):
    body = f"""
        from omegaconf import OmegaConf
        cfg = OmegaConf.to_container(OmegaConf.create(dict(a={value!r}, b='x/${{a}}', c=3)), resolve=True)
        out = x.new_empty(cfg[KEY])
    """
    report = run_body(body.replace("KEY", "'c'"), "out")
    assert (shapes(report), report.unchecked) == ({"out": "f32[3]"}, ())
    assert [found.code for found in run_body(body.replace("KEY", "'a'"), "out").diagnostics] == [
        "unsupported"
    ]
