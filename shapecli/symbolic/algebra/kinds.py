"""The values of `kind`, which says what a size or a condition is."""

# A size is a SUM of products of atoms, or one atom of any other kind.
# MOD exists only while a size is printed: the normal form writes `a % b` as `a - b * (a // b)`.
SUM, SYMBOL, DIV, MIN, MAX, FLOOR, CEIL, MOD = range(8)

# A condition compares a size with 0, or joins other conditions.
GE, EQ, NE, AND, OR = range(5)
