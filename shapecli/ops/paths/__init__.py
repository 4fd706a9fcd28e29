"""The paths of a run: who may choose, arms that are run in place and joined, and loops of any length."""
