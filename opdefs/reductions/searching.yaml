# Looking elements up in sorted sequences and in sets.
helpers: |
  def positions_in(sequence, values, out_int32):
      """`values` is a tensor or a number."""
      shape = values.shape if is_tensor(values) else ()
      require_kernel_unless(math.prod(shape) == 0, sequence, REALS, result_type(sequence, values))
      return new_like(sequence, shape, torch.int32 if out_int32 else torch.int64)

ops:
  - schema:
      - aten::searchsorted.Tensor(Tensor sorted_sequence, Tensor self,
          *, bool out_int32=False, bool right=False, str? side=None, Tensor? sorter=None) -> Tensor
      - aten::searchsorted.Scalar(Tensor sorted_sequence, Scalar self,
          *, bool out_int32=False, bool right=False, str? side=None, Tensor? sorter=None) -> Tensor
    python: [torch.searchsorted]
    out: true
    untraceable: |
      asks(not is_tensor(self) or same_sizes(sorted_sequence.shape[:-1], self.shape[:-1]),
           same_sizes(sorted_sequence, sorter))
    meta: |
      require_min_rank(sorted_sequence, 1, "the sorted sequence")
      if side is not None:
          require_choice(side, ("left", "right"), "side")
          require_argument(side == "right" or not right, "side='left' contradicts right=True")
      if sorter is not None:
          require_dtype(sorter, (torch.int64,), "sorter")
          require_shape(sorter, sorted_sequence.shape, "sorter")
          require_indices(sorter, sorter.shape[-1], "sorter")
      if sorted_sequence.ndim > 1:
          batch = sorted_sequence.shape[:-1]
          require(is_tensor(self) and self.shape[:-1] == batch,
                  f"to search {sorted_sequence}, the values must start with the "
                  f"sizes {list(batch)} and have one more, but are {self}")
      return positions_in(sorted_sequence, self, out_int32)
    examples:
      - torch.searchsorted(f32[n], f32[a, b]) -> i64[a, b]
      - torch.searchsorted(f32[a, n], f32[b, m], out_int32=True) -> i32[a, m] if a == b
      - torch.searchsorted(i64[n], 2.5, side="right", sorter=i64[n]) -> i64[()]
      - torch.searchsorted(f32[a, n], 2.0) -> shape-mismatch
      - torch.searchsorted(f32[n], f32[a], side="left", right=True) -> invalid-argument
      - torch.searchsorted(f32[n], f32[a], sorter=i32[n]) -> dtype-mismatch

  - schema:
      - aten::bucketize.Tensor(Tensor self, Tensor boundaries,
          *, bool out_int32=False, bool right=False) -> Tensor
      - aten::bucketize.Scalar(Scalar self, Tensor boundaries,
          *, bool out_int32=False, bool right=False) -> Tensor
    python: [torch.bucketize]
    out: {Scalar: none}
    meta: |
      require_rank(boundaries, 1, "boundaries")
      return positions_in(boundaries, self, out_int32)
    examples:
      - torch.bucketize(f32[a, b], f32[n]) -> i64[a, b]
      - torch.bucketize(3, f32[n], out_int32=True) -> i32[()]
      - torch.bucketize(f32[a], f32[m, n]) -> shape-mismatch

  - schema:
      - aten::isin.Tensor_Tensor(Tensor elements, Tensor test_elements,
          *, bool assume_unique=False, bool invert=False) -> Tensor
      - aten::isin.Tensor_Scalar(Tensor elements, Scalar test_element,
          *, bool assume_unique=False, bool invert=False) -> Tensor
      - aten::isin.Scalar_Tensor(Scalar element, Tensor test_elements,
          *, bool assume_unique=False, bool invert=False) -> Tensor
    python: [torch.isin]
    out: true
    meta: |
      for tensor in (elements, test_elements):
          if tensor is not None:
              require_dtype(tensor, REALS, "each operand")
      for number in (element, test_element):
          require(not isinstance(number, (bool, complex)),
                  f"the number must be an int or a float, not {number}", "dtype-mismatch")
      if elements is None:
          return new_like(test_elements, [], torch.bool)
      return new_like(elements, dtype=torch.bool)
    examples:
      - torch.isin(i64[a, b], f32[n]) -> bool[a, b]
      - torch.isin(i64[a], 3, invert=True) -> bool[a]
      - torch.isin(3, i64[n]) -> bool[()]
      - torch.isin(bool[a], i64[n]) -> dtype-mismatch
      - torch.isin(i64[a], True) -> dtype-mismatch
