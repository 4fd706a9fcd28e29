# What all reductions share: which dimensions go, and what is known of the result's values.
helpers: |
  def reduced_dims(self, dim):
      """None and an empty list both stand for all dimensions."""
      if isinstance(dim, int):
          return [wrap_dim(dim, self.ndim)]
      return wrap_dims(dim, self.ndim) if dim else list(range(self.ndim))

  def new_reduced(self, dims, keepdim, dtype=None):
      shape = [1 if d in dims else n for d, n in enumerate(self.shape) if keepdim or d not in dims]
      return new_like(self, shape, dtype)

  def values_and_indices(self, dim, keepdim):
      dims = reduced_dims(self, dim)
      require_elements(self, dims)
      return new_reduced(self, dims, keepdim), new_reduced(self, dims, keepdim, torch.int64)

  def require_elements(self, dims):
      for dim in dims:
          require(size_at(self, dim) > 0,
                  f"dimension {dim} of {self} is empty, so there is no element to choose",
                  raises=("IndexError" if len(dims) < self.ndim else "RuntimeError IndexError"))

  def accumulator_type(self, dtype):
      return dtype or (torch.int64 if self.dtype in BOOL + INTEGERS else self.dtype)

  def known_lines(self, dims):
      """For each element of a reduction's result, those of a small constant tensor that it is made from."""
      if not known_values(self):
          return None
      order = sorted(range(self.ndim), key=lambda dim: dim in dims)
      values = known_values(make_view(self, [self.shape[d] for d in order], [self.stride(d) for d in order]))
      length = math.prod(size_at(self, dim) for dim in dims)
      return [values[start:start + length] for start in range(0, len(values), length)]

  def with_folded(result, self, dims, fold):
      lines = known_lines(self, dims)
      return with_values(result, lines and [fold(line) for line in lines])

  def counts_exactly(self, dtype):
      """Whether Python's arithmetic on the known values of `self` is PyTorch's in `dtype`."""
      if self.dtype == torch.bool:
          return dtype.is_integer and all(
              value is True or value is False for value in known_values(self) or ()
          )
      return dtype.is_integer and self.dtype.is_integer
