"""What values do: calls, attributes, operators, iteration, classes and modules."""
