# Reductions over consecutive segments of a dimension.
uses:
  reductions/reducing: [known_lines]

helpers: |
  def segmented_shape(data, reduce, lengths, offsets, axis):
      require_choice(reduce, ("sum", "prod", "mean", "max", "min", "amax", "amin"), "reduce")
      require_argument(lengths is not None or offsets is not None, "either lengths or offsets must be given")
      require_dtype(data, FLOATS, "data")
      require_min_rank(data, 1, "data")
      axis = wrap_dim(axis, data.ndim)
      name, bounds = ("lengths", lengths) if offsets is None else ("offsets", offsets)
      require_dtype(bounds, INDICES, name)
      require_rank(bounds, axis + 1, f"for axis {axis}, {name}")
      require_shape(bounds, [*data.shape[:axis], bounds.shape[-1]], name)
      return replaced(data.shape, axis, bounds.shape[-1] - (offsets is not None))

ops:
  - schema: aten::segment_reduce(Tensor data, str reduce, *, Tensor? lengths=None, Tensor? indices=None,
      Tensor? offsets=None, int axis=0, bool unsafe=False, Scalar? initial=None) -> Tensor
    python: [torch.segment_reduce]
    saves: data, lengths, offsets, result
    once_differentiable: true
    meta: |
      require_argument(indices is None,
                       "segments are given by lengths or offsets; PyTorch does not implement indices")
      shape = segmented_shape(data, reduce, lengths, offsets, axis)
      if offsets is None and not unsafe:
          require(lengths.numel() > 0, f"lengths must not be empty, but is {lengths}")
          size = data.shape[axis]
          for line in known_lines(lengths, [lengths.ndim - 1]) or ():
              require_argument(min(line) >= 0, f"lengths must not be negative, but are {line}")
              require(sum(line) == size,
                      f"the lengths add up to {sum(line)}, but {data} has {size} along axis {axis}")
      return new_like(data, shape)
    examples:
      - torch.segment_reduce(f32[a, b], "sum", lengths=i64[n], unsafe=True) -> f32[n, b]
      - torch.segment_reduce(f32[a, b], "max", offsets=i32[a, n], axis=1) -> f32[a, n - 1]
      - torch.segment_reduce(f32[a, b], "mean", lengths=torch.tensor([2, 3])) -> f32[2, b] if a == 5
      - torch.segment_reduce(f32[a, b], "sum", lengths=i64[n], axis=1) -> shape-mismatch
      - torch.segment_reduce(f32[2], "sum", lengths=torch.tensor([-1, 3])) -> invalid-argument
      - torch.segment_reduce(f32[a], "sum") -> invalid-argument

  - schema: aten::_segment_reduce_backward(Tensor grad, Tensor output, Tensor data, str reduce,
      *, Tensor? lengths=None, Tensor? offsets=None, int axis=0, Scalar? initial=None) -> Tensor
    no_derivative: true
    meta: |
      require_same_dtype(grad, output, data)
      shape = segmented_shape(data, reduce, lengths, offsets, axis)
      require_shape(grad, shape, "grad")
      require_shape(output, shape, "output")
      return new_like(data)
    examples:
      - aten._segment_reduce_backward(f32[n, b], f32[n, b], f32[a, b], "sum", lengths=i64[n]) -> f32[a, b]
