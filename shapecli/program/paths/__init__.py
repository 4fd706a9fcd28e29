"""All paths of a program: running the others, judging those that fail, and reporting them together."""
