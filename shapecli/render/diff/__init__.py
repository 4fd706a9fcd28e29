"""The comparisons of `diff-envs` as text, Markdown and JSON."""
