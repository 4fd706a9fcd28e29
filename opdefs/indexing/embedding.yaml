# Looking up rows of a table.
uses:
  views/slicing: [from_front]

helpers: |
  BAG_MODES = ("sum", "mean", "max")

  def require_table(weight, indices):
      require_rank(weight, 2, "the table")
      require_dtype(indices, INDICES, "the indices")
      require_indices(indices, weight.shape[0], raises="IndexError")

  def require_padding_row(weight, padding_idx):
      if padding_idx is not None:
          rows = weight.shape[0]
          require_argument((padding_idx == 0) | (-rows <= padding_idx < rows),
                           f"padding_idx {padding_idx} is outside a table of {rows} rows",
                           raises="AssertionError")

  def promoted_indices(indices, offsets):
      dtype = promote_types(indices.dtype, offsets.dtype)
      require_kernel(dtype, indices.device, INDICES, "the common dtype of the indices and offsets")
      return indices.to(dtype)

  def require_bag_map(offset2bag, indices):
      """The bag of each index. If it is empty, the kernel works it out from the offsets."""
      require_dtype(offset2bag, INDICES, "offset2bag")
      if offset2bag.numel() != 0:
          require_dtype(offset2bag, (indices.dtype,), "offset2bag")
          require_contiguous(offset2bag, "offset2bag")

  def bag_results(
      weight, indices, offsets, mode, per_sample_weights, include_last_offset, padding_idx, for_backward
  ):
      indices = promoted_indices(indices, offsets)
      require_table(weight, indices)
      require_dtype(weight, FLOATS, "the table")
      require_rank(indices, 1 if mode == 2 else (1, 2), "the indices")
      require_rank(offsets, 1, "the offsets")
      require_choice(mode, (0, 1, 2), "the mode")
      if starts := known_values(offsets):
          require_argument(starts[0] == 0, f"the first bag must start at 0, not {starts[0]}")
          require_argument(starts[-1] <= indices.shape[0],
                           f"the offset {starts[-1]} lies past the end of {indices}")
      if per_sample_weights is not None:
          require_argument(mode == 0, "per_sample_weights go only with the mode 'sum'")
          require_same_dtype(weight, per_sample_weights)
          require_shape(per_sample_weights, [indices.numel()], "per_sample_weights")
      bags = offsets.shape[0] - include_last_offset
      require(bags >= 0, "with include_last_offset there must be at least one offset")
      require(mode != 2 or bags > 0 or indices.numel() == 0, f"there is no bag for the indices {indices}")
      integers = lambda *shape: new_like(weight, shape, indices.dtype)
      # The CPU sums unit-stride tables in one pass, which keeps no map from indices to bags.
      unit_strides = read_layout(weight).stride(1) == 1 and (
          per_sample_weights is None or read_layout(per_sample_weights).stride(0) == 1
      )
      is_plain_sum = mode == 0 and weight.dtype != torch.float64
      one_pass = weight.is_cpu and is_plain_sum and padding_idx < 0 and unit_strides
      sizes = integers(bags if for_backward or mode != 0 or not weight.is_cpu else offsets.shape[0])
      if mode == 2:
          chosen = integers(bags, weight.shape[1])
      else:
          chosen = integers(sizes.shape[0] if weight.is_cpu else 0)
      bag_of_index = integers(0 if one_pass else indices.shape[0])
      return new_like(weight, [bags, weight.shape[1]]), bag_of_index, sizes, chosen

ops:
  - schema: aten::embedding(Tensor weight, Tensor indices, SymInt padding_idx=-1,
      bool scale_grad_by_freq=False, bool sparse=False) -> Tensor
    python: [torch.embedding]
    saves: indices
    meta: |
      require_table(weight, indices)
      return new_like(weight, [*indices.shape, weight.shape[1]])
    examples:
      - aten.embedding(f32[v, d], i64[b, s]) -> f32[b, s, d]
      - aten.embedding(f32[512, d], torch.arange(s)) -> f32[s, d] if s <= 512
      - aten.embedding(f32[v, d], f32[s]) -> dtype-mismatch
      - aten.embedding(f32[v], i64[s]) -> shape-mismatch

  - schema: functional::embedding(Tensor input, Tensor weight, int? padding_idx=None, float? max_norm=None,
      float norm_type=2.0, bool scale_grad_by_freq=False, bool sparse=False) -> Tensor
    python: [F.embedding]
    composite: |
      if max_norm is None:
          return aten.embedding(weight, input)
      aten.embedding_renorm_(weight.detach(), input, max_norm, norm_type)
      return aten.embedding(weight, input.contiguous())
    raises: [RuntimeError, AssertionError]
    meta: |
      result = aten.embedding(weight, input)
      require_padding_row(weight, padding_idx)
      if max_norm is not None:
          aten.embedding_renorm_(weight, input, max_norm, norm_type)
      return result
    examples:
      - F.embedding(i32[b, s], bf16[v, d], max_norm=1.0) -> bf16[b, s, d]
      - F.embedding(i64[s], f32[4, d], padding_idx=4) -> invalid-argument

  - schema: aten::embedding_renorm_(Tensor(a!) self, Tensor indices, float max_norm,
      float norm_type) -> Tensor(a!)
    python: [torch.embedding_renorm_]
    no_derivative: true
    meta: |
      require_table(self, indices)
      require(self.dtype in INEXACT or indices.numel() == 0,
              f"the rows of {self} have no norm", "dtype-mismatch")
      return self
    examples:
      - aten.embedding_renorm_(f32[v, d], i64[s], 1.0, 2.0) -> f32[v, d]

  - schema: aten::embedding_renorm(Tensor self, Tensor indices, float max_norm, float norm_type) -> Tensor
    no_derivative: true
    meta: |
      return aten.embedding_renorm_(new_preserving(self), indices, max_norm, norm_type)
    examples:
      - aten.embedding_renorm(f32[v, d], i64[s], 1.0, 2.0) -> f32[v, d]

  - schema: aten::embedding_dense_backward(Tensor grad_output, Tensor indices, SymInt num_weights,
      SymInt padding_idx, bool scale_grad_by_freq) -> Tensor
    saves: indices
    meta: |
      require_dtype(indices, INDICES, "the indices")
      require_min_rank(grad_output, 1, "the gradient")
      complete_shape(grad_output, [indices.numel(), grad_output.shape[-1]])
      return new_like(grad_output, [num_weights, grad_output.shape[-1]])
    examples:
      - aten.embedding_dense_backward(f32[b, s, d], i64[b, s], v, -1, False) -> f32[v, d]
      - aten.embedding_dense_backward(f32[3, d], i64[4], v, -1, False) -> shape-mismatch

  - each:
      - {name: _embedding_bag, for_backward: True}
      - {name: _embedding_bag_forward_only, for_backward: False}
    schema: aten::$name(Tensor weight, Tensor indices, Tensor offsets, bool scale_grad_by_freq=False,
      int mode=0, bool sparse=False, Tensor? per_sample_weights=None, bool include_last_offset=False,
      int padding_idx=-1) -> (Tensor, Tensor, Tensor, Tensor)
    python: [torch.$name]
    saves:
      weight: [indices, offsets, per_sample_weights, "result[1:]", ...]
      per_sample_weights: [weight, indices, offsets, per_sample_weights, "result[1:]", ...]
    no_gradient: result[1:]
    refuses_gradient: None if $for_backward else (weight, per_sample_weights)
    once_differentiable: true
    meta: |
      require_not_expanded(indices, "the indices")
      require_not_expanded(offsets, "the offsets")
      return bag_results(
          weight, indices, offsets, mode, per_sample_weights, include_last_offset, padding_idx, $for_backward
      )
    examples:
      - aten.$name(f32[v, d], i64[n], i64[b]) -> (f32[b, d], i64[0], i64[b], i64[b]);
          looser in "offsets[0] has to be 0" because only the data says where the first bag starts;
          stricter in invalid-argument because the kernel reads expanded indices as if they were dense;
          other gradients because the op that is only for a forward pass refuses them
      - aten.$name(f32[v, d], i64[n], i64[b], mode=2) -> (f32[b, d], i64[n], i64[b], i64[b, d]);
          looser in "offsets[0] has to be 0" because only the data says where the first bag starts;
          stricter in invalid-argument because the kernel reads expanded indices as if they were dense
      - aten.$name(f32[v, d], i64[n], torch.zeros(3).long()[:1].expand(3)) -> invalid-argument;
          stricter in invalid-argument because the kernel reads expanded offsets as if they were dense
      - aten.$name(f32[v, d], i64[n], i64[b], mode=1, per_sample_weights=f32[n]) -> invalid-argument

  - schema:
      - aten::embedding_bag(Tensor weight, Tensor indices, Tensor offsets, bool scale_grad_by_freq=False,
          int mode=0, bool sparse=False, Tensor? per_sample_weights=None, bool include_last_offset=False)
          -> (Tensor, Tensor, Tensor, Tensor)
      - aten::embedding_bag.padding_idx(Tensor weight, Tensor indices,
          Tensor offsets, bool scale_grad_by_freq, int mode, bool sparse, Tensor? per_sample_weights,
          bool include_last_offset, int? padding_idx) -> (Tensor, Tensor, Tensor, Tensor)
    python: [torch.embedding_bag]
    saves:
      weight: [indices, offsets, per_sample_weights, "result[1:]", ...]
      per_sample_weights: [weight, indices, offsets, per_sample_weights, "result[1:]", ...]
    no_gradient: result[1:]
    once_differentiable: true
    meta: |
      require_rank(weight, 2, "the table")
      require_padding_row(weight, padding_idx)
      padding = -1 if padding_idx is None else from_front(padding_idx, weight.shape[0])
      return bag_results(
          weight, indices, offsets, mode, per_sample_weights, include_last_offset, padding, False
      )
    examples:
      - torch.embedding_bag(f32[v, d], i64[n], i64[b + 1], include_last_offset=True)[0] -> f32[b, d];
          stricter in invalid-argument because PyTorch does not check an index that lies in no bag

  - schema: functional::embedding_bag(Tensor input, Tensor weight, Tensor? offsets=None, float? max_norm=None,
      float norm_type=2, bool scale_grad_by_freq=False, str mode="mean", bool sparse=False,
      Tensor? per_sample_weights=None, bool include_last_offset=False, int? padding_idx=None) -> Tensor
    python: [F.embedding_bag]
    composite: true
    untraceable: |
      if input.dtype not in INDICES:
          refuse("it takes only int32 and int64 indices", fix="call `.long()` on them")
      asks(same_sizes(input, per_sample_weights), input.ndim != 2 or input.shape[1] > 0)
    meta: |
      if weight.dtype == torch.int64 and input.dtype in FLOATS:  # their order in early releases
          input, weight = weight, input
      require_rank(input, (1, 2), raises="ValueError")
      require_choice(mode, BAG_MODES, "the mode")
      require_argument((offsets is None) == (input.ndim == 2),
                       "a 1-d input needs offsets, and a 2-d one takes none", raises="ValueError")
      require_argument(mode != "max" or not (sparse or scale_grad_by_freq),
                       "the mode 'max' takes neither sparse nor scale_grad_by_freq")
      if per_sample_weights is not None:
          require_shape(per_sample_weights, input.shape, "per_sample_weights", raises="ValueError")
          per_sample_weights = per_sample_weights.reshape(input.numel())
      if offsets is None:
          require(input.shape[1] > 0, f"the bags of {input} are empty")
          input, offsets = input.reshape(input.numel()), new_like(input, input.shape[:1])
          include_last_offset = False
      if max_norm is not None:
          aten.embedding_renorm_(weight.detach(), input, max_norm, norm_type)
      options = BAG_MODES.index(mode), sparse, per_sample_weights, include_last_offset, padding_idx
      return aten.embedding_bag(weight, input, offsets, scale_grad_by_freq, *options)[0]
    examples:
      - F.embedding_bag(i64[b, s], f32[v, d]) -> f32[b, d]
      - F.embedding_bag(i64[n], f32[v, d], i64[b], mode="sum", per_sample_weights=f32[n]) -> f32[b, d]
      - F.embedding_bag(i16[n], f32[v, d], i64[b]) -> f32[b, d]
      - F.embedding_bag(i64[n], f32[v, d], torch.tensor([0, 3])) -> f32[2, d] if n >= 3
      - F.embedding_bag(i64[4], f32[v, d], torch.tensor([1, 3])) -> invalid-argument
      - F.embedding_bag(i16[b, s], f32[v, d]) -> dtype-mismatch
      - F.embedding_bag(i64[n], f32[v, d]) -> invalid-argument

  - schema: aten::_embedding_bag_backward(Tensor grad, Tensor indices, Tensor offsets, Tensor offset2bag,
      Tensor bag_size, Tensor maximum_indices, SymInt num_weights, bool scale_grad_by_freq, int mode,
      bool sparse, Tensor? per_sample_weights, int padding_idx=-1) -> Tensor
    no_derivative: true
    meta: |
      require_rank(grad, 2, "the gradient")
      require_dtype(grad, FLOATS, "the gradient")
      indices = promoted_indices(indices, offsets)
      require_indices(indices, num_weights)
      require(indices.is_contiguous() and offsets.is_contiguous(),
              "the indices and offsets must be contiguous", "invalid-view")
      require_bag_map(offset2bag, indices)
      if mode != 2:
          require_dtype(bag_size, (indices.dtype,), "bag_size")
      require_same_dtype(grad, per_sample_weights)
      if mode == 2:
          require_shape(maximum_indices, grad.shape, "maximum_indices")
      require_rank(offsets, 1, "the offsets")
      if sparse:
          unsupported("sparse gradients are not supported")
      return new_like(grad, [num_weights, grad.shape[1]])
    examples:
      - aten._embedding_bag_backward(f32[2, d], i64[n], i64[2], i64[n], i64[2], i64[2], v, False, 0, False,
          None) -> f32[v, d]
      - aten._embedding_bag_backward(f32[2, d], i64[n], i64[2], f64[n], i64[2], i64[2], v, False, 0, False,
          None) -> dtype-mismatch

  - schema: aten::_embedding_bag_per_sample_weights_backward(Tensor grad, Tensor weight, Tensor indices,
      Tensor offsets, Tensor offset2bag, int mode, int padding_idx=-1) -> Tensor
    no_derivative: true
    meta: |
      require_argument(mode == 0, "per_sample_weights go only with the mode 'sum'")
      indices = promoted_indices(indices, offsets)
      require_table(weight, indices)
      require_bag_map(offset2bag, indices)
      require_rank(grad, 2, "the gradient")
      require_dtype(grad, FLOATS, "the gradient")
      require_rank(indices, 1, "the indices")
      require_indices(new_like(indices), grad.shape[0], "a bag")
      require(indices.is_contiguous(), f"the indices {indices} must be contiguous", "invalid-view")
      require_rank(offsets, 1, "the offsets")
      require_same_dtype(grad, weight)
      require(grad.shape[1] == weight.shape[1], f"the gradient {grad} and the table {weight} differ in width")
      return new_like(grad, indices.shape)
    examples:
      - aten._embedding_bag_per_sample_weights_backward(f32[b, d], f32[v, d], i64[n], i64[b], i64[n], 0)
          -> f32[n]

  - schema: aten::one_hot(Tensor self, int num_classes=-1) -> Tensor
    python: [F.one_hot]
    untraceable: |
      if num_classes == -1:
          count = length_before(self)
          needs_plain(self, instead=count and f"<callee>(<self>, {count})", fix="pass `num_classes`")
    meta: |
      require_dtype(self, (torch.int64,))
      if known(num_classes == -1):
          require_argument(self.numel() > 0,
                           f"the number of classes cannot be inferred from the empty {self}")
          bounds = value_range(self)
          num_classes = bounds[1] + 1 if bounds else new_dynamic_size(1, None, "the number of classes")
      require_argument(num_classes > 0, f"the number of classes must be positive, not {num_classes}")
      require_indices(self, num_classes, "a class")
      return new_like(self, [*self.shape, num_classes])
    examples:
      - F.one_hot(i64[b, s], 10) -> i64[b, s, 10]
      - F.one_hot(torch.arange(n)) -> i64[n, n]
      - F.one_hot(i64[b]) -> i64[b, _]
      - F.one_hot(i32[b], 3) -> dtype-mismatch
