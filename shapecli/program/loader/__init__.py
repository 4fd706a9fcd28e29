"""From a program file, the project's settings or a model's call to a validated `Program`."""
