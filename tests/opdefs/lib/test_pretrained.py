"""`from_pretrained`, on packages that have only as much of the real ones as the profiles rely on."""

import json
import math

import pytest

from tests.installed.support import environment
from tests.support import codes, holds, run_body, run_cli, shapes, write

PACKAGES = """
    --- transformers/__init__.py
    import json
    from torch import nn

    def cached_file(*args, **kwargs):
        raise ConnectionError

    class PreTrainedConfig:
        dtype = None

        @classmethod
        def _dict_from_json_file(cls, path):
            return json.load(open(path))

        @classmethod
        def from_pretrained(cls, name, return_unused_kwargs=False, **kwargs):
            config, hub = cls(), {key: kwargs.pop(key) for key in ["revision"] if key in kwargs}
            vars(config).update(cls._dict_from_json_file(cached_file(name, "config.json", **hub)), **kwargs)
            return (config, {}) if return_unused_kwargs else config

    AutoConfig = PreTrainedConfig

    class PreTrainedModel(nn.Module):
        base_model_prefix, _keep_in_fp32_modules, main_input_name = "trunk", ["head"], "input_ids"

        def __init_subclass__(cls):
            cls.config_class = cls.__annotations__["config"]

        def can_generate(self):
            return False

    class Trunk(PreTrainedModel):
        config: AutoConfig

        def __init__(self, config):
            super().__init__()
            self.layers = nn.ModuleList(nn.LayerNorm(config.width, bias=False) for _ in range(config.depth))

    class Tagger(PreTrainedModel):
        config: AutoConfig

        def __init__(self, config):
            super().__init__()
            self.trunk, self.head = Trunk(config), nn.Embedding(9, config.labels)

        def forward(self, input_ids, attention_mask=None):
            return {"logits": self.head(input_ids)}
    --- diffusers/__init__.py
    from torch import nn

    class ConfigMixin:
        config_name = "config.json"

    class ModelMixin(nn.Module):
        pass

    class Denoiser(ModelMixin, ConfigMixin):
        @classmethod
        def from_config(cls, config, **changes):
            model = cls()
            model.head = nn.Embedding(9, (config | changes)["labels"])
            return model

        def register_to_config(self, **entries):
            pass
    --- timm/__init__.py
    from torch import nn

    def load_pretrained(model, pretrained_cfg):
        model.load_state_dict({"weight": pretrained_cfg["state_dict"]["head.weight"]})

    def create_model(name, labels):
        model = nn.Embedding(9, labels)
        load_pretrained(model, {"hf_hub_id": name})
        return model
"""
CONFIG = {"architectures": ["Tagger"], "width": 4, "depth": 2, "labels": 5}
TRUNK = {"trunk.layers.0.weight": [4], "trunk.layers.1.weight": [4]}
HEAD = {"head.weight": [9, 5]}
IMPORT = "from transformers import Tagger, Trunk\n"


def save_weights(path, sizes):
    header, end = {}, 0
    for name, shape in sizes.items():
        start, end = end, end + 4 * math.prod(shape)
        header[name] = {"dtype": "F32", "shape": shape, "data_offsets": [start, end]}
    text = json.dumps(header).encode()
    path.write_bytes(len(text).to_bytes(8, "little") + text + bytes(end))


@pytest.fixture(autouse=True)
def saved(repository):
    """In shards in the folder `saved`, and whole in the cache as `acme/tagger`."""
    environment(repository / ".venv", PACKAGES)
    cached = repository.parent / "hub" / "models--acme--tagger"
    write(cached / "refs" / "main", "c0ffee")
    for folder in (repository / "saved", cached / "snapshots" / "c0ffee"):
        write(folder / "config.json", json.dumps(CONFIG, indent=2))
    save_weights(folder / "model.safetensors", TRUNK | HEAD)
    shards = {"one.safetensors": TRUNK, "two.safetensors": HEAD}
    for name, sizes in shards.items():
        save_weights(repository / "saved" / name, sizes)
    index = {"weight_map": {key: name for name, sizes in shards.items() for key in sizes}}
    write(repository / "saved" / "model.safetensors.index.json", json.dumps(index))


@pytest.mark.parametrize("name", ["saved", "acme/tagger"])
def test_by_folder_and_by_name(name):
    holds(
        f"{IMPORT}model = Tagger.from_pretrained({name!r}, torch_dtype=torch.float16)\n"
        "assert not model.training and model.head.weight.shape == (9, 5)\n"
        "assert [p.dtype for p in model.parameters()] == [torch.float16, torch.float16, torch.float32]"
    )
    (found,) = run_body(
        f"{IMPORT}_, info = Trunk.from_pretrained({name!r}, output_loading_info=True)\n"
        "assert (info['missing_keys'], info['unexpected_keys']) == ([], ['head.weight'])"
    ).diagnostics
    assert (found.severity, found.message) == ("warning", "the checkpoint has 1 key that the module lacks")
    assert found.notes == ("not in the module: `head.weight`",)


@pytest.mark.parametrize(
    ("sizes", "message", "fix"),
    [
        (TRUNK, "the checkpoint lacks 1 key that the module has", None),
        (
            TRUNK | {"other_head.weight": [9, 5]},
            "the checkpoint lacks 1 key that the module has, and has 1 key that the module lacks",
            None,
        ),
        (
            {f"module.{key}": shape for key, shape in (TRUNK | HEAD).items()},
            "nothing is loaded: the checkpoint has the prefix `module.` in 3 keys, which the module lacks",
            "key.removeprefix('module.')",
        ),
        (
            {key.replace("trunk", "body"): shape for key, shape in (TRUNK | HEAD).items()},
            "the checkpoint has `body.` where the module has `trunk.`, in 2 keys",
            "key.replace('body.', 'trunk.', 1)",
        ),
    ],
)
def test_keys_that_differ_are_one_warning(repository, sizes, message, fix):
    save_weights(repository / "saved" / "model.safetensors", sizes)
    (found,) = run_body(f"{IMPORT}Tagger.from_pretrained('saved')").diagnostics
    assert (found.severity, found.message) == ("warning", message)
    assert fix in found.fix if fix else found.fix is None


@pytest.mark.parametrize("key", ["trunk.layers.0.position_ids", "trunk.mask", "mask"])
def test_a_buffer_that_only_old_checkpoints_have(repository, key):
    sizes = TRUNK | HEAD | {key: [2]}
    save_weights(repository / "saved" / "model.safetensors", sizes)
    assert codes(run_body(f"{IMPORT}Tagger.from_pretrained('saved')")) == ["invalid-argument"]
    holds("""
        from transformers import Tagger
        class Placed(Tagger):
            config: Tagger.config_class
            def __init__(self, config):
                super().__init__(config)
                self.register_buffer("position_ids", torch.arange(2), persistent=False)
                self.trunk.register_buffer("mask", torch.ones(2), persistent=False)
        Placed.config_class = Tagger.config_class
        Placed.from_pretrained("saved")
    """)


def test_a_changed_config_is_labelled(repository):
    write(repository / "saved" / "config.json", json.dumps(CONFIG | {"width": 6}, indent=2))
    (found,) = run_body(f"{IMPORT}Tagger.from_pretrained('saved')").diagnostics
    assert found.message == "`trunk.layers.0.weight` is [6], but the checkpoint has [4]"
    assert [(label.place.file, label.place.line) for label in found.labels] == [("saved/config.json", 5)]


def test_a_new_head_needs_ignore_mismatched_sizes():
    (found,) = run_body(f"{IMPORT}Tagger.from_pretrained('saved', labels=3)").diagnostics
    assert "ignore_mismatched_sizes=True" in found.fix
    holds(f"{IMPORT}Tagger.from_pretrained('saved', labels=3, ignore_mismatched_sizes=True)")


@pytest.mark.parametrize(("depth", "words"), [(1, "the checkpoint has more"), (3, "the model has more")])
def test_another_depth_is_a_warning(depth, words):
    (found,) = run_body(f"{IMPORT}Tagger.from_pretrained('saved', depth={depth})").diagnostics
    assert (found.severity, found.message.startswith(words)) == ("warning", True)


def test_without_weights_the_config_is_enough(repository):
    (repository / "saved" / "two.safetensors").unlink()
    report = run_body(f"{IMPORT}out = Tagger.from_pretrained('saved').head(x.long())", "out")
    assert shapes(report) == {"out": "f32[batch, 2, 5]"}
    assert "`saved/two.safetensors`, which is not there" in report.unchecked[0].message


def test_a_name_that_is_not_cached():
    (found,) = run_body(f"{IMPORT}Tagger.from_pretrained('acme/tagger', revision='v2')").diagnostics
    assert found.code == "unsupported"
    assert "`hf download acme/tagger config.json --revision v2`" in found.fix


def test_diffusers(repository):
    save_weights(repository / "saved" / "diffusion_pytorch_model.safetensors", HEAD)
    call = "import diffusers\ndiffusers.Denoiser.from_pretrained('.', subfolder='saved', labels={})"
    holds(call.format(5))
    assert codes(run_body(call.format(6))) == ["shape-mismatch"]


def test_timm():
    holds("import timm\ntimm.create_model('acme/tagger', 5)")
    assert codes(run_body("import timm\ntimm.create_model('acme/tagger', 6)")) == ["shape-mismatch"]
    (entry,) = run_body("import timm\ntimm.create_model('acme/other', 6)").unchecked
    assert (entry.reason, entry.place.file) == ("unread-file", "program.yaml")


@pytest.mark.parametrize("name", ["saved", "acme/tagger"])
def test_infer_chooses_the_class_and_its_inputs(name):
    result = run_cli("infer", name, "-o", "shapes.yaml")
    assert f'Tagger.from_pretrained("{name}")(input_ids=input_ids, attention_mask=' in result.output
    assert "out.logits  f32[batch, seq, 5]" in result.output
    assert run_cli("check", "shapes.yaml").exit_code == 0
    assert "f32[3, 5]" in run_cli("infer", name, "--input", "i64[3]").output


def test_infer_says_what_is_wrong_with_a_folder(repository):
    (repository / "saved" / "config.json").write_text('{\n"width": 4,\n}')
    assert "no comma after the last entry (line 3)" in run_cli("infer", "saved").output
    assert "holds no config.json" in run_cli("infer", ".").output


def test_infer_reads_a_folder_that_is_a_link(repository):
    (repository / "best").symlink_to((repository / "saved").rename(repository.parent / "elsewhere"))
    assert "out.logits  f32[batch, seq, 5]" in run_cli("infer", "best").output
