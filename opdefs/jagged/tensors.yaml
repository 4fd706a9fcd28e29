# Making jagged tensors, and taking them apart.
uses:
  views/permuting: [aliased]

helpers: |
  def require_jagged(self, what):
      require_argument(self.is_nested, f"{what} takes a jagged tensor, not the dense {self}",
                       raises="RuntimeError NotImplementedError AttributeError")
      return jagged_parts(self)

  def longest_row(self):
      values, offsets, ragged = jagged_parts(self)
      cuts = known_values(offsets)
      if cuts is not None:
          return max([0] + [end - start for start, end in zip(cuts, cuts[1:])])
      return remembered(
          offsets,
          "longest",
          lambda: new_dynamic_size(0, values.shape[ragged - 1], "the length of the longest row"),
      )

ops:
  - schema: jagged::from_values(Tensor values, Tensor? offsets=None, Tensor? lengths=None,
      int? jagged_dim=None, int? min_seqlen=None, int? max_seqlen=None) -> Tensor
    python: [torch.nested.nested_tensor_from_jagged]
    may_alias: true
    tags: [view]
    meta: |
      require_argument(offsets is not None or lengths is not None, "either offsets or lengths must be given")
      if offsets is not None and lengths is not None:
          unsupported("a jagged tensor with gaps between its rows is not supported")
      cuts = lengths if offsets is None else offsets
      require_argument(not values.is_nested and not cuts.is_nested, "the values and offsets must be dense")
      require_rank(cuts, 1, "the offsets")
      if offsets is None:
          require_dtype(lengths, BOOL + INTEGERS, "the lengths")
          offsets = new_like(lengths, [lengths.shape[0] + 1], torch.int64)
      require_dtype(offsets, INDICES, "the offsets")
      require(offsets.shape[0] >= 1, "the offsets must not be empty")
      ragged = 1 if jagged_dim is None else jagged_dim
      require_argument(1 <= ragged <= values.ndim,
                       f"jagged_dim must be from 1 to {values.ndim}, not {ragged}", raises="IndexError")
      return make_jagged(aliased(values), offsets, ragged)
    examples:
      - torch.nested.nested_tensor_from_jagged(f32[n, 8], i64[b + 1]).shape[::2] -> (b, 8);
          stricter in dtype-mismatch because offsets are indices, which PyTorch checks only in later ops
      - torch.nested.nested_tensor_from_jagged(f32[n, 8], lengths=i64[b]).offsets() -> i64[b + 1];
          stricter in dtype-mismatch because offsets are indices, which PyTorch checks only in later ops
      - torch.nested.nested_tensor_from_jagged(f32[4, 8], torch.arange(0)).values() -> shape-mismatch;
          stricter in shape-mismatch because PyTorch would give the batch a size of -1
      - torch.nested.nested_tensor_from_jagged(f32[n, 8], f32[b]) -> dtype-mismatch

  - each:
      - {name: nested_tensor, no_gradient: result}
      - as_nested_tensor
    schema: jagged::$name(Tensor[] rows, ScalarType? dtype=None, Device? device=None,
      Layout? layout=None) -> Tensor
    python: [torch.nested.$name]
    meta: |
      if layout != torch.jagged:
          unsupported("a nested tensor is supported only with layout=torch.jagged")
      values = torch.cat(rows).to(device, dtype)
      require_same_dtype(*rows)
      cuts = [sum(row.shape[0] for row in rows[:n]) for n in range(len(rows) + 1)]
      return make_jagged(values, torch.tensor(cuts, device=values.device))
    examples:
      - torch.nested.$name([f32[a, 4], f32[b, 4]], layout=torch.jagged).values() -> f32[a + b, 4]
      - torch.nested.$name([f32[a, 4], f32[b, 5]], layout=torch.jagged) -> shape-mismatch

  - each:
      - name: values
        value: aliased(values)
        result: f32[n, 8]; other gradients because a jagged tensor does not share its source's version here
        tags: [view]
        saves: result, ...
      - {name: offsets, value: offsets, result: "i64[b + 1]"}
      - {name: lengths, value: None, result: None}
    schema: jagged::$name(Tensor self) -> Tensor?
    python: [Tensor.$name]
    may_alias: true
    meta: |
      values, offsets, ragged = require_jagged(self, "$name()")
      return $value
    examples:
      - torch.nested.nested_tensor_from_jagged(f32[n, 8], i64[b + 1].long()).$name() -> $result
      - f32[a].$name() -> invalid-argument

  - schema: jagged::to_padded_tensor(Tensor self, float padding, SymInt[]? output_size=None) -> Tensor
    python: [torch.nested.to_padded_tensor, Tensor.to_padded_tensor]
    meta: |
      values, offsets, ragged = require_jagged(self, "to_padded_tensor")
      require_dtype(self, REALS + BOOL)
      require_argument(output_size is None or len(output_size) > ragged,
                       f"output_size {output_size} gives no length for dimension {ragged}")
      shape = replaced(self.shape, ragged, longest_row(self) if output_size is None else output_size[ragged])
      swapped = [ragged if dim == 1 else 1 if dim == ragged else dim for dim in range(self.ndim)]
      return make_tensor(shape, self.dtype, self.device, strides_in_order(shape, swapped[::-1]))
    examples:
      - torch.nested.nested_tensor_from_jagged(f32[n, 8], i64[b + 1].long()).to_padded_tensor(0.0)
          -> f32[b, _, 8]
      - torch.nested.nested_tensor_from_jagged(f32[n, 8], i64[b + 1].long()).to_padded_tensor(0.0, (b, 5, 8))
          -> f32[b, 5, 8]
      - f32[a].to_padded_tensor(0.0) -> invalid-argument
