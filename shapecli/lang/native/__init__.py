"""The modules that interpreted code imports and that are written in real Python."""
