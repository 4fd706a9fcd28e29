"""The normal forms of sizes: sums and products, floor division, `min` and `max`.

`SymInt`'s operators call these modules, so they name that class in annotations only. To them, a size that is
not an `int` is a `SymInt`.
"""
