"""Lightning: how `load_from_checkpoint` gets at its file. The rest of it is the real code."""

from contextlib import nullcontext

import torch


def _load(path_or_url, map_location=None, weights_only=None):
    """From the disk, not by way of fsspec."""
    return torch.load(path_or_url, map_location, weights_only=weights_only)


def _migrated(checkpoint, checkpoint_path=None):
    """Migrations rewrite only what a `Trainer` resumes from, but they need the version."""
    checkpoint["pytorch-lightning_version"]
    return checkpoint


REPLACED = {"_load": _load, "_pl_migrate_checkpoint": _migrated, "pl_legacy_patch": nullcontext}
