"""Holding what an entry says of tracers, and what it leaves unsaid, against the real ones."""
