# Softmax and its relatives.
uses:
  reductions/reducing: [reduced_dims, require_elements]

helpers: |
  def normalised_along(self, dim, dtype):
      wrap_dim(dim, self.ndim)
      require_kernel_unless(self.numel() == 0, self, FLOATS, dtype)
      return new_like(self, dtype=dtype)

ops:
  - each: [softmax, log_softmax]
    schema: aten::$name.int(Tensor self, int dim, ScalarType? dtype=None) -> Tensor
    python: [torch.$name, Tensor.$name]
    out: true
    saves: result
    meta: |
      return normalised_along(self, dim, dtype)
    examples:
      - f32[a, b].$name(-1) -> f32[a, b]
      - i64[a, b].$name(0, torch.float16) -> f16[a, b]
      - f32[a, b].t().$name(0).stride() -> (a, 1)
      - i64[a].$name(0) -> dtype-mismatch
      - f32[a].$name(1) -> invalid-argument

  - each:
      - {name: special_softmax, python: [torch.special.softmax]}
      - {name: special_log_softmax, python: [torch.special.log_softmax], keywords: "*, "}
      - {name: _safe_softmax, python: [torch._safe_softmax], dtypes: BOOL + REALS}
    defaults: {keywords: "", dtypes: ALL_DTYPES}
    schema: aten::$name(Tensor self, int dim, ${keywords}ScalarType? dtype=None) -> Tensor
    saves: result
    meta: |
      require_dtype(self, $dtypes)
      return normalised_along(self, dim, dtype)
    examples:
      - aten.$name(f16[a, b], 1, dtype=torch.float32) -> f32[a, b]
      - aten.$name(i64[a], 0) -> dtype-mismatch

  - each: [_softmax, _log_softmax]
    schema: aten::$name(Tensor self, int dim, bool half_to_float) -> Tensor
    python: [torch.$name]
    out: true
    saves: result
    meta: |
      if half_to_float:
          require(self.dtype == torch.float16 and not self.is_cpu,
                  f"half_to_float needs f16 on a GPU, not {self}", "dtype-mismatch")
      return normalised_along(self, dim, torch.float32 if half_to_float else None)
    examples:
      - aten.$name(bf16[a, b], 1, False) -> bf16[a, b]
      - aten.$name(f16[a, b], 1, True) -> dtype-mismatch

  - each: [softmax, log_softmax, {name: softmin, dtypes: NUMBERS + COMPLEX32}]
    defaults: {dtypes: ALL_DTYPES}
    schema: functional::$name(Tensor input, int? dim=None, int _stacklevel=3,
      ScalarType? dtype=None) -> Tensor
    python: [F.$name]
    saves: result
    meta: |
      require_dtype(input, $dtypes)
      return normalised_along(input, dim or 0, dtype)
    examples:
      - F.$name(f32[a, b], dim=-1) -> f32[a, b]
      - F.$name(f16[a, b], dtype=torch.float32) -> f32[a, b]
      - F.$name(f32[a, b], dim=2) -> invalid-argument

  - schema: functional::gumbel_softmax(Tensor logits, Any tau=1, bool hard=False, float eps=1e-10,
      int dim=-1) -> Tensor
    python: [F.gumbel_softmax]
    saves: new_like(result) if hard else result
    meta: |
      require_dtype(logits, FLOATS, "logits")
      soft = normalised_along(logits / tau, dim, None)
      if hard:
          require_elements(logits, reduced_dims(logits, dim))
      return soft
    examples:
      - F.gumbel_softmax(f32[a, b], tau=0.5, hard=True) -> f32[a, b]
      - F.gumbel_softmax(i64[a, b]) -> dtype-mismatch

  - each: [{name: _softmax_backward_data, into: grad_input}, {name: _log_softmax_backward_data, into: out}]
    schema: aten::$name(Tensor grad_output, Tensor output, int dim, ScalarType input_dtype) -> Tensor
    python: [torch.$name]
    out: {default: out($into)}
    saves: grad_output, output
    meta: |
      require_same_dtype(grad_output, output)
      require_shape(grad_output, output.shape, "grad_output")
      narrows = grad_output.dtype == torch.float32 and input_dtype == torch.float16
      require(not (narrows and output.is_cpu),
              "only a GPU gives an f16 gradient from an f32 one", "dtype-mismatch")
      return normalised_along(grad_output, dim, input_dtype if narrows else None)
    examples:
      - aten.$name(f32[a, b], f32[a, b], 1, torch.float32) -> f32[a, b]
      - torch.$name(f32[a, b], f32[a, b], 1, torch.float32, $into=f32[a, b]) -> f32[a, b];
          stricter in overlapping-write because the kernel overwrites the shared elements of an expanded out
      - torch.$name(f32[a, b], f32[a, b], 1, torch.float32, out=(f32[a, b],)) -> invalid-argument
      - aten.$name(f32[a, b], f64[a, b], 1, torch.float32) -> dtype-mismatch
