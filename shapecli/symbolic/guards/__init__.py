"""Guards for the user: their readable form, which are reported, and what they narrow or rule out."""
