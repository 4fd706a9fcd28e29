# Padding. The amounts come in pairs, from the last dimension backwards, and negative ones crop.
uses:
  nn/windows: [new_feature_map, require_feature_map, require_gradient, require_length]

helpers: |
  def padding_pairs(self, pad):
      """Each padded dimension, with the amounts before and after it."""
      require_argument(len(pad) % 2 == 0, f"the padding must come in pairs, not {pad}")
      require(len(pad) <= 2 * self.ndim,
              f"the padding {pad} is for {len(pad) // 2} dimensions, but {self} has {self.ndim}")
      return [(self.ndim - 1 - pair, pad[2 * pair], pad[2 * pair + 1]) for pair in range(len(pad) // 2)]

  def wraps_once(self, pad):
      return [self.shape[dim] >= max(before, after) for dim, before, after in padding_pairs(self, pad)]

  def padded_shape(self, pad):
      shape = list(self.shape)
      for dim, before, after in padding_pairs(self, pad):
          shape[dim] += before + after
          require(shape[dim] >= 0, f"the padding {pad} crops more than dimension {dim} of {self} has")
      return shape

  def new_constant_padded(self, shape, only_crops):
      """A call that only crops gives a clone of a slice, which keeps any order of dimensions."""
      format = suggested_format(self)
      if not known(contiguity(self, format)) and keeps_order(self, format, only_crops):
          return new_preserving(make_view(self, shape, self.stride()))
      return new_like(self, shape, format=format)

  def padded_values(self, pad, value):
      """Models put a 0 before cumulative lengths, and then read them as numbers."""
      values = known_values(self)
      if values is None or self.ndim != 1 or len(pad) != 2:
          return None
      if not all(is_constant(amount) and 0 <= amount <= 64 for amount in pad):
          return None
      filler = known_values(torch.full([1], value, dtype=self.dtype))
      return filler and [*filler * pad[0], *values, *filler * pad[1]]

  def edge_padded(self, axes, padding, reflects):
      require_dtype(self, NUMBERS)
      require_length(padding, 2 * axes, "the padding")
      require_feature_map(self, axes)
      if reflects:
          for dim, before, after in padding_pairs(self, padding):
              size = self.shape[dim]
              require(before < size and after < size,
                      f"dimension {dim} of {self} is too short to reflect by {before} and {after}")
      shape = padded_shape(self, padding)
      require(sum(shape[-axes:]) > 0, f"the padding {padding} leaves nothing of {self}")
      return new_feature_map(self, shape[-axes:])

ops:
  - schema: aten::constant_pad_nd(Tensor self, SymInt[] pad, Scalar value=0) -> Tensor
    python: [torch.constant_pad_nd]
    meta: |
      shape = padded_shape(self, pad)
      cropped = list(self.shape)
      for dim, before, after in padding_pairs(self, pad):
          cropped[dim] += min(before, 0) + min(after, 0)
          require(cropped[dim] >= 0, f"the padding {pad} crops more than dimension {dim} of {self} has")
      only_crops = max([0, *pad]) == 0
      if not known(only_crops):
          require_fits(value, self.dtype)
      return with_values(new_constant_padded(self, shape, only_crops), padded_values(self, pad, value))
    examples:
      - torch.constant_pad_nd(f32[a, b], [1, 2, 0, n]) -> f32[a + n, b + 3]
      - torch.constant_pad_nd(bool[a, b], [0, -b % 8]) -> bool[a, b + -b % 8]
      - torch.constant_pad_nd(f32[a, b], [-3, 1]) -> f32[a, b - 2] if b >= 3
      - torch.constant_pad_nd(f32[4, 5].t(), [-1, 0]).stride() -> (1, 5)
      - torch.constant_pad_nd(f32[4, 5].t(), [1, 0]).stride() -> (5, 1)
      - torch.constant_pad_nd(f32[a], [1]) -> invalid-argument
      - torch.constant_pad_nd(f32[a], [1, 1, 1, 1]) -> shape-mismatch

  - each:
      - {n: 1, count: 2, rest: ""}
      - {n: 2, count: 4, rest: ", 4"}
      - {n: 3, count: 6, rest: ", 4, 4"}
    schema: aten::reflection_pad${n}d(Tensor self, SymInt[$count] padding) -> Tensor
    saves: self
    meta: |
      return edge_padded(self, $n, padding, reflects=True)
    examples:
      - aten.reflection_pad${n}d(f32[b, c$rest, n], [1, 2] + [0] * ($count - 2))
          -> f32[b, c$rest, n + 3] if n >= 3
      - aten.reflection_pad${n}d(f32[b, c$rest, 4], [4] * $count) -> shape-mismatch

  - each:
      - {n: 1, count: 2, rest: ""}
      - {n: 2, count: 4, rest: ", 4"}
      - {n: 3, count: 6, rest: ", 4, 4"}
    schema: aten::replication_pad${n}d(Tensor self, SymInt[$count] padding) -> Tensor
    saves: self
    meta: |
      return edge_padded(self, $n, padding, reflects=False)
    examples:
      - aten.replication_pad${n}d(f32[b, c$rest, n], [1, 2] + [0] * ($count - 2)) -> f32[b, c$rest, n + 3]
      - aten.replication_pad${n}d(f32[b, c$rest, 0], [1] * $count) -> shape-mismatch

  - schema: aten::_pad_circular(Tensor self, SymInt[] pad) -> Tensor
    saves: ...
    untraceable: asks(wraps_once(self, pad))
    meta: |
      shape = padded_shape(self, pad)
      require_rank(self, (len(pad) // 2 + 1, len(pad) // 2 + 2))
      for dim, before, after in padding_pairs(self, pad):
          size = self.shape[dim]
          require(before <= size and after <= size,
                  f"the padding {pad} would wrap more than once around dimension {dim} of {self}")
      return new_like(self, shape)
    examples:
      - aten._pad_circular(f32[b, c, n], [2, 3]) -> f32[b, c, n + 5] if n >= 3
      - aten._pad_circular(f32[b, c, 2], [3, 0]) -> shape-mismatch

  - schema: aten::pad(Tensor self, SymInt[] pad, str mode="constant", float? value=None) -> Tensor
    python: [F.pad]
    saves: self if mode in ("reflect", "replicate") else ... if mode == "circular" else None
    raises: [RuntimeError, NotImplementedError]
    untraceable: asks(mode != "circular" or wraps_once(self, pad))
    meta: |
      require_choice(mode, ("constant", "reflect", "replicate", "circular"), "mode")
      if mode == "constant":
          return aten.constant_pad_nd(self, pad, 0.0 if value is None else float(value))
      require_argument(value is None or value == 0, f"the mode {mode!r} takes no value")
      axes = len(padding_pairs(self, pad))
      require_argument(axes in (1, 2, 3), f"the mode {mode!r} pads 1, 2 or 3 dimensions, not {axes}")
      if mode == "circular":
          return aten._pad_circular(self, pad)
      return edge_padded(self, axes, pad, mode == "reflect")
    examples:
      - F.pad(f32[b, s], (0, 1), value=-1) -> f32[b, s + 1]
      - F.pad(torch.tensor([3, 7]), (1, 0)).tolist() -> [0, 3, 7]
      - F.pad(f16[b, s], (0, 1), value=-1e9) -> invalid-argument
      - F.pad(f32[b, c, h, w], (1, 1, 2, 2), "replicate") -> f32[b, c, h + 4, w + 2]
      - F.pad(f32[b, c, h, w], (1, 1), "reflect") -> shape-mismatch
      - F.pad(f32[b, c, n], (1, 1), "circular", 1.0) -> invalid-argument

  - each:
      - {kind: reflection, n: 1, count: 2, rest: ""}
      - {kind: reflection, n: 2, count: 4, rest: ", 4"}
      - {kind: reflection, n: 3, count: 6, rest: ", 4, 4"}
      - {kind: replication, n: 1, count: 2, rest: ""}
      - {kind: replication, n: 2, count: 4, rest: ", 4"}
      - {kind: replication, n: 3, count: 6, rest: ", 4, 4", mark: ""}
    defaults: {mark: "; stricter in shape-mismatch because the forward op refuses an input without channels"}
    schema: aten::${kind}_pad${n}d_backward(Tensor grad_output, Tensor self, SymInt[$count] padding) -> Tensor
    meta: |
      require_dtype(self, INEXACT)
      require_gradient(grad_output, aten.${kind}_pad${n}d(self, padding))
      return new_feature_map(self, [])
    examples:
      - aten.${kind}_pad${n}d_backward(f32[c$rest, 6], f32[c$rest, 4], [1, 1] + [0] * ($count - 2))
          -> f32[c$rest, 4]$mark
      - aten.${kind}_pad${n}d_backward(f32[c$rest, 4], f32[c$rest, 4], [1] * $count) -> shape-mismatch
