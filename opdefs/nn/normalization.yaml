# Normalisation by the input's own statistics: layer, RMS, group, weight and the like.
uses:
  nn/pooling: [AVERAGED]
  nn/windows: [counts_as_zero, new_feature_map, require_gradient, wanted_gradients]

helpers: |
  def statistics_dtype(input, *parameters):
      """Checks the dtypes. Parameters match the input, except that half precision may have float32 ones."""
      require_dtype(input, FLOATS)
      given = [tensor for tensor in parameters if tensor is not None]
      mixed = input.dtype in HALVES and len(given) > 0 and given[0].dtype == torch.float32
      require_same_dtype(*([] if mixed else [input]), *given)
      return torch.float32 if mixed or (input.dtype in HALVES and input.device.type != "cpu") else input.dtype

  def layer_statistics_shape(input, normalized_shape, weight, bias=None):
      """Checks the shapes, and returns that of a mean over the normalised dimensions."""
      count = len(normalized_shape)
      require_argument(count > 0, "normalized_shape must not be empty")
      require(input.shape[-count:] == tuple(normalized_shape),
              f"{input} must end in the normalized_shape {normalized_shape}")
      for what, tensor in (("the weight", weight), ("the bias", bias)):
          if tensor is not None:
              require_shape(tensor, normalized_shape, what)
      return [*input.shape[:-count], *[1] * count]

  def require_channel_groups(input, channels, groups, weight, bias=None):
      require_argument(groups > 0, f"the number of groups must be positive, not {groups}")
      require(channels % groups == 0, f"the {channels} channels of {input} do not form {groups} groups")
      for what, tensor in (("the weight", weight), ("the bias", bias)):
          if tensor is not None:
              require_shape(tensor, [channels], what)

  def new_group_normed(input):
      return new_feature_map(input, []) if input.device.type == "cpu" else new_like(input)

  def group_norm_saves(input, weight, groups):
      """The operands as the kernel reads them, and each group's mean and spread."""
      read = input.contiguous(memory_format=suggested_format(input)) if input.is_cpu else input.contiguous()
      statistics = [new_like(input, [input.shape[0], groups]) for _ in range(2)]
      return read, None if weight is None else weight.contiguous(), statistics

ops:
  - schema: aten::layer_norm(Tensor input, SymInt[] normalized_shape, Tensor? weight=None, Tensor? bias=None,
      float eps=1e-05, bool cudnn_enable=True) -> Tensor
    python: [torch.layer_norm, F.layer_norm]
    composite: |
      return aten.native_layer_norm(input, normalized_shape, weight, bias, eps)[0]
    meta: |
      layer_statistics_shape(input, normalized_shape, weight, bias)
      statistics_dtype(input, weight, bias)
      return new_like(input)
    examples:
      - F.layer_norm(f32[b, s, d], (64,), f32[64], f32[64]) -> f32[b, s, 64] if d == 64
      - F.layer_norm(bf16[b, 8, 4].transpose(1, 2), [4, 8], f32[4, 8]).stride() -> (32, 8, 1)
      - F.layer_norm(f32[b, 8], [4]) -> shape-mismatch
      - F.layer_norm(f32[b, 8], [8], f16[8]) -> dtype-mismatch

  - schema: aten::native_layer_norm(Tensor input, SymInt[] normalized_shape, Tensor? weight, Tensor? bias,
      float eps) -> (Tensor, Tensor, Tensor)
    python: [torch.native_layer_norm]
    saves: input, weight, bias, result[1:]
    no_gradient: result[1:]
    meta: |
      shape = layer_statistics_shape(input, normalized_shape, weight, bias)
      dtype = statistics_dtype(input, weight, bias)
      return new_like(input), new_like(input, shape, dtype), new_like(input, shape, dtype)
    examples:
      - aten.native_layer_norm(f16[b, s, d], [d], f32[d], None, 1e-5)
          -> (f16[b, s, d], f32[b, s, 1], f32[b, s, 1])
      - aten.native_layer_norm(f32[b, d], [], None, None, 1e-5) -> invalid-argument

  - schema: aten::native_layer_norm_backward(Tensor grad_out, Tensor input, SymInt[] normalized_shape,
      Tensor mean, Tensor rstd, Tensor? weight, Tensor? bias, bool[3] output_mask) -> (Tensor, Tensor, Tensor)
    saves: grad_out, input, weight, mean, rstd
    no_derivative: mean, rstd
    meta: |
      rows = math.prod(layer_statistics_shape(input, normalized_shape, weight, bias))
      require(mean.numel() == rows and rstd.numel() == rows,
              f"{mean} and {rstd} must each have {rows} elements")
      require_gradient(grad_out, input)
      statistics_dtype(input, weight, mean, rstd)
      for what, given, wanted in zip(("weight", "bias"), (weight, bias), output_mask[1:]):
          require_argument(given is not None or not wanted,
                           f"output_mask asks for the gradient of a {what} that is None")
      return wanted_gradients(
          output_mask, *[None if like is None else new_like(like) for like in (input, weight, bias)]
      )
    examples:
      - aten.native_layer_norm_backward(f32[b, d], f32[b, d], [d], f32[b, 1], f32[b, 1], f32[d], None,
          [True, True, False]) -> (f32[b, d], f32[d], None);
          other gradients because not each result depends on each operand
      - aten.native_layer_norm_backward(x := f32[b, d], x, [d], f32[b, 1], f32[b, 1], f32[d], None,
          [True] * 3) -> invalid-argument
      - aten.native_layer_norm_backward(f32[4, d], f32[4, d], [d], f32[3, 1], f32[3, 1], None, None,
          [True, False, False]) -> shape-mismatch;
          stricter in shape-mismatch because the kernel reads past the end of the statistics

  - schema: aten::rms_norm(Tensor input, SymInt[] normalized_shape, Tensor? weight=None,
      float? eps=None) -> Tensor
    python: [torch.rms_norm, F.rms_norm]
    composite: true
    meta: |
      return aten._fused_rms_norm(input, normalized_shape, weight, eps)[0]
    examples:
      - F.rms_norm(bf16[b, s, d], [d], f32[d]) -> bf16[b, s, d]
      - F.rms_norm(f32[b, 8], [8], f32[4]) -> shape-mismatch

  - schema: aten::_fused_rms_norm(Tensor input, int[] normalized_shape, Tensor? weight, float? eps)
      -> (Tensor, Tensor)
    python: [torch._fused_rms_norm]
    composite: |
      wide = input.to(promote_types(input.dtype, torch.float32))
      scale = wide.pow(2).mean(list(range(-len(normalized_shape), 0)), True).rsqrt()
      return (wide * scale if weight is None else wide * scale * weight).to(input.dtype), scale
    meta: |
      require_dtype(input, INEXACT)
      shape = layer_statistics_shape(input, normalized_shape, weight)
      return new_feature_map(input, []), new_like(input, shape, promote_types(input.dtype, torch.float32))
    examples:
      - aten._fused_rms_norm(f16[b, d], [d], None, None) -> (f16[b, d], f32[b, 1])
      - aten._fused_rms_norm(i64[b, d], [d], None, None) -> dtype-mismatch

  - schema: aten::group_norm(Tensor input, int num_groups, Tensor? weight=None, Tensor? bias=None,
      float eps=1e-05, bool cudnn_enabled=True) -> Tensor
    python: [torch.group_norm]
    saves: group_norm_saves(input, weight, num_groups)
    meta: |
      require_min_rank(input, 2)
      require_channel_groups(input, input.shape[1], num_groups, weight, bias)
      statistics_dtype(input, weight, bias)
      return new_group_normed(input)
    examples:
      - torch.group_norm(f32[b, c, n], 4) -> f32[b, c, n] if c % 4 == 0
      - torch.group_norm(f32[b, 8, n], 4, f32[4]) -> shape-mismatch

  - schema: functional::group_norm(Tensor input, int num_groups, Tensor? weight=None, Tensor? bias=None,
      float eps=1e-05) -> Tensor
    python: [F.group_norm]
    saves: group_norm_saves(input, weight, num_groups)
    untraceable: asks(more_than_one(input.numel() // num_groups), input.ndim < 4 or input.shape[-1] > 0)
    meta: |
      result = aten.group_norm(input, num_groups, weight, bias, eps)
      require(input.numel() != num_groups,
              f"each of the {num_groups} groups of {input} would hold a single value", raises="ValueError")
      return result
    examples:
      - F.group_norm(f32[b, 64, h, w], 32, f32[64], f32[64]) -> f32[b, 64, h, w]
      - F.group_norm(f32[1, 4], 4) -> shape-mismatch

  - schema: aten::native_group_norm(Tensor input, Tensor? weight, Tensor? bias, SymInt N, SymInt C,
      SymInt HxW, int group, float eps) -> (Tensor, Tensor, Tensor)
    python: [torch.native_group_norm]
    saves: input, weight, result[1:]
    meta: |
      require_channel_groups(input, C, group, weight, bias)
      require(input.numel() == N * C * HxW, f"{input} does not hold {N} x {C} x {HxW} elements")
      packed = contiguity(input, suggested_format(input))
      require_of_layout(packed,
                        f"{input} must be contiguous or channels-last", "invalid-argument",
                        "use `F.group_norm`")
      dtype = statistics_dtype(input, weight, bias)
      return new_group_normed(input), new_like(input, [N, group], dtype), new_like(input, [N, group], dtype)
    examples:
      - aten.native_group_norm(f32[b, 8, n], None, None, b, 8, n, 2, 1e-5)
          -> (f32[b, 8, n], f32[b, 2], f32[b, 2]);
          other gradients because the statistics require one, but pass none on
      - aten.native_group_norm(f32[b, 8, 4], None, None, b, 8, 5, 2, 1e-5) -> shape-mismatch
      - aten.native_group_norm(f32[b, 4, 8].transpose(1, 2), None, None, b, 8, 4, 2, 1e-5) -> invalid-argument

  - schema: aten::native_group_norm_backward(Tensor grad_out, Tensor input, Tensor mean,
      Tensor rstd, Tensor? weight, SymInt N, SymInt C, SymInt HxW, int group, bool[3] output_mask)
      -> (Tensor, Tensor, Tensor)
    no_derivative: true
    meta: |
      require_channel_groups(input, C, group, weight)
      require_same_dtype(input, grad_out)
      elements, groups = N * C * HxW, N * group
      for tensor, count in ((input, elements), (grad_out, elements), (mean, groups), (rstd, groups)):
          require(tensor.numel() == count, f"{tensor} must have {count} elements")
      dtype = statistics_dtype(input, mean, rstd, weight)
      return wanted_gradients(
          output_mask, new_group_normed(input), new_like(input, [C], dtype), new_like(input, [C], dtype)
      )
    examples:
      - aten.native_group_norm_backward(x := f32[b, 8, n], x, f32[b, 2], f32[b, 2], f32[8], b, 8, n, 2,
          [True] * 3) -> (f32[b, 8, n], f32[8], f32[8])
      - aten.native_group_norm_backward(x := f32[b, 8, n], x, f32[b, 4], f32[b, 4], f32[8], b, 8, n, 2,
          [True] * 3) -> shape-mismatch

  - schema: aten::norm_except_dim(Tensor v, int pow=2, int dim=0) -> Tensor
    python: [torch.norm_except_dim]
    saves: v if dim in (-1, 0, v.ndim - 1) else ..., result
    meta: |
      require_dtype(v, INEXACT)
      if dim == -1:  # here it means "no dimension", not the last
          return new_like(v, [], v.dtype.to_real())
      require_min_rank(v, 1)
      dim = wrap_dim(dim, v.ndim)
      require(v.shape[dim] > 0, f"dimension {dim} of {v} must not be empty")
      return new_like(v, replaced([1] * v.ndim, dim, v.shape[dim]), v.dtype.to_real())
    examples:
      - torch.norm_except_dim(f32[a, b, c], 2, 1) -> f32[1, b, 1]
      - torch.norm_except_dim(f32[a, b, c], 2, -1) -> f32[()]
      - torch.norm_except_dim(f32[a, b], 2, 2) -> invalid-argument

  - schema: aten::_weight_norm(Tensor v, Tensor g, int dim=0) -> Tensor
    python: [torch._weight_norm]
    composite: |
      v, g = v.contiguous(), g.contiguous()
      if dim in (0, v.ndim - 1) and v.dtype != torch.float16:
          return aten._weight_norm_interface(v, g, dim)[0]
      return v * (g / aten.norm_except_dim(v, 2, dim))
    meta: |
      if dim in (0, v.ndim - 1):
          return aten._weight_norm_interface(v, g, dim)[0]
      return v.contiguous() * (g / aten.norm_except_dim(v, 2, dim))
    examples:
      - torch._weight_norm(f32[a, b, k], f32[1, 1, k], 2) -> f32[a, b, k]
      - torch._weight_norm(f16[a, b], f32[a, 1]) -> dtype-mismatch
      - torch._weight_norm(f32[a, 4, k], f32[1, 3, 1], 1) -> shape-mismatch

  - schema: aten::_weight_norm_interface(Tensor v, Tensor g, int dim=0) -> (Tensor, Tensor)
    python: [torch._weight_norm_interface]
    saves: v, g, result[1]
    no_gradient: result[1]
    meta: |
      require_dtype(v, FLOATS)
      require_same_dtype(v, g)
      require_min_rank(v, 1)
      require_argument(dim in (0, v.ndim - 1),
                       f"dim must be the first or the last dimension of {v}, not {dim}")
      require(v.shape[dim] > 0, f"dimension {dim} of {v} must not be empty")
      require(g.numel() == v.shape[dim],
              f"{g} must have one element for each of the {v.shape[dim]} slices of {v}")
      return new_like(v), make_tensor(g.shape, promote_types(g.dtype, torch.float32), g.device, g.stride())
    examples:
      - aten._weight_norm_interface(bf16[a, b], bf16[a, 1]) -> (bf16[a, b], f32[a, 1])
      - aten._weight_norm_interface(f32[a, b], f32[a, 2][:, :1])[1].stride() -> (2, 1)
      - aten._weight_norm_interface(f32[4, b], f32[3, 1]) -> shape-mismatch;
          stricter in shape-mismatch because the kernel reads past the end of g

  - schema: aten::_weight_norm_interface_backward(Tensor grad_w, Tensor saved_v, Tensor saved_g,
      Tensor saved_norms, int dim) -> (Tensor, Tensor)
    no_derivative: true
    meta: |
      weight, norms = aten._weight_norm_interface(saved_v, saved_g, dim)
      require_gradient(grad_w, weight)
      require_shape(saved_norms, norms.shape, "saved_norms")
      require_same_dtype(norms, saved_norms)
      for tensor in (saved_v, saved_g, saved_norms):
          require_contiguous(tensor, "a saved tensor")
      return new_like(saved_v), new_like(saved_g)
    examples:
      - aten._weight_norm_interface_backward(f32[a, b], f32[a, b], f32[a, 1], f32[a, 1], 0)
          -> (f32[a, b], f32[a, 1])

  - schema: functional::normalize(Tensor input, float p=2.0, int[1]? dim=1, float eps=1e-12,
      Tensor? out=None) -> Tensor
    python: [F.normalize]
    may_alias: true
    composite: |
      return torch.div(input, input.norm(p, dim, True).clamp_min(eps).expand(input.shape), out=out)
    meta: |
      norms = torch.linalg.vector_norm(input, p, dim, keepdim=True)
      return torch.div(input, norms.expand(input.shape), out=out)
    examples:
      - F.normalize(f32[b, d], dim=-1) -> f32[b, d]
      - F.normalize(f32[d]) -> invalid-argument

  - schema: functional::local_response_norm(Tensor input, int size, float alpha=0.0001, float beta=0.75,
      float k=1.0) -> Tensor
    python: [F.local_response_norm]
    may_alias: true
    saves: input, ...
    untraceable: asks(input.numel() > 0)
    meta: |
      require_min_rank(input, 3, raises="ValueError")
      if known(input.numel() == 0) or (input.dtype.is_integer and counts_as_zero(input.numel())):
          return input
      require_argument(size > 0, f"size must be positive, not {size}")
      require_dtype(input, AVERAGED if input.ndim == 3 else (torch.int64, *FULL_FLOATS), on_gpu=HALVES)
      if input.ndim > 4:  # the squares are viewed as a batch of volumes
          (input * input).view(*input.shape[:3], math.prod(input.shape[3:]))
      return input / new_like(input, dtype=float_type(input.dtype))
    examples:
      - F.local_response_norm(f32[b, c, h, w], 5) -> f32[b, c, h, w]
      - F.local_response_norm(f32[b, c], 5) -> shape-mismatch
