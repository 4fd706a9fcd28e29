"""Writes the files in `saved/`. It needs PyTorch and safetensors: `python tests/stored/make_saved.py`."""

import argparse
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import nn

FOLDER = Path(__file__).with_name("saved")

if __name__ == "__main__":
    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(2, 4), nn.BatchNorm1d(4), nn.Linear(4, 10))
    table = torch.zeros(3, 4, dtype=torch.bfloat16)
    training = {
        "model": model.state_dict(),
        "epoch": 3,
        "args": argparse.Namespace(width=4, name="run"),
        "kinds": [torch.Size([2, 3]), torch.float16, {1, 2}, (None, 1.5, True)],
        "table": table,
        "column": table.t()[1:],
        "weight": nn.Parameter(torch.zeros(2)),
        "codes": torch.zeros(5, dtype=torch.uint16),
        "layer": nn.Identity(),
    }
    torch.save(model.state_dict(), FOLDER / "state.pt")
    torch.save(model.state_dict(), FOLDER / "legacy.pt", _use_new_zipfile_serialization=False)
    torch.save(nn.DataParallel(model).state_dict(), FOLDER / "parallel.pt", pickle_protocol=4)
    torch.save(training, FOLDER / "training.pt")
    save_file(model.state_dict(), FOLDER / "state.safetensors", {"format": "pt"})
