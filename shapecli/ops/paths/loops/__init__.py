"""Loops and lists whose length is a symbolic size."""
