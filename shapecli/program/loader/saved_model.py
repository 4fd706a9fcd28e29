"""The call that a saved transformers model stands for: its class, on its usual inputs."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence

from shapecli import codes
from shapecli.findings import Failure
from shapecli.program.loader.call_text import CallText, is_name
from shapecli.program.loader.model_call import read_inputs

# Only a run can tell what the model takes, since a config leaves its defaults out.
_SURVEY = """import inspect, transformers
config = transformers.AutoConfig.from_pretrained({name})
chosen = (config.architectures or ["AutoModel"])[0]
chosen = chosen if isinstance(getattr(transformers, chosen, None), type) else "AutoModel"
cls = transformers.MODEL_MAPPING[type(config)] if chosen == "AutoModel" else getattr(transformers, chosen)
parameters = list(inspect.signature(cls.forward).parameters)[1:]
parts = [getattr(config, "encoder", None), getattr(config, "vision_config", None), config]
sizes = {{key: getattr(part, key) for part in parts for key in {keys} if getattr(part, key, None)}}"""
_KEYS = [
    "num_channels",
    "image_size",
    "num_frames",
    "num_mel_bins",
    "max_source_positions",
    "is_encoder_decoder",
]


def survey_of(name: str, folders: Sequence[str]) -> CallText:
    """`name` is a folder or a name in the local cache. The call's result is for `call_of`."""
    if os.path.isdir(name) and not os.path.isfile(os.path.join(name, "config.json")):
        message = f"{name} is a directory, and holds no config.json of a saved model"
        raise Failure(
            codes.INVALID_PROGRAM, message, fix=f"for the programs in it, run `shapecli check {name}`"
        )
    text = _SURVEY.format(name=_quoted(name), keys=_KEYS)
    folders = [".", *folders, *[name] * _is_elsewhere(name)]
    return CallText(folders, [text], "lambda: [chosen, parameters, cls.main_input_name, sizes]")


def call_of(name: str, survey: CallText, facts: object, inputs: Sequence[str]) -> CallText:
    """Raises `Failure`."""
    match facts:
        case [str(chosen), list(parameters), str(main) | [str(main), *_], dict(sizes)] if is_name(chosen):
            keywords, tensors = read_inputs(inputs)
        case _:
            raise Failure(codes.UNSUPPORTED, f"cannot tell which model {name} holds")
    if len(tensors) > len(parameters):
        raise Failure(codes.INVALID_PROGRAM, f"{chosen} takes at most {len(parameters)} inputs")
    given = {key or parameter: tensor for key, parameter, tensor in zip(keywords, parameters, tensors)}
    given = given or _usual_inputs(main, parameters, sizes)
    # A cache is no tensor, so a report cannot describe it.
    arguments = [f"{key}={key}" for key in given] + ["use_cache=False"] * ("use_cache" in parameters)
    imports, expression = [f"from transformers import {chosen}"], f"{chosen}.from_pretrained({_quoted(name)})"
    return CallText(survey.folders, imports, expression, frozenset({chosen}), given, arguments)


def _is_elsewhere(name: str) -> bool:
    return os.path.isdir(name) and os.path.relpath(os.path.realpath(name)).startswith(os.pardir)


def _quoted(name: str) -> str:
    if os.path.isdir(name):
        name = os.path.abspath(name) if os.path.relpath(name).startswith(os.pardir) else os.path.relpath(name)
    return json.dumps(name, ensure_ascii=False)


def _usual_inputs(main: str, parameters: Sequence[object], sizes: Mapping[str, object]) -> dict[str, str]:
    side = sizes.get("image_size")
    height, width = side if isinstance(side, (list, tuple)) and len(side) == 2 else (side or "h", side or "w")
    image = [*filter(None, [sizes.get("num_frames")]), sizes.get("num_channels", 3), height, width]
    image = [size if isinstance(size, int) or size in ("h", "w") else "n" for size in image]
    usual = {
        "input_ids": "i64[batch, seq]",
        "pixel_values": f"f32[batch, {', '.join(map(str, image))}]",
        "input_values": "f32[batch, samples]",
    }
    bins, positions = sizes.get("num_mel_bins"), sizes.get("max_source_positions")
    if isinstance(bins, int) and isinstance(positions, int):
        usual["input_features"] = f"f32[batch, {bins}, {2 * positions}]"
    if main not in usual:
        fix = f"give it: --input '{main}=f32[batch, ...]'"
        raise Failure(codes.INVALID_PROGRAM, f"shapecli knows no usual shape for `{main}`", fix=fix)
    inputs = {main: usual[main]}
    if main == "input_ids" and "attention_mask" in parameters:
        inputs["attention_mask"] = usual[main]
    if main == "input_ids" and "return_loss" in parameters and "pixel_values" in parameters:  # two towers
        inputs["pixel_values"] = usual["pixel_values"].replace("batch", "images")
    if sizes.get("is_encoder_decoder") and "decoder_input_ids" in parameters:
        inputs["decoder_input_ids"] = "i64[batch, target]"
    return inputs
