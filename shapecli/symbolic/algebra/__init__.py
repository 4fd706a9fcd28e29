"""The normal forms of sizes: sums and products, floor division, `min` and `max`."""
