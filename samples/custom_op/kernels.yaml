# An op file: a schema, and a rule that says what the op needs and what it returns.
ops:
  - schema: kernels::swiglu(Tensor x, int dim=-1) -> Tensor
    meta: |
      shape = list(x.shape)
      require(shape[dim] % 2 == 0, f"swiglu splits a dimension in two, but its size is {shape[dim]}")
      shape[dim] //= 2
      return x.new_empty(shape)
    examples:
      - torch.ops.kernels.swiglu(f32[n, 8]) -> f32[n, 4]
      - torch.ops.kernels.swiglu(f32[n, 7]) -> shape-mismatch
