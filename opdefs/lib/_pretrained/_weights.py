"""The weights that are saved beside a config, held against the model that the config builds."""

import json
import os
import re
from contextlib import contextmanager

import _files
import _reporting
import torch
from _interpreter import is_opaque, type_of, unsupported
from torch.nn.modules import _misfits
from torch.serialization import Shapes, read

from _pretrained._hub import is_there


def stored_shapes(name, folder, stems, options):
    """The dtype and shape of each weight, from the first of the files, or of their indexes, that is there."""
    variant, is_safe = options.get("variant"), options.get("use_safetensors")
    endings = ["safetensors", "bin"] if is_safe is None else ["safetensors" if is_safe else "bin"]
    for ending in endings if folder else ():
        stem, tag = os.path.join(folder, stems[ending]), f".{variant}" if variant else ""
        if is_there(path := f"{stem}{tag}.{ending}"):
            return read(path, Shapes)
        if is_there(path := f"{stem}.{ending}.index{tag}.json"):
            return _of_shards(folder, json.loads(_files.read(path)))
    return _files.unread(str(name), "has no weights on this machine")


def _of_shards(folder, index):
    if is_opaque(index):
        return index
    found = {}
    for name in sorted(set(index["weight_map"].values())):
        shard = read(os.path.join(folder, name), Shapes)
        if is_opaque(shard):
            return shard
        found.update(shard)
    return found


def dtype_of(stored):
    """That of the first floating-point weight."""
    if is_opaque(stored):
        _reporting.take_to_fit(stored)
        return None
    kinds = [entry[0] for entry in stored.values() if type_of(entry) is tuple]
    return next((dtype for dtype in kinds if dtype.is_floating_point and dtype.itemsize > 1), None)


@contextmanager
def default_dtype(dtype):
    before = torch.get_default_dtype()
    torch.set_default_dtype(dtype or before)
    try:
        yield
    finally:
        torch.set_default_dtype(before)


def keep_in_float32(model, parts):
    for name, weight in model.named_parameters() if parts else ():
        if any(f".{part}." in f".{name}." for part in parts) and weight.is_floating_point():
            weight.data = weight.data.float()


def place(model, device_map):
    """With no GPU, the automatic maps leave a model on the CPU."""
    devices = set(device_map.values()) if isinstance(device_map, dict) else {device_map}
    if len(devices) > 1:
        unsupported("a `device_map` with several devices")
    if not devices <= {None, "auto", "balanced", "balanced_low_0", "sequential", "disk"}:
        model.to(torch.device(*devices))


def _without(keys, patterns):
    return [key for key in keys if not any(re.search(pattern, key) for pattern in patterns or ())]


def compare(model, own, stored, options, raises, excused=()):
    """Gives the loading info. `stored` has the model's names; those in `excused` are not compared."""
    misfits = {}
    for key, tensor in own.items():
        if key not in stored or key in excused or not torch.is_tensor(tensor):
            continue
        if type_of(stored[key]) is not tuple:
            _reporting.take_to_fit(_files.unread(key, "is saved as something other than a tensor"))
        elif tuple(tensor.shape) != stored[key][1]:
            misfits[key] = (tensor.shape, stored[key][1])
    if misfits and not options.get("ignore_mismatched_sizes"):
        fix = "pass `ignore_mismatched_sizes=True` to start `{}` afresh".format
        _misfits.refuse_sizes(misfits, len(own), "the checkpoint", [], fix, raises)
    loaded = {id(tensor) for key, tensor in own.items() if key in stored}  # a tied weight is saved once
    missing = [key for key, tensor in own.items() if id(tensor) not in loaded]
    missing = _without(missing, getattr(model, "_keys_to_ignore_on_load_missing", None))
    unexpected = [key for key in stored if key not in own]
    unexpected = _without(unexpected, getattr(model, "_keys_to_ignore_on_load_unexpected", None))
    if missing or unexpected:
        _warn(own, stored, missing, unexpected)
    mismatched = [(key, torch.Size(saved), built) for key, (built, saved) in misfits.items()]
    return {
        "missing_keys": missing,
        "unexpected_keys": unexpected,
        "mismatched_keys": mismatched,
        "error_msgs": [],
    }


def _warn(own, stored, missing, unexpected):
    """One finding for all the keys that the library would log."""
    nested = [key for key in unexpected if issubclass(type_of(stored[key]), dict)]
    shared = {_misfits.pattern_of(key) for key in own if key in stored}
    fewest = 2 if shared else 1  # one layer in place of another is a new head, and no renaming
    message, notes, fitting = _misfits.about_keys(missing, unexpected, nested, "the checkpoint", fewest)
    if missing and not shared:
        message = f"nothing is loaded: {message}"
    elif not fitting and any(_misfits.pattern_of(key) in shared for key in missing):
        message = "the model has more layers than the checkpoint"
    elif not fitting and any(_misfits.pattern_of(key) in shared for key in unexpected):
        message = "the checkpoint has more layers than the model"
    if missing and not fitting:
        notes.append("missing weights start with random values, and need training")
    fix = fitting and f"save the checkpoint's `state` again as `{fitting}`"
    _reporting.fail("invalid-argument", message, notes, fix, "warning")


def unknown_info(stored):
    _reporting.take_to_fit(stored)
    return stored
