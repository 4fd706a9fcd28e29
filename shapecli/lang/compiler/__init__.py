"""Turns syntax trees into closures, each of which takes the running frame."""
