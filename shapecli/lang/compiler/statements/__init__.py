"""The compilers of statements. Each gives a closure that returns None, or the signal of a jump."""
