# The known values of what indices and masks pick out, such as the place of a marker among known ids.
uses:
  pointwise/operands: [broadcast_values, is_worth_computing]

helpers: |
  def places_in(shape):
      """The coordinates of all elements, in row-major order."""
      places = [[]]
      for size in shape:
          places = [[*place, position] for place in places for position in range(size)]
      return places

  def true_positions(mask):
      """The coordinates of the elements that are not zero, or None where that is not known."""
      values = known_values(mask)
      if not values or not all(map(is_constant, values)):
          return None
      return [place for place, value in zip(places_in(mask.shape), values) if value]

  def with_picked(result, self, kept, indices):
      """`kept` maps dimensions of `self` to those of `result`, and `indices` the others to their indices."""
      count = result.numel()
      values = is_constant(count) and is_worth_computing(count, result.dtype) and known_values(self)
      if not values or not count:
          return result
      strides = [math.prod(self.shape[dim + 1:]) for dim in range(self.ndim)]
      steps = {there: strides[dim] for dim, there in kept.items()}
      found = [0]
      for dim, size in enumerate(result.shape):
          step = steps.get(dim, 0)
          found = [start + n * step for start in found for n in range(size)]
      for dim, index in indices.items():
          positions, size = broadcast_values(index, result.shape, index.dtype), self.shape[dim]
          if not positions or not all(map(is_constant, positions)):
              return result
          found = [start + at % size * strides[dim] for start, at in zip(found, positions)]
      return with_values(result, [values[at] for at in found])

  def with_indexed(result, self, before, after, indices):
      """The same for `index`, which keeps the dimensions `before` and `after` those that it indexes."""
      kept = dict(zip(before + after, [*range(len(before)), *range(result.ndim - len(after), result.ndim)]))
      indexed = [dim for dim in range(self.ndim) if dim not in kept]
      return with_picked(result, self, kept, dict(zip(indexed, indices)))
