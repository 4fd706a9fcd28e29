"""What else stops a tracer than a branch on data and a step's own leak. Only a target imports this."""
