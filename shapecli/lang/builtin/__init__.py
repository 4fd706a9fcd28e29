"""The builtin functions, and the methods of builtin types, that interpreted code may use."""
