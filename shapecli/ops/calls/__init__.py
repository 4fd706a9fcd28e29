"""One call of an op: interceptors, the memo, running the rule, and the record."""
