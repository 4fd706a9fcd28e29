"""What ops there are: schemas, op files, the registry, and the choice of an overload."""
