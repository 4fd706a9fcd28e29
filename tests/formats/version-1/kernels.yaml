version: 1
helpers: |
  def pairs_in(count):
      require(count % 2 == 0, f"{count} rows do not form pairs")
      return count // 2
ops:
  - schema: mylib::pair_mean(Tensor x, int dim=0, *, ScalarType? dtype=None) -> Tensor
    python: [torch.pair_mean, Tensor.pair_mean]
    out: true
    meta: |
      require_dtype(x, FLOATS)
      dim = wrap_dim(dim, x.ndim)
      return x.new_empty(replaced(x.shape, dim, pairs_in(x.shape[dim])), dtype=dtype)
    examples:
      - f32[n, 8].pair_mean() -> f32[n // 2, 8] if n % 2 == 0
      - torch.ops.mylib.pair_mean(f32[3, 8]) -> shape-mismatch

  - each: [swish, {name: soft_sign, dtypes: REALS}]
    defaults: {dtypes: FLOATS}
    schema: mylib::$name(Tensor self) -> Tensor
    inplace: true
    meta: |
      require_dtype(self, $dtypes)
      return elementwise([self], self.dtype)
    examples:
      - torch.ops.mylib.${name}_(f32[a, b]) -> f32[a, b]

  - schema: mylib::keep(Tensor x, Tensor scores) -> (Tensor rows, SymInt count)
    consumes_unbacked: [torch-2.13]
    meta: |
      count = torch.library.get_ctx().new_dynamic_size(max=x.shape[0])
      return x.new_empty(count, *x.shape[1:]), count
    examples:
      - torch.ops.mylib.keep(f32[n, 4], f32[n]).rows -> f32[_, 4]
