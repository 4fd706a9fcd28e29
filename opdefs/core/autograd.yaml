# Methods of a tensor that belong to autograd or to numpy.
uses:
  views/permuting: [aliased]

helpers: |
  # Their results share storage with the operand, but autograd does not count them as views.
  UNTRACKED_VIEWS = (
      "aten::detach", "aten::view.dtype", "aten::_unsafe_view",
      "aten::unsafe_split.Tensor", "aten::unsafe_split_with_sizes", "aten::unsafe_chunk",
  )

  def is_tracked_view(tensor):
      return viewing_op(tensor) not in (None, *UNTRACKED_VIEWS)

  def require_wanted_gradient(tensor, what):
      """Only a flag that the program set is known, so a tensor that may have inherited one passes."""
      require_dtype(tensor, INEXACT + COMPLEX32, f"a tensor with {what}")
      inherits = is_tracked_view(tensor) or (is_computed(tensor) and torch.autograd._was_grad_ever_enabled())
      require_argument(tensor.requires_grad or inherits,
                       f"{tensor} needs no gradient, so it cannot have {what}; call `.requires_grad_()`")

ops:
  - schema: aten::detach_(Tensor(a!) self) -> Tensor(a!)
    python: [torch.detach_, Tensor.detach_]
    meta: |
      require_argument(not is_tracked_view(self) or torch.is_inference_mode_enabled(),
                       f"{self} is a view, which cannot be detached in place; use `.detach()`")
      return become(self.requires_grad_(False), aliased(self))  # so that its data does not count as written
    examples:
      - f32[a, b].detach_() -> f32[a, b]
      - f32[a, b].t_().detach_() -> f32[b, a]
      - f32[a, b].t().detach().detach_() -> f32[b, a]
      - f32[2, 3].t().reshape(6).detach_() -> f32[6]
      - f32[4].unsafe_chunk(2)[0].detach_() -> f32[2]
      - f32[a, b][i64[n]].detach_() -> f32[n, b]
      - f32[a, b][:].detach_() -> invalid-argument
      - f32[a, b].t().t_().detach_() -> invalid-argument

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
      require_wanted_gradient(self, "a hook")
      return torch.utils.hooks.RemovableHandle({})
    examples:
      - f32[a].requires_grad_().$name(abs) is None -> False
      - torch.zeros(a, requires_grad=True).$name(abs) is None -> False
      - f32[a].$name(abs) is None -> invalid-argument
      - (f32[a].requires_grad_() * 2).$name(abs) is None -> invalid-argument

  - schema: python::retain_grad(Tensor self) -> ()
    python: [Tensor.retain_grad]
    meta: |
      require_wanted_gradient(self, "a retained gradient")
    examples:
      - (f32[a].requires_grad_().retain_grad(), f32[a].retain_grad()) -> invalid-argument
      - f32[a].requires_grad_().retain_grad() is None -> True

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
    meta: |
      return self.resize(tensor.shape)
    examples:
      - f32[a, 4].t().resize_as(i64[2, 2 * a]) -> f32[2, 2 * a]
      - (x := f32[a, 4]).resize_as(i64[4 * a]).is_alias_of(x) -> True
      - f32[6].resize_as(f32[7]) -> shape-mismatch
