# Methods of a tensor that belong to autograd or to numpy.
ops:
  - schema: python::backward(Tensor self, Tensor? gradient=None, bool? retain_graph=None,
      bool create_graph=False, Any inputs=None) -> ()
    python: [Tensor.backward]
    meta: |
      unsupported("shapecli checks forward passes only, and computes no gradients")
    examples:
      - f32[a].sum().backward() -> unsupported

  - each: [register_hook, register_post_accumulate_grad_hook]
    schema: python::$name(Tensor self, Any hook) -> Any
    python: [Tensor.$name]
    meta: |
      return torch.utils.hooks.RemovableHandle({})
    examples:
      - f32[a].$name(abs).remove() is None -> True

  - schema: python::retain_grad(Tensor self) -> ()
    python: [Tensor.retain_grad]
    meta: |
      return None
    examples:
      - f32[a].retain_grad() is None -> True

  - schema: python::numpy(Tensor self, *, bool force=False) -> Any
    python: [Tensor.numpy]
    meta: |
      require(force or self.is_cpu,
              f"{self} is on {self.device}; move it with .cpu() first", "device-mismatch")
      require(self.dtype != torch.bfloat16, "numpy has no bfloat16", "dtype-mismatch")
      return torch._numpy_view.to_array(self)
    examples:
      - torch.from_numpy(f32[a, 4].numpy()) -> f32[a, 4]
      - torch.from_numpy(f32[a, 4].t().numpy()).stride() -> (1, 4)
      - torch.from_numpy(torch.tensor([[1, 2], [3, 4]]).t().numpy()).tolist() -> [[1, 3], [2, 4]]
      - torch.from_numpy(bf16[a].numpy()) -> dtype-mismatch

  - schema: python::resize(Tensor(a) self, SymInt[] size) -> Tensor(a)
    python: [Tensor.resize]
    may_alias: true
    meta: |
      require(math.prod(size) == self.numel(), f"resize cannot give {self} the shape {size}")
      return self.contiguous().view(size)
    examples:
      - f32[a, 4].resize(2 * a, 2) -> f32[2 * a, 2]
      - f32[a, 4].resize(a, 2) -> shape-mismatch

  - schema: python::resize_as(Tensor(a) self, Tensor tensor) -> Tensor(a)
    python: [Tensor.resize_as]
    may_alias: true
    mixed_devices: true
    meta: |
      return self.resize(tensor.shape)
    examples:
      - f32[a, 4].t().resize_as(i64[2, 2 * a]) -> f32[2, 2 * a]
      - f32[6].resize_as(f32[7]) -> shape-mismatch
