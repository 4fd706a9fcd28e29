"""The compilers of expressions. Each gives a closure that returns the value."""
