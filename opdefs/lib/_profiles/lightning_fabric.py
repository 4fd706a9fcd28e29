"""The part of `pytorch_lightning` that opens files."""

from _profiles.lightning import REPLACED as REPLACED
