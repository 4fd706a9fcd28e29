# For the code under `untraceable`.
helpers: |
  def same_sizes(a, b):
      """What comparing two shapes asks. Either may be given by its tensor, or be None."""
      a, b = [one.shape if is_tensor(one) else one or () for one in (a, b)]
      return [x == y for x, y in zip(a, b)] if len(a) == len(b) else []

  def more_than_one(count):
      """What comparing a product with 1 asks. The tracer sees that an even one differs, and no more."""
      return known(count % 2 == 0) or count > 1

  def matching_sizes(a, b):
      """What broadcasting or contracting two lists of sizes asks in a kernel that takes nothing on trust."""
      pairs = [(x, y) for x, y in zip(a[::-1], b[::-1]) if not known(x == 1) and not known(y == 1)]
      return [x == y for x, y in pairs]

  def is_tall(matrices, or_square=False):
      rows, columns = matrices.shape[-2:]
      return rows >= columns if or_square else rows > columns
