# Products that run as one kernel: by groups, as in mixtures of experts, and of scaled 8-bit floats.
uses:
  linalg/matmul: [fixed_rank_product, require_factors]

helpers: |
  FLOAT8 = (torch.float8_e4m3fn, torch.float8_e4m3fnuz, torch.float8_e5m2, torch.float8_e5m2fnuz)

  def lies_by_rows(matrices):
      read_layout(matrices)
      return (matrices.stride(-1) == 1) & (matrices.stride(-2) >= max(1, matrices.shape[-1]))

  def require_aligned_lines(matrices, step):
      by_rows = lies_by_rows(matrices) & (matrices.stride(-2) % step == 0)
      by_columns = lies_by_rows(matrices.mT) & (matrices.stride(-1) % step == 0)
      require_argument(
          by_rows | by_columns,
          f"the rows or columns of {matrices} must be dense and a multiple of {step} elements apart, "
          f"but its strides are {list(matrices.stride())}",
      )

  def grouped_shape(left, right, ends):
      """`ends` cuts a 2-d factor into groups; a 3-d one has a matrix for each."""
      stacks = [factor for factor in (left, right) if factor.ndim == 3]
      require_argument((ends is None) == (len(stacks) == 2),
                       "offs must be given exactly when a factor is 2-d")
      if ends is not None:
          require_rank(ends, 1, "offs")
          require_dtype(ends, (torch.int32,), "offs")
      groups = (left if ends is None else ends).shape[0]
      for stack in stacks:
          require(stack.shape[0] == groups,
                  f"there are {groups} groups, but {stack} holds {stack.shape[0]} matrices")
      if stacks:
          require_factors(left, right)
      return (*([] if len(stacks) == 1 else [groups]), left.shape[-2], right.shape[-1])

  def require_scales(left, right, left_scale, right_scale):
      """One scale for each factor, or one for each row and column of the product."""
      by_blocks = any(
          t.dtype != torch.float32 or (t.ndim == 2 and not known(1 in t.shape))
          for t in (left_scale, right_scale)
      )
      if by_blocks and not left.is_cpu:
          unsupported("scales for blocks of a matrix are not supported")
      for scale in (left_scale, right_scale):
          require_dtype(scale, (torch.float32,), "a scale")
          require_contiguous(scale, "a scale")
      rows, columns = left.shape[0], right.shape[1]
      require((left_scale.numel() == 1 and right_scale.numel() == 1)
              or (left_scale.shape, right_scale.shape) == ((rows, 1), (1, columns)),
              f"the scales must be single numbers, or [{rows}, 1] and [1, {columns}], "
              f"not {left_scale} and {right_scale}", raises="ValueError RuntimeError")
      for scale in (left_scale, right_scale):
          both_single = left_scale.numel() * right_scale.numel() == 1
          unit_stride = scale.ndim != 2 or both_single | (read_layout(scale).stride(1) == 1)
          require_argument(unit_stride,
                           f"the last stride of the scale {scale} must be 1, "
                           f"but it has {list(scale.stride())}")

ops:
  - schema: aten::_grouped_mm(Tensor self, Tensor mat2, Tensor? offs=None, Tensor? bias=None,
      ScalarType? out_dtype=None) -> Tensor
    python: [torch._grouped_mm]
    saves: {self: [mat2, offs], mat2: [self, offs]}
    flops: 2 * self.numel() * mat2.shape[-1] // (self.shape[0] if self.ndim > mat2.ndim else 1)
    backward_flops: self, mat2
    meta: |
      require_dtype(self, (*HALVES, torch.float32))
      require_same_dtype(self, mat2)
      require(out_dtype in (None, self.dtype),
              f"out_dtype must be {self.dtype}, not {out_dtype}", "dtype-mismatch")
      require_argument(bias is None, "a grouped product takes no bias")
      step = 16 // self.dtype.itemsize
      for factor in (self, mat2):
          require_rank(factor, (2, 3), "a factor")
          require_aligned_lines(factor, step)
      shape = grouped_shape(self, mat2, offs)
      row = ceil_div(shape[-1], step) * step
      return make_tensor(shape, self.dtype, self.device, [shape[-2] * row, row, 1][-len(shape):])
    examples:
      - torch._grouped_mm(bf16[t, 8], bf16[g, 8, 16], torch.zeros(g).int()) -> bf16[t, 16]
      - torch._grouped_mm(f32[t, 4].t(), f32[t, 8], torch.zeros(g).int()) -> f32[g, 4, 8]
      - torch._grouped_mm(f32[g, m, 4], f32[4, 8], torch.zeros(g).int()) -> f32[m, 8]
      - torch._grouped_mm(f32[2, 3, 8], f32[2, 6, 8].mT).stride() -> (24, 8, 1)
      - torch._grouped_mm(f32[2, 3, 6], f32[2, 6, 8]) -> invalid-argument
      - torch._grouped_mm(f32[t, 8], f32[2, 8, 8], torch.zeros(3).int()) -> shape-mismatch
      - torch._grouped_mm(f32[t, 8], f32[2, 8, 8], torch.zeros(2).long()) -> dtype-mismatch

  - schema: functional::grouped_mm(Tensor mat_a, Tensor mat_b, *, Tensor? offs=None, Tensor? bias=None,
      ScalarType? out_dtype=None) -> Tensor
    python: [F.grouped_mm]
    composite: true
    meta: |
      return aten._grouped_mm(mat_a, mat_b, offs, bias, out_dtype)
    examples:
      - F.grouped_mm(f32[t, 4], f32[g, 4, 8], offs=torch.zeros(g).int()) -> f32[t, 8]
      - F.grouped_mm(f32[t, 4], f32[g, 4, 8]) -> invalid-argument

  - schema: aten::_scaled_mm(Tensor self, Tensor mat2, Tensor scale_a, Tensor scale_b, Tensor? bias=None,
      Tensor? scale_result=None, ScalarType? out_dtype=None, bool use_fast_accum=False) -> Tensor
    python: [torch._scaled_mm]
    no_derivative: true
    raises: [ValueError, RuntimeError]
    flops: product_flops(result, self.shape[-1])
    backward_flops: self, mat2
    meta: |
      for factor in (self, mat2):
          require_dtype(factor, FLOAT8, "a factor")
      shape = fixed_rank_product(
          new_like(self, dtype=torch.float32), new_like(mat2, dtype=torch.float32), 2, 2
      )
      require_scales(self, mat2, scale_a, scale_b)
      if bias is not None:
          require(bias.numel() == shape[1], f"the bias {bias} must have {shape[1]} elements")
          require_dtype(bias, BOOL + REALS, "the bias")
          require_expandable(bias, shape)
      if scale_result is not None:
          require_dtype(scale_result, (torch.float32,), "scale_result")
          require(scale_result.numel() == 1, f"scale_result must be a single number, not {scale_result}")
      if self.is_cuda:
          require(all(size % 16 == 0 for size in mat2.shape),
                  f"on CUDA, the sizes of {mat2} must be multiples of 16")
          in_order = lies_by_rows(self) & lies_by_rows(mat2.t())
          require_argument(in_order, f"on CUDA, {self} must lie in memory by rows and {mat2} by columns")
      return new_like(self, shape, out_dtype)
    examples:
      - torch._scaled_mm(x := f32[m, k].to(torch.float8_e4m3fn), x.t(), f32[()], f32[1], out_dtype=torch.half)
          -> f16[m, m]
      - torch._scaled_mm(x := f32[m, k].to(torch.float8_e5m2), x.t(), f32[m, 1], f32[1, m], f32[m]).float()
          -> f32[m, m]
      - torch._scaled_mm(x := f32[3, k].to(torch.float8_e4m3fn), x.t(), f32[3], f32[3]) -> shape-mismatch
      - torch._scaled_mm(x := f32[16, 16].to("cuda", torch.float8_e4m3fn), x, s := f32[()].cuda(), s)
          -> invalid-argument
      - torch._scaled_mm(f32[m, k], f32[k, n], f32[()], f32[()]) -> dtype-mismatch
