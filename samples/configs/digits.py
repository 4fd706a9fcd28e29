"""A classifier that Hydra builds, and the weights that it starts from."""

from pathlib import Path

import hydra
from safetensors.torch import load_file
from torch import nn


class Classifier(nn.Module):
    def __init__(self, input_size, width, classes):
        super().__init__()
        self.hidden = nn.Linear(input_size, width)
        self.head = nn.Linear(width, classes)

    def forward(self, images):
        return self.head(self.hidden(images.flatten(1)).relu())


def build(*overrides):
    with hydra.initialize(config_path="conf", version_base=None):
        return hydra.utils.instantiate(hydra.compose("config", list(overrides)).model)


def trained(*overrides):
    model = build(*overrides)
    model.load_state_dict(load_file(Path(__file__).with_name("digits.safetensors")))
    return model
