"""What git knows of a project. It is only asked: the work tree and the index are never touched."""
