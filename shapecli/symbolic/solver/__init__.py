"""What is known about the symbols, and the reasoning that simplifies and decides with it."""
