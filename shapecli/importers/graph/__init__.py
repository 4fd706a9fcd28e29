"""A traced graph as data, and the sizes, functions and syntax that readers and the writer share."""
