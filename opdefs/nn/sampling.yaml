# Reading images at the positions of a grid, and making such grids.
uses:
  nn/windows: [require_at_least, require_filled, require_gradient]

helpers: |
  SAMPLING_MODES = ("bilinear", "nearest", "bicubic")
  SAMPLING_PADDINGS = ("zeros", "border", "reflection")

  def grid_sampled(input, grid, axes, interpolation_mode):
      require_rank(input, axes + 2)
      require_rank(grid, axes + 2, "the grid")
      require_kernel_unless(axes == 2 and grid.numel() == 0, input, FLOATS)
      require_same_dtype(input, grid)
      require(grid.shape[0] == input.shape[0],
              f"the input {input} and the grid {grid} must have the same batch")
      require(grid.shape[-1] == axes, f"each point of the grid {grid} must have {axes} coordinates")
      require_filled(input, 2)
      require_argument(axes == 2 or interpolation_mode != 2,
                       f"bicubic sampling takes a 4-d input, not {input}")
      return new_like(input, [*input.shape[:2], *grid.shape[1:-1]])

ops:
  - schema: aten::grid_sampler(Tensor input, Tensor grid, int interpolation_mode, int padding_mode,
      bool align_corners) -> Tensor
    python: [torch.grid_sampler]
    saves: input, grid
    meta: |
      require_rank(input, (4, 5))
      return grid_sampled(input, grid, input.ndim - 2, interpolation_mode)
    examples:
      - torch.grid_sampler(f32[b, c, h, w], f32[b, p, q, 2], 0, 0, False) -> f32[b, c, p, q]
      - torch.grid_sampler(f32[b, c, 4, 4, 4], f32[b, 2, 2, 2, 3], 2, 0, False) -> invalid-argument

  - each: [{name: grid_sampler_2d, n: 2, rest: ", 4"}, {name: grid_sampler_3d, n: 3, rest: ", 4, 4"}]
    schema: aten::$name(Tensor input, Tensor grid, int interpolation_mode, int padding_mode,
      bool align_corners) -> Tensor
    python: [torch.$name]
    saves: input, grid
    meta: |
      return grid_sampled(input, grid, $n, interpolation_mode)
    examples:
      - torch.$name(f32[b, c, n$rest], f32[b, m$rest, $n], 0, 0, False) -> f32[b, c, m$rest]
      - torch.$name(f32[b, c, n$rest], f32[b, m$rest, 1], 0, 0, False) -> shape-mismatch

  - schema: functional::grid_sample(Tensor input, Tensor grid, str mode="bilinear", str padding_mode="zeros",
      bool? align_corners=None) -> Tensor
    python: [F.grid_sample]
    composite: true
    meta: |
      require_choice(mode, SAMPLING_MODES, "mode")
      require_choice(padding_mode, SAMPLING_PADDINGS, "padding_mode")
      return aten.grid_sampler(
          input, grid, SAMPLING_MODES.index(mode), SAMPLING_PADDINGS.index(padding_mode), bool(align_corners)
      )
    examples:
      - F.grid_sample(f32[b, c, h, w], f32[n, p, q, 2]) -> f32[b, c, p, q] if b == n
      - F.grid_sample(f16[b, c, h, w], f32[b, p, q, 2]) -> dtype-mismatch

  - each: [{n: 2, rest: ", 4"}, {n: 3, rest: ", 4, 4"}]
    schema: aten::grid_sampler_${n}d_backward(Tensor grad_output, Tensor input, Tensor grid,
      int interpolation_mode, int padding_mode, bool align_corners, bool[2] output_mask) -> (Tensor, Tensor)
    saves: grad_output, input, grid
    meta: |
      require_gradient(grad_output, grid_sampled(input, grid, $n, interpolation_mode))
      return new_like(input) if output_mask[0] else None, new_like(grid)
    examples:
      - aten.grid_sampler_${n}d_backward(f32[b, c, m$rest], f32[b, c, n$rest], f32[b, m$rest, $n], 0, 0,
          False, [True, True]) -> (f32[b, c, n$rest], f32[b, m$rest, $n]);
          other gradients because not each result depends on each operand

  - schema: aten::affine_grid_generator(Tensor theta, SymInt[] size, bool align_corners) -> Tensor
    python: [torch.affine_grid_generator]
    flops: product_flops(result, theta.shape[-1])
    meta: |
      require_argument(len(size) in (4, 5), f"size must be that of a 4-d or 5-d batch of images, not {size}")
      require_dtype(theta, NUMBERS, "theta")
      if theta.is_cpu and theta.dtype in HALVES:
          require(min(size[2:]) > 1,
                  f"the CPU makes no {theta.dtype} grid with a side of 1, as in {size}", "dtype-mismatch")
      axes = len(size) - 2
      require_shape(theta, [size[0], axes, axes + 1], f"for images of {size}, theta")
      return new_like(theta, [size[0], *size[2:], axes])
    examples:
      - torch.affine_grid_generator(f32[b, 3, 4], [b, c, d, h, w], True) -> f32[b, d, h, w, 3]
      - torch.affine_grid_generator(f32[b, 3, 3], [b, c, h, w], True) -> shape-mismatch;
          stricter in shape-mismatch because PyTorch checks theta only for a grid that is not empty

  - schema: functional::affine_grid(Tensor theta, SymInt[] size, bool? align_corners=None) -> Tensor
    python: [F.affine_grid]
    raises: [ValueError, RuntimeError]
    composite: true
    meta: |
      require_dtype(theta, FLOATS, "theta")
      require_at_least(size, 1, "size")
      return aten.affine_grid_generator(theta, size, bool(align_corners))
    examples:
      - F.affine_grid(f32[b, 2, 3], (b, c, h, w)) -> f32[b, h, w, 2]
      - F.affine_grid(f32[b, 2, 3], (b, c, 0, w)) -> invalid-argument
