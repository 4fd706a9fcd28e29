# Ops that belong to autograd or to numpy.
ops:
  - schema: aten::detach_(Tensor(a!) self) -> Tensor(a!)
    composite: return self
    meta: |
      return become(self.detach_(), self.detach())  # so that its data does not count as written
    examples:
      - aten.detach_(f32[a, b]) -> f32[a, b]
      - f32[a, b].t_().detach_() -> f32[b, a]
      - f32[a, b].t().detach().detach_() -> f32[b, a]
      - f32[2, 3].t().reshape(6).detach_() -> f32[6]
      - f32[4].unsafe_chunk(2)[0].detach_() -> f32[2]
      - f32[a, b][i64[n]].detach_() -> f32[n, b]
      - aten.detach_(f32[a, b][:]) -> autograd
      - f32[a, b].t().t_().detach_() -> autograd

  - schema: python::data(Tensor self) -> Tensor
    property: [Tensor.data]
    may_alias: true
    tags: [view]
    no_gradient: result
    meta: |
      return self.detach()
    examples:
      - f32[a, b].t().data -> f32[b, a]

  - schema: python::numpy(Tensor self, *, bool force=False) -> Any
    python: [Tensor.numpy]
    refuses_gradient: None if force else self
    untraceable:
      export-2.13: refuse("a traced tensor has no data", fix="use the ops of torch")
    meta: |
      require(force or self.is_cpu,
              f"{self} is on {self.device}; move it with .cpu() first", "device-mismatch")
      require(self.dtype != torch.bfloat16, "numpy has no bfloat16", "dtype-mismatch", raises="TypeError")
      return torch._numpy_view.to_array(self)
    examples:
      - torch.from_numpy(f32[a, 4].numpy()) -> f32[a, 4]
      - torch.from_numpy(f32[a, 4].t().numpy()).stride() -> (1, 4)
      - torch.from_numpy(torch.tensor([[1, 2], [3, 4]]).t().numpy()).tolist() -> [[1, 3], [2, 4]]
      - torch.from_numpy(bf16[a].numpy()) -> dtype-mismatch

  - schema: python::resize(Tensor(a) self, SymInt[] size) -> Tensor(a)
    python: [Tensor.resize]
    may_alias: true
    tags: [view]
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
    tags: [view]
    no_gradient: tensor
    meta: |
      return self.resize(tensor.shape)
    examples:
      - f32[a, 4].t().resize_as(i64[2, 2 * a]) -> f32[2, 2 * a]
      - (x := f32[a, 4]).resize_as(i64[4 * a]).is_alias_of(x) -> True
      - f32[6].resize_as(f32[7]) -> shape-mismatch

  # For the parts of a composite op: a step that saves `kept`, and further tensors of unstated sizes.
  - schema: shapecli::keeping(Tensor self, Tensor[] kept=[], bool keeps_result=False) -> Tensor
    saves: kept, result if keeps_result else None, ...
    meta: |
      return new_like(self)
    examples:
      - torch.ops.shapecli.keeping(f32[a, b], [f32[b]]) -> f32[a, b]
