"""The formats in which projects keep configuration and weights, read as plain data."""
