"""What a run found: as plain data, as JSON, and the way there from live values."""
