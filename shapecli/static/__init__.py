"""What the text of a project's Python files says, without interpreting them."""
