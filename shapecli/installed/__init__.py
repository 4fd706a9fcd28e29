"""Installed packages as files: where they are, and what each file holds. Nothing here interprets them."""
