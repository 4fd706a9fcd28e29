"""Lightning under its older name."""

from _profiles.lightning import REPLACED as REPLACED
