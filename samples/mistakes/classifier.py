"""A classifier whose head was sized for 28 x 28 images."""

from torch import nn


class Classifier(nn.Module):
    def __init__(self):
        super().__init__()
        self.features = nn.Sequential(nn.Conv2d(3, 16, 5), nn.ReLU(), nn.MaxPool2d(2))
        self.head = nn.Linear(16 * 12 * 12, 10)

    def forward(self, images):
        maps = self.features(images)
        return self.head(maps.flatten(1))
