"""One real model of each large library. The shapes are those that PyTorch gives.

`SHAPECLI_TEST_LIBRARIES` names a folder in which `.ci/libraries.txt` is installed.
"""

import os
import pickle
import textwrap
import zipfile
from pathlib import Path

import pytest

from shapecli import infer
from tests.support import codes, shapes, write

FOLDER = Path(os.environ.get("SHAPECLI_TEST_LIBRARIES", "nowhere")).resolve()
LLAMA = """
    from transformers import AutoModelForCausalLM, LlamaConfig
    config = LlamaConfig(
        hidden_size=32, intermediate_size=48, num_hidden_layers=1, num_attention_heads=4, vocab_size=50,
        eos_token_id=None,
    )
    net = AutoModelForCausalLM.from_config(config).eval()
    ids = torch.ones(2, s, dtype=torch.long)
"""


def report_of(folder, packages, *parts, **options):
    for package in packages.split():
        if not (FOLDER / package).is_dir():
            pytest.skip(f"{package} is not in SHAPECLI_TEST_LIBRARIES")
    body = textwrap.indent("".join(map(textwrap.dedent, parts)), "  ")
    head = f"path: ['{FOLDER}']\nsymbols: {{b: {{min: 2}}, s: {{min: 2, hint: 8}}}}\n"
    return infer(write(folder / "program.yaml", f"{head}body: |{body}outputs: [out]\n"), **options)


def test_transformers_with_a_cache_and_a_loss(tmp_path):
    body = """
        first = net(ids, labels=ids)
        cache = net(ids[:, :1], past_key_values=first.past_key_values).past_key_values
        out = cache.layers[0].keys * first.loss
    """
    report = report_of(tmp_path, "transformers", LLAMA, body)
    assert (shapes(report), list(report.unchecked)) == ({"out": "f32[2, 4, s + 1, 8]"}, [])


def test_a_setting_of_transformers_under_another_name(tmp_path):
    body = """
        from transformers import GPT2Config
        config = GPT2Config(n_embd=24, n_head=2)
        out = torch.empty(config.hidden_size, config.n_head)
    """
    assert shapes(report_of(tmp_path, "transformers", body)) == {"out": "f32[24, 2]"}


def test_generate_says_how_much_of_it_is_checked(tmp_path):
    report = report_of(tmp_path, "transformers", LLAMA, "out = net.generate(ids, max_new_tokens=30)\n")
    assert shapes(report) == {"out": "i64[2, s + 30]"}
    assert [gap.reason for gap in report.unchecked] == ["one-count"]


def test_the_cost_of_generate_has_the_whole_cache(tmp_path):
    report = report_of(
        tmp_path, "transformers", LLAMA, "out = net.generate(ids, max_new_tokens=b)\n", cost=True
    )
    assert any("`generate`" in gap.message for gap in report.unchecked if gap.reason == "cost")
    short, long = (eval(report.cost.peak_bytes, {"s": 8, "b": count}) for count in (1000, 2000))
    # Keys, values and the copy of one of them, for two rows of 32 floats.
    assert long - short == 1000 * 3 * 2 * 32 * 4


def test_peft(tmp_path):
    body = """
        from peft import LoraConfig, get_peft_model
        net = get_peft_model(net, LoraConfig(task_type="CAUSAL_LM", r=4, target_modules=["q_proj"]))
        assert net.get_nb_trainable_parameters()[0] == 2 * 4 * 32
        out = net(input_ids=ids).logits
    """
    assert shapes(report_of(tmp_path, "transformers peft", LLAMA, body)) == {"out": "f32[2, s, 50]"}


def test_timm(tmp_path):
    body = """
        import timm
        out = timm.create_model("resnet10t", features_only=True).eval()(torch.empty(b, 3, 64, 64))[-1]
    """
    assert shapes(report_of(tmp_path, "timm", body)) == {"out": "f32[b, 512, 2, 2]"}


def test_a_fault_within_torchvision_is_at_the_programs_line(tmp_path):
    body = """
        import torchvision
        out = torchvision.models.resnet18().eval()(torch.empty(b, 1, 64, 64))
    """
    report = report_of(tmp_path, "torchvision", body)
    assert codes(report) == ["shape-mismatch"]
    assert "program.yaml:5" in str(report.diagnostics[0])


def test_a_detector_of_torchvision(tmp_path):
    body = """
        from torchvision.models.detection import FasterRCNN
        from torchvision.models.detection.rpn import AnchorGenerator
        backbone = nn.Conv2d(3, 8, 8, 8)
        backbone.out_channels = 8
        anchors = AnchorGenerator(((16,),), ((1.0,),))
        net = FasterRCNN(backbone, 3, min_size=64, max_size=64, rpn_anchor_generator=anchors).eval()
        out = net([torch.empty(3, 64, 64)])[0]["boxes"]
    """
    found = shapes(report_of(tmp_path, "torchvision", body))["out"]
    assert found.startswith("f32[") and found.endswith(", 4]") and "u" in found


def test_diffusers_with_a_scheduler(tmp_path):
    body = """
        from diffusers import DDIMScheduler, UNet2DModel
        net = UNet2DModel(
            16, 3, 3, down_block_types=["DownBlock2D"], up_block_types=["UpBlock2D"], block_out_channels=[32]
        )
        scheduler, out = DDIMScheduler(), torch.empty(b, 3, 16, 16)
        scheduler.set_timesteps(2)
        for t in scheduler.timesteps:
            out = scheduler.step(net(out, t).sample, t, out).prev_sample
    """
    assert shapes(report_of(tmp_path, "diffusers", body)) == {"out": "f32[b, 3, 16, 16]"}


def test_lightning_with_a_metric(tmp_path):
    body = """
        import lightning, torchmetrics
        class Digits(lightning.LightningModule):
            def __init__(self, classes):
                super().__init__()
                self.save_hyperparameters()
                self.net = nn.Linear(8, self.hparams.classes)
                self.accuracy = torchmetrics.Accuracy("multiclass", num_classes=classes, average=None)
            def training_step(self, batch, index):
                found = self.accuracy(self.net(batch[0]), batch[1])
                self.log("accuracy", found.mean())
                return found
        out = Digits(5).training_step((torch.empty(b, 8), torch.zeros(b, dtype=torch.long)), 0)
    """
    assert shapes(report_of(tmp_path, "lightning torchmetrics", body)) == {"out": "f32[5]"}


def test_lightning_builds_a_module_from_its_checkpoint(tmp_path):
    saved = {"pytorch-lightning_version": "2.0.0", "hyper_parameters": {"classes": 7}, "state_dict": {}}
    with zipfile.ZipFile(tmp_path / "last.ckpt", "w") as archive:
        archive.writestr("last/data.pkl", pickle.dumps(saved, 2))
        archive.writestr("last/version", "3")
    (tmp_path / ".git").mkdir()
    body = """
        import lightning
        class Digits(lightning.LightningModule):
            def __init__(self, classes=10):
                super().__init__()
                self.net = nn.Linear(8, classes)
        out = Digits.load_from_checkpoint("last.ckpt", strict=False).net(torch.empty(b, 8))
    """
    report = report_of(tmp_path, "lightning", body)
    assert (shapes(report), list(report.unchecked)) == ({"out": "f32[b, 7]"}, [])
    (found,) = report_of(tmp_path, "lightning", body.replace(", strict=False", "")).diagnostics
    assert "the state lacks 2 keys" in found.message
