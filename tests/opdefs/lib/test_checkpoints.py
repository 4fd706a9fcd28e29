"""`torch.load`, safetensors and `load_state_dict`, on files that PyTorch wrote."""

import os
import pickle
import shutil
import zipfile

import pytest

from tests.support import ROOT, codes, holds, run_body, shapes

MODEL = "model = nn.Sequential(nn.Linear(2, 4), nn.BatchNorm1d(4), nn.Linear(4, {}))\n"
LOADERS = [
    "torch.load('state.pt')",
    "torch.load(open('legacy.pt', 'rb'), map_location=lambda storage, place: storage)",
    "torch.load('training.pt', weights_only=False)['model']",
    "__import__('safetensors.torch').torch.load_file('state.safetensors')",
]


@pytest.fixture(autouse=True)
def saved(repository):
    shutil.copytree(ROOT / "tests" / "stored" / "saved", repository, dirs_exist_ok=True)


@pytest.mark.parametrize("state", LOADERS)
def test_a_head_of_another_size(state):
    holds(MODEL.format(10) + f"assert model.load_state_dict({state}) == ([], [])")
    (found,) = run_body(MODEL.format(3) + f"model.load_state_dict({state}, strict=False)").diagnostics
    assert (found.code, found.message) == (
        "shape-mismatch",
        "`2.weight` is [3, 4], but the state has [10, 4]",
    )
    assert found.notes == ("`2.bias` is [3], but the state has [10]",)
    assert "build `2` with the saved sizes" in found.fix


def test_all_that_a_training_run_saves():
    holds("""
        saved = torch.load("training.pt", "cuda:0", weights_only=False)
        assert (saved["epoch"], saved["args"].width, saved["codes"].dtype) == (3, 4, torch.uint16)
        assert saved["kinds"] == [torch.Size([2, 3]), torch.float16, {1, 2}, (None, 1.5, True)]
        column = saved["column"]
        assert (column.shape, column.stride(), column.storage_offset()) == ((3, 3), (1, 4), 1)
        assert column.dtype == torch.bfloat16 and column.is_cuda
        assert isinstance(saved["weight"], nn.Parameter) and saved["weight"].requires_grad
        saved["model"].move_to_end("0.weight")
    """)


def test_weights_only_is_listed_for_an_object_that_it_may_refuse():
    (entry,) = run_body("torch.load('training.pt')").unchecked
    assert "`argparse.Namespace` in training.pt is taken to be a safe global" in entry.message


@pytest.mark.parametrize(
    ("call", "message", "fix"),
    [
        (
            "model.load_state_dict(torch.load('parallel.pt'))",
            "has the prefix `module.`",
            "removeprefix('module.')",
        ),
        (
            "nn.DataParallel(model).load_state_dict(torch.load('state.pt'))",
            "lacks the prefix",
            "'module.' + key",
        ),
        (
            "nn.ModuleDict({'net': model}).load_state_dict(torch.load('parallel.pt'))",
            "has `module.` where the module has `net.`",
            "key.replace('module.', 'net.', 1)",
        ),
        ("model.load_state_dict(torch.load('training.pt'))", "under the key `model`", "state['model']"),
        (
            "model[:2].load_state_dict(torch.load('state.pt'))",
            "has 2 keys that the module lacks",
            "strict=False",
        ),
    ],
)
def test_wrong_keys_are_one_finding_with_its_fix(call, message, fix):
    (found,) = run_body(MODEL.format(10) + call).diagnostics
    assert (found.code, found.severity) == ("invalid-argument", "error")
    assert message in found.message
    assert fix in found.fix


def test_loading_nothing_is_a_warning_without_strict():
    body = "assert len(model.load_state_dict(torch.load('parallel.pt'), False).unexpected_keys) == 9"
    (found,) = run_body(MODEL.format(10) + body).diagnostics
    assert (found.severity, found.message[:18]) == ("warning", "nothing is loaded:")


def test_the_error_can_be_caught_and_a_compiled_module_has_its_prefix():
    holds(
        MODEL.format(10)
        + "state = {'_orig_mod.' + key: value for key, value in torch.load('state.pt').items()}\n"
        "try:\n    model.load_state_dict(state)\nexcept RuntimeError:\n    refused = True\nassert refused\n"
        "torch.compile(model).load_state_dict(state)"
    )


def test_keys_of_a_layer_that_cannot_be_read_are_taken_to_fit(repository):
    (repository / "net.py").write_text("import vendor\ndef add(model):\n    model.module = vendor.Net()\n")
    report = run_body("import net\nm = nn.Module()\nnet.add(m)\nm.load_state_dict(torch.load('parallel.pt'))")
    assert report.ok
    assert "state-keys" in [entry.reason for entry in report.unchecked]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "is not there"), (f"version https://git-lfs.x\noid sha256:{'a' * 64}\n", "is a Git LFS pointer")],
)
def test_a_checkpoint_that_is_not_there_is_taken_to_fit(repository, content, cause):
    if content:
        (repository / "best.pt").write_text(content)
    report = run_body(MODEL.format(3) + "model.load_state_dict(torch.load('best.pt'))\nout = model(x)", "out")
    assert shapes(report) == {"out": "f32[batch, 3]"}
    (entry,) = report.unchecked
    assert (entry.reason, cause in entry.message) == ("unread-file", True)


def test_what_the_program_saves_replaces_what_was_there():
    body = "torch.save(model.state_dict(), 'state.pt')\nmodel.load_state_dict(torch.load('state.pt'))"
    assert codes(run_body(MODEL.format(3) + body)) == []


@pytest.mark.parametrize("name", ["state.pt", "legacy.pt", "state.safetensors"])
@pytest.mark.parametrize("kept", [100, -8])
def test_a_cut_off_file(repository, name, kept):
    (repository / name).write_bytes((repository / name).read_bytes()[:kept])
    (found,) = run_body(f"torch.load({name!r})").diagnostics
    assert (found.code, name in found.message, "it is cut off" in found.message) == (
        "invalid-argument",
        True,
        True,
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"<!DOCTYPE html>", "a web page"),
        (b"\x89HDF\r\n", "HDF5"),
        (pickle.dumps({}), "plain pickle"),
    ],
)
def test_a_foreign_file(repository, content, cause):
    (repository / "a.pt").write_bytes(content)
    assert cause in run_body("torch.load('a.pt')").diagnostics[0].message


def test_a_pickle_that_calls_a_function_runs_nothing(repository):
    class Command:
        def __reduce__(self):
            return os.system, (f"touch {repository / 'ran'}",)

    with zipfile.ZipFile(repository / "a.pt", "w") as archive:
        archive.writestr("a/data.pkl", pickle.dumps({"width": Command(), "depth": 2}, 2))
    holds("assert torch.load('a.pt', weights_only=False)['depth'] == 2")
    (found,) = run_body("out = x.new_empty(torch.load('a.pt')['width'])", "out").diagnostics
    assert (found.code, "system` there" in found.message) == ("unsupported", True)
    assert not (repository / "ran").exists()


def test_safetensors_piece_by_piece():
    holds("""
        from safetensors import safe_open
        from safetensors.torch import load_model
        with safe_open("state.safetensors", framework="pt") as file:
            assert file.keys()[0] == "0.bias" and file.metadata() == {"format": "pt"}
            assert file.get_slice("2.weight").get_shape() == [10, 4]
            assert file.get_slice("2.weight")[:3].shape == (3, 4)
            assert file.get_tensor("1.num_batches_tracked").dtype == torch.int64
        assert load_model(nn.Sequential(nn.Linear(2, 4)), "state.safetensors", strict=False)[0] == set()
    """)
