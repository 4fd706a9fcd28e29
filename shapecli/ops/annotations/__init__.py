"""jaxtyping annotations as contracts. Only a run that meets one imports this."""
