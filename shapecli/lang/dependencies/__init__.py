"""Installed code, run on demand: a top-level statement runs only when something needs what it does."""
