import json

import jsonschema
import pytest
import yaml

from shapecli.ops.definitions.opfile import ENTRY_KEYS, FILE_KEYS
from shapecli.program.loader.program_file import PROGRAM_KEYS
from shapecli.program.loader.shapes import TENSOR_KEYS
from tests.support import ROOT, run_cli

HYDRA = ROOT / "samples/configs/conf"  # a model's own settings, which are in no format of shapecli's
FILES = [
    str(p.relative_to(ROOT))
    for top in ("samples", "opdefs")
    for p in sorted((ROOT / top).rglob("*.yaml"))
    if HYDRA not in p.parents
]


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(run_cli("schema").stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


@pytest.mark.parametrize("name", FILES)
def test_accepts_the_projects_files(validator, name):
    validator.validate(yaml.load((ROOT / name).read_text(), getattr(yaml, "CSafeLoader", yaml.SafeLoader)))


@pytest.mark.parametrize(
    "text",
    [
        "inputs: {}",
        "{body: a, inptus: {}}",
        "{body: a, inputs: {x: f32}}",
        "{body: a, inputs: {x: {dtype: f32, shape: [-1]}}}",
        "{body: a, symbols: {n: {max: many}}}",
        "{body: a, target: torch-1}",
        "ops: [{schema: a}]",
    ],
)
def test_rejects(validator, text):
    assert not validator.is_valid(yaml.safe_load(text))


def test_knows_the_keys_that_the_readers_know(validator):
    parts = validator.schema["definitions"]
    assert set(parts["program"]["properties"]) == set(PROGRAM_KEYS)
    assert set(parts["tensor"]["anyOf"][1]["properties"]) == set(TENSOR_KEYS)
    assert set(parts["opFile"]["properties"]) == set(FILE_KEYS)
    assert set(parts["op"]["properties"]) == set(ENTRY_KEYS)
