# Rounding to a quantized grid while staying in floats, as quantization-aware training does.
tags: [pointwise]
helpers: |
  def fake_quantized(self, zero_points, quant_min, quant_max):
      require_dtype(self, FLOATS)
      require_not_below(quant_max, quant_min, "quant_max")
      for point in zero_points or []:
          require_argument(quant_min <= point <= quant_max,
                           f"the zero point {point} must be from {quant_min} to {quant_max}")
      return new_preserving(self)

ops:
  - schema:
      - aten::fake_quantize_per_tensor_affine(Tensor self, float scale, int zero_point, int quant_min,
          int quant_max) -> Tensor
      - aten::fake_quantize_per_tensor_affine.tensor_qparams(Tensor self, Tensor scale, Tensor zero_point,
          int quant_min, int quant_max) -> Tensor
    python: [torch.fake_quantize_per_tensor_affine]
    saves: new_like(self, dtype=torch.bool)
    refuses_gradient: scale, zero_point
    meta: |
      if not is_tensor(scale):
          return fake_quantized(self, [zero_point], quant_min, quant_max)
      require(scale.numel() == 1 and zero_point.numel() == 1,
              f"{scale} and {zero_point} must hold one element each")
      return fake_quantized(self, None, quant_min, quant_max)
    examples:
      - torch.fake_quantize_per_tensor_affine(f32[a, b], 0.1, 0, -128, 127) -> f32[a, b]
      - torch.fake_quantize_per_tensor_affine(f32[a, b], f32[1], i32[1], 0, 255) -> f32[a, b]
      - torch.fake_quantize_per_tensor_affine(f32[a], 0.1, -1, 0, 255) -> invalid-argument

  - schema: aten::fake_quantize_per_channel_affine(Tensor self, Tensor scale, Tensor zero_point, int axis,
      int quant_min, int quant_max) -> Tensor
    python: [torch.fake_quantize_per_channel_affine]
    tags: []
    saves: new_like(self, dtype=torch.bool)
    refuses_gradient: scale, zero_point
    meta: |
      require_dtype(scale, (torch.float32,), "the scale", on_gpu=(torch.bfloat16,))
      require_dtype(zero_point, (torch.int32, torch.float16, torch.float32), "the zero point")
      require_argument(0 <= axis < self.ndim,
                       f"axis {axis} must be a dimension of {self}, counted from the front")
      require_shape(scale, [self.shape[axis]], "the scale")
      require_shape(zero_point, scale.shape, "the zero point")
      require(zero_point.dtype != torch.int32 or self.shape[axis] > 0,
              f"{self} has no channels along axis {axis}")
      return fake_quantized(
          self, known_values(zero_point) if zero_point.dtype.is_integer else None, quant_min, quant_max
      )
    examples:
      - torch.fake_quantize_per_channel_affine(f32[a, b], f32[b], i32[b], 1, -128, 127) -> f32[a, b]
      - torch.fake_quantize_per_channel_affine(f32[2, 3], f32[2], i32[2], 1, 0, 255) -> shape-mismatch
