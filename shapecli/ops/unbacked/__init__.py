"""Unbacked symbols: their fates, and the finding for one that leaks."""
