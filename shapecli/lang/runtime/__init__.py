"""What values do: calls, attributes, operators, iteration, text and classes."""
