"""Checking many programs: finding them, remembering results, and updating contracts."""
