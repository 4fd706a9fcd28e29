"""The language server. Only this folder needs pygls, and its worker process does not import that."""
