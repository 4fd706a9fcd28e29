# Numerical derivatives and integrals.
uses:
  reductions/reducing: [new_reduced]

helpers: |
  def neighbours(self, dim):
      """All but the last element along a dimension, and all but the first."""
      return aten.slice(self, dim, 0, -1), aten.slice(self, dim, 1)

  def along_dim(vector, dim, rank):
      return vector.view([vector.shape[0] if d == dim else 1 for d in range(rank)])

  def trapezoid_areas(y, x, dx, dim):
      """Twice the area under each step of `y`."""
      require_dtype(y, NUMBERS + COMPLEX32, "y")
      left, right = neighbours(y, dim)
      if x is None:
          require_argument(not isinstance(dx, (bool, complex)), f"dx must be a real number, not {dx}")
          return left + right
      require_dtype(x, NUMBERS + COMPLEX32, "x")
      if x.ndim == 1:
          require(x.shape[0] == y.shape[dim],
                  f"x must have one entry for each of the {y.shape[dim]} samples in {y}, but is {x}")
          x = along_dim(x, dim, y.ndim)
      before, after = neighbours(x[(None,) * (y.ndim - x.ndim)], dim)
      return (left + right) * (after - before)

  def slopes_along(self, dim, spacing, edge_order):
      count = self.shape[dim]
      require(count > edge_order,
              f"a gradient of order {edge_order} needs {edge_order + 1} "
              f"samples along dimension {dim} of {self}")
      if edge_order == 1 or not is_tensor(spacing):
          require_dtype(self, NUMBERS)
      if is_tensor(spacing):
          require_rank(spacing, 1, "each tensor of coordinates")
          require_dtype(spacing, NUMBERS, "each tensor of coordinates")
          require(spacing.shape[0] == count,
                  f"{spacing} must hold one coordinate for each of the {count} samples along dimension {dim}")
          spacing = along_dim(new_like(spacing, [1]), dim, self.ndim)
      edge = self.narrow(dim, 0, 1) / spacing
      inner = self.narrow(dim, 0, count - 2) / spacing
      return torch.cat([edge, inner, edge], dim)

ops:
  - each: [{name: trapezoid, dx: Scalar dx=1}, {name: trapz, dx: float dx=1.0}]
    schema:
      - aten::$name.x(Tensor y, Tensor x, *, int dim=-1) -> Tensor
      - aten::$name.dx(Tensor y, *, $dx, int dim=-1) -> Tensor
    python: [torch.$name]
    saves: None if x is None else ...
    untraceable: asks(y.shape[dim] > 0, x is None or x.ndim > 1 or x.shape[0] == y.shape[dim])
    meta: |
      require_min_rank(y, 1, "y")
      dim = wrap_dim(dim, y.ndim)
      # With no samples, the result is zeros like `y`, whatever `x` is.
      is_alike = y.dtype in INEXACT and (x is None or (x.dtype == y.dtype and x.ndim == 1))
      if known(y.shape[dim] == 0) or (not is_alike and y.shape[dim] == 0):
          return new_reduced(y, [dim], False)
      return trapezoid_areas(y, x, dx, dim).sum(dim) / 2
    examples:
      - torch.$name(i64[a, b], dx=0.5) -> f32[a]
      - torch.$name(f32[a, b], f64[a], dim=0) -> f64[b]
      - torch.$name(f32[a, b], f32[1, b]) -> f32[a]
      - torch.$name(f32[a, 4], f32[3]) -> shape-mismatch
      - torch.$name(bool[a]) -> dtype-mismatch

  - schema:
      - aten::cumulative_trapezoid.x(Tensor y, Tensor x, *, int dim=-1) -> Tensor
      - aten::cumulative_trapezoid.dx(Tensor y, *, Scalar dx=1, int dim=-1) -> Tensor
    python: [torch.cumulative_trapezoid]
    saves: None if x is None else ...
    meta: |
      require_min_rank(y, 1, "y")
      dim = wrap_dim(dim, y.ndim)
      return trapezoid_areas(y, x, dx, dim).cumsum(dim) / 2
    examples:
      - torch.cumulative_trapezoid(i32[a, b]) -> f32[a, b - 1]
      - torch.cumulative_trapezoid(f32[a, b], f32[a, b], dim=0) -> f32[a - 1, b]
      - torch.cumulative_trapezoid(f32[a], dx=1j) -> invalid-argument

  - schema:
      - aten::gradient.scalarint(Tensor self, *, Scalar? spacing=None, int? dim=None,
          int edge_order=1) -> Tensor[]
      - aten::gradient.scalararray(Tensor self, *, Scalar spacing, int[] dim, int edge_order=1) -> Tensor[]
      - aten::gradient.array(Tensor self, *, int[] dim, int edge_order=1) -> Tensor[]
      - aten::gradient.scalarrayint(Tensor self,
          *, Scalar[] spacing, int? dim=None, int edge_order=1) -> Tensor[]
      - aten::gradient.scalarrayarray(Tensor self,
          *, Scalar[] spacing, int[] dim, int edge_order=1) -> Tensor[]
      - aten::gradient.tensorarrayint(Tensor self,
          *, Tensor[] spacing, int? dim=None, int edge_order=1) -> Tensor[]
      - aten::gradient.tensorarray(Tensor self, *, Tensor[] spacing, int[] dim, int edge_order=1) -> Tensor[]
    python: [torch.gradient]
    saves: ... if any(map(is_tensor, spacing if isinstance(spacing, list) else [])) else None
    untraceable: needs_plain(self.shape)
    meta: |
      require_choice(edge_order, (1, 2), "edge_order")
      dims = dims_or_all(dim, self.ndim)
      steps = spacing if isinstance(spacing, list) else [1 if spacing is None else spacing] * len(dims)
      require_argument(len(steps) == len(dims),
                       f"{len(dims)} dimensions need as many spacings, not {len(steps)}")
      require(self.dtype != torch.uint8,
              f"the differences of {self} could be negative, so it cannot be uint8", "dtype-mismatch")
      return [slopes_along(self, d, step, edge_order) for d, step in zip(dims, steps)]
    examples:
      - torch.gradient(i64[a, b]) -> (f32[a, b], f32[a, b]) if a >= 2 and b >= 2
      - torch.gradient(f32[a, b], spacing=[f64[b]], dim=1, edge_order=2) -> (f64[a, b],) if b >= 3;
          other gradients because the input is saved if the spacing requires one
      - torch.gradient(f32[a, 3, 4, 5], spacing=0.5, dim=[1, 3]) -> (f32[a, 3, 4, 5], f32[a, 3, 4, 5])
      - torch.gradient(f32[3, 4], spacing=[1.0]) -> invalid-argument
      - torch.gradient(f32[1]) -> shape-mismatch
      - torch.gradient(u8[3]) -> dtype-mismatch
