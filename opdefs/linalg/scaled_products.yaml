# The product of 8-bit floats whose scales come with a recipe, which `F.scaled_mm` calls.
uses:
  linalg/fused_products: [FLOAT8]

helpers: |
  # The values of `F.ScalingType`, but for the one that takes 4-bit floats.
  BY_TENSOR = 0
  BY_ROWS = 1
  BY_32 = 3
  BY_128 = 4
  BY_SQUARES = 5
  SCALE_RECIPES = (
      (BY_TENSOR, BY_TENSOR), (BY_ROWS, BY_ROWS), (BY_32, BY_32), (BY_128, BY_128), (BY_128, BY_SQUARES),
      (BY_SQUARES, BY_128),
  )

  def require_block_scale(scale, recipe, swizzle, lines, depth, what):
      """`lines` counts the rows of the left factor or the columns of the right one."""
      if recipe == BY_32:
          count = 128 * ceil_div(lines, 128) * 4 * ceil_div(depth, 128)
          require_dtype(scale, (torch.float8_e8m0fnu,), what)
          require(scale.numel() == count, f"{what} must have {count} elements, not {scale}")
          require_argument(swizzle == [1], f"{what} must be swizzled, with SWIZZLE_32_4_4")
      else:
          by_squares = [4 * ceil_div(depth, 512), lines // 128]
          require_dtype(scale, (torch.float32,), what)
          require_shape(scale, [lines, depth // 128] if recipe == BY_128 else by_squares, what)
          require_contiguous(scale.t(), f"the transpose of {what}")

ops:
  - schema: aten::_scaled_mm_v2(Tensor self, Tensor mat2, Tensor[] scale_a, int[] recipe_a, int[] swizzle_a,
      Tensor[] scale_b, int[] recipe_b, int[] swizzle_b, Tensor? bias, ScalarType? out_dtype,
      int[] contraction_dim=[], bool use_fast_accum=False) -> Tensor
    python: [torch._scaled_mm_v2]
    no_derivative: true
    raises: [ValueError, RuntimeError]
    flops: product_flops(result, self.shape[-1])
    backward_flops: self, mat2
    meta: |
      for factor in (self, mat2):
          require_dtype(factor, FLOAT8, "a factor")
      if contraction_dim not in ([], [1, 0]):
          unsupported(f"a product over the dimensions {contraction_dim} is not supported")
      recipes = (*recipe_a, *recipe_b)
      require_argument(len(scale_a) == len(scale_b) == 1, "a factor of 8-bit floats has one scale")
      require_argument(recipes in SCALE_RECIPES[:2 if self.is_cpu else None],
                       f"no kernel on {self.device} scales by the recipes {recipe_a} and {recipe_b}")
      scales = scale_a[0], scale_b[0]
      if recipes[0] == BY_TENSOR:
          require(all(scale.numel() == 1 for scale in scales), f"the scales {scales} must be single numbers")
      elif recipes[0] == BY_ROWS:
          require_shape(scales[0], [*self.shape[:1], 1], "scale_a")
          require_shape(scales[1], [1, *mat2.shape[1:]], "scale_b")
          for scale in scales:
              require_argument(scale.stride(1) == 1, f"the last stride of the scale {scale} must be 1")
      else:
          require_block_scale(scales[0], recipes[0], swizzle_a, self.size(0), self.size(1), "scale_a")
          require_block_scale(scales[1], recipes[1], swizzle_b, mat2.size(1), self.size(1), "scale_b")
          scales = [new_like(self, [], torch.float32)] * 2
      return aten._scaled_mm(self, mat2, *scales, bias, None, out_dtype)
    examples:
      - torch._scaled_mm_v2(x := f32[m, k].to(torch.float8_e4m3fn), x.t(), [f32[()]], [0], [], [f32[1]], [0],
          [], None, torch.bfloat16) -> bf16[m, m]
      - torch._scaled_mm_v2(x := f32[m, k].to(torch.float8_e4m3fn), f32[1, k].to(x.dtype).t(), [f32[m, 1]],
          [1], [], [f32[1, 1]], [1], [], None, torch.float)
          -> f32[m, 1]; stricter in invalid-argument because only the CPU reads an expanded scale
      - torch._scaled_mm_v2(x := f32[4, k].to(torch.float8_e4m3fn), x.t(), [f32[4, 1]], [0], [], [f32[1, 4]],
          [0], [], None, torch.float) -> shape-mismatch
      - torch._scaled_mm_v2(x := f32[128, 256].to("cuda", torch.float8_e4m3fn), x.t(),
          [f32[2, 128].cuda().t()], [4], [], [f32[4, 1].cuda()], [5], [], None, torch.half).shape
          -> (128, 128)
