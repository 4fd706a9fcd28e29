# Resizing images: `F.interpolate` and the kernels behind it.
uses:
  nn/windows: [new_feature_map, require_filled, require_length]

helpers: |
  PIXELS = (torch.uint8, *FLOATS)
  ANTIALIASED = (torch.uint8, *FULL_FLOATS)

  def scaled_sizes(input, axes, output_size, scale_factors):
      require_rank(input, axes + 2)
      require_argument((output_size is None) != (scale_factors is None),
                       "give either a size or a scale factor", raises="ValueError")
      if output_size is not None:
          return output_size
      require_length(scale_factors, axes, "the scale factor")
      return [math.floor(size * factor) for size, factor in zip(input.shape[2:], scale_factors)]

  def require_resizable(shape, axes, output_size):
      require_length(output_size, axes, "the size")
      require(len(shape) == axes + 2, f"the input must be {axes + 2}-d, not of shape {list(shape)}")
      for size in (*shape[2:], *output_size):
          require(size > 0,
                  f"cannot resize {list(shape[2:])} to {list(output_size)}: every size must be positive")

  def upsampled(input, axes, output_size, scale_factors, dtypes):
      sizes = scaled_sizes(input, axes, output_size, scale_factors)
      require_resizable(input.shape, axes, sizes)
      require_filled(input, 1)
      only_copies = dtypes == ANTIALIASED and input.is_cpu and tuple(sizes) == input.shape[2:]
      require_kernel_unless(only_copies, input, dtypes, on_gpu=HALVES)
      return new_feature_map(input, sizes)

  def interpolation_kernel(mode, axes, antialias):
      """The op behind a mode of `F.interpolate` that blends neighbours."""
      kernels = {
          ("linear", 1, False): "upsample_linear1d",
          ("bilinear", 2, False): "upsample_bilinear2d",
          ("bilinear", 2, True): "_upsample_bilinear2d_aa",
          ("bicubic", 2, False): "upsample_bicubic2d",
          ("bicubic", 2, True): "_upsample_bicubic2d_aa",
          ("lanczos", 2, True): "_upsample_lanczos2d_aa",
          ("trilinear", 3, False): "upsample_trilinear3d",
      }
      takes = {key[0]: key[1] for key in kernels}[mode]
      require(axes == takes, f"the mode {mode!r} takes a {takes + 2}-d input, not a {axes + 2}-d one",
              raises="NotImplementedError")
      require_argument((mode, axes, antialias) in kernels,
                       f"the mode {mode!r} does not take antialias={antialias}", raises="ValueError")
      return getattr(aten, kernels[mode, axes, antialias])

ops:
  - each:
      - {name: upsample_nearest1d, n: 1, rest: "", scales: "float? scales=None"}
      - {name: upsample_nearest2d}
      - {name: upsample_nearest3d, n: 3, rest: ", 4, 4",
         scales: "float? scales_d=None, float? scales_h=None, float? scales_w=None"}
      - {name: _upsample_nearest_exact1d, n: 1, rest: "", scales: "float? scales=None"}
      - {name: _upsample_nearest_exact2d}
      - {name: _upsample_nearest_exact3d, n: 3, rest: ", 4, 4",
         scales: "float? scales_d=None, float? scales_h=None, float? scales_w=None"}
    defaults: {n: 2, rest: ", 4", scales: "float? scales_h=None, float? scales_w=None"}
    schema:
      - aten::$name(Tensor self, SymInt[$n] output_size, $scales) -> Tensor
      - aten::$name.vec(Tensor input, SymInt[]? output_size, float[]? scale_factors) -> Tensor
    meta: |
      return upsampled(input if self is None else self, $n, output_size, scale_factors, PIXELS)
    examples:
      - aten.$name(u8[b, c, n$rest], [m$rest]) -> u8[b, c, m$rest]
      - aten.$name.vec(f32[b, c, n$rest], None, [2.0] + [1.0] * ($n - 1)) -> f32[b, c, 2 * n$rest]
      - aten.$name(f32[b, c, n$rest], [0$rest]) -> shape-mismatch

  - each:
      - {name: upsample_linear1d, dtypes: FLOATS, n: 1, rest: "", scales: "float? scales=None"}
      - {name: upsample_bilinear2d, dtypes: PIXELS}
      - {name: upsample_bicubic2d, dtypes: PIXELS}
      - {name: _upsample_bilinear2d_aa, dtypes: ANTIALIASED}
      - {name: _upsample_bicubic2d_aa, dtypes: ANTIALIASED}
      - {name: _upsample_lanczos2d_aa, dtypes: ANTIALIASED}
      - {name: upsample_trilinear3d, dtypes: FLOATS, n: 3, rest: ", 4, 4",
         scales: "float? scales_d=None, float? scales_h=None, float? scales_w=None"}
    defaults: {n: 2, rest: ", 4", scales: "float? scales_h=None, float? scales_w=None"}
    schema:
      - aten::$name(Tensor self, SymInt[$n] output_size, bool align_corners, $scales) -> Tensor
      - aten::$name.vec(Tensor input, SymInt[]? output_size, bool align_corners,
          float[]? scale_factors) -> Tensor
    untraceable: asks(not "$name".endswith("_aa") or (input if self is None else self).numel() > 0)
    meta: |
      return upsampled(input if self is None else self, $n, output_size, scale_factors, $dtypes)
    examples:
      - aten.$name(f32[b, c, n$rest], [m$rest], False) -> f32[b, c, m$rest]
      - aten.$name.vec(f32[b, c, n$rest], None, False, [0.5] + [1.0] * ($n - 1))
          -> f32[b, c, n // 2$rest] if n >= 2
      - aten.$name(i64[b, c, n$rest], [2 * n$rest], False) -> dtype-mismatch

  - schema: functional::interpolate(Tensor input, Any size=None, Any scale_factor=None, str mode="nearest",
      bool? align_corners=None, bool? recompute_scale_factor=None, bool antialias=False) -> Tensor
    python: [F.interpolate]
    composite: true
    untraceable: asks(not antialias or input.numel() > 0)
    meta: |
      blending = ("linear", "bilinear", "bicubic", "trilinear", "lanczos")
      require_choice(mode, ("nearest", "nearest-exact", "area", *blending), "mode",
                     raises="NotImplementedError")
      require_rank(input, (3, 4, 5), raises="NotImplementedError")
      require_argument(size is None or not recompute_scale_factor,
                       "recompute_scale_factor needs a scale factor, not a size", raises="ValueError")
      axes = input.ndim - 2
      size, scale_factor = [
          given if given is None or isinstance(given, (list, tuple)) else [given] * axes
          for given in (size, scale_factor)
      ]
      for given, what in ((size, "the size"), (scale_factor, "the scale factor")):
          if given is not None:
              require_length(given, axes, what, raises="ValueError")
      sizes = scaled_sizes(input, axes, size, scale_factor)
      if mode in blending:
          require_argument(mode != "lanczos" or not align_corners, "the mode 'lanczos' cannot align corners",
                           raises="ValueError")
          return interpolation_kernel(mode, axes, antialias)(input, sizes, False)
      require_argument(align_corners is None and not antialias,
                       f"the mode {mode!r} takes neither align_corners nor antialias", raises="ValueError")
      kernel = f"adaptive_avg_pool{axes}d" if mode == "area" else f"upsample_nearest{axes}d"
      return getattr(aten, kernel)(input, sizes)
    examples:
      - F.interpolate(f32[b, c, h, w], scale_factor=2) -> f32[b, c, 2 * h, 2 * w]
      - F.interpolate(f32[b, c, n], scale_factor=1.5, mode="linear") -> f32[b, c, 3 * n // 2]
      - F.interpolate(f32[b, c, 10], scale_factor=1.3, mode="area") -> f32[b, c, 13]
      - F.interpolate(f32[b, c, h, w], (p, q), mode="bicubic", antialias=True) -> f32[b, c, p, q]
      - F.interpolate(i64[b, c, h, w], (h, w), mode="bicubic", antialias=True) -> i64[b, c, h, w]
      - F.interpolate(f32[2, 4, 4, 3].permute(0, 3, 1, 2), 8).stride() -> (192, 1, 24, 3)
      - F.interpolate(f32[c, h, w], 8, mode="bilinear") -> shape-mismatch
      - F.interpolate(f32[b, c, h, w], 8, 2.0) -> invalid-argument
      - F.interpolate(f32[b, c, h, w], (8, 8, 8)) -> invalid-argument
      - F.interpolate(f32[b, c, h, w], 8, align_corners=True) -> invalid-argument

  - schema: functional::upsample(Tensor input, Any size=None, Any scale_factor=None, str mode="nearest",
      bool? align_corners=None) -> Tensor
    python: [F.upsample]
    composite: true
    meta: |
      return F.interpolate(input, size, scale_factor, mode, align_corners)
    examples:
      - F.upsample(f32[b, c, n], scale_factor=3) -> f32[b, c, 3 * n]

  - each: [nearest, bilinear]
    schema: functional::upsample_$name(Tensor input, Any size=None, Any scale_factor=None) -> Tensor
    python: [F.upsample_$name]
    composite: true
    meta: |
      return F.interpolate(input, size, scale_factor, "$name")
    examples:
      - F.upsample_$name(f32[b, c, h, w], 8) -> f32[b, c, 8, 8]

  - each:
      - {name: upsample_nearest1d, n: 1, rank: 3, rest: "", options: "float? scales=None"}
      - {name: upsample_nearest2d, options: "float? scales_h=None, float? scales_w=None"}
      - {name: upsample_nearest3d, n: 3, rank: 5, rest: ", 4, 4", keeps_format: "False",
         options: "float? scales_d=None, float? scales_h=None, float? scales_w=None"}
      - {name: _upsample_nearest_exact1d, n: 1, rank: 3, rest: "", options: "float? scales=None"}
      - {name: _upsample_nearest_exact2d, options: "float? scales_h=None, float? scales_w=None"}
      - {name: _upsample_nearest_exact3d, n: 3, rank: 5, rest: ", 4, 4", keeps_format: "False",
         options: "float? scales_d=None, float? scales_h=None, float? scales_w=None"}
      - {name: upsample_linear1d, n: 1, rank: 3, rest: "", options: "bool align_corners, float? scales=None"}
      - {name: upsample_bilinear2d}
      - {name: upsample_bicubic2d, keeps_format: "False"}
      - {name: _upsample_bilinear2d_aa, dtypes: FULL_FLOATS}
      - {name: _upsample_bicubic2d_aa, dtypes: FULL_FLOATS, keeps_format: "False"}
      - {name: _upsample_lanczos2d_aa, dtypes: FULL_FLOATS, keeps_format: "False"}
      - {name: upsample_trilinear3d, n: 3, rank: 5, rest: ", 4, 4",
         options: "bool align_corners, float? scales_d=None, float? scales_h=None, float? scales_w=None"}
    defaults: {n: 2, rank: 4, rest: ", 4", dtypes: FLOATS, keeps_format: "True",
               options: "bool align_corners, float? scales_h=None, float? scales_w=None"}
    schema: aten::${name}_backward(Tensor grad_output, SymInt[$n] output_size, SymInt[$rank] input_size,
      $options) -> Tensor
    meta: |
      require_dtype(grad_output, $dtypes, "the gradient", on_gpu=HALVES)
      require_resizable(input_size, $n, output_size)
      require_shape(grad_output, [*input_size[:2], *output_size], "the gradient")
      return new_like(
          grad_output, input_size, format=suggested_format(grad_output) if $keeps_format else None
      )
    examples:
      - aten.${name}_backward(f32[b, c, m$rest], [m$rest], [b, c, n$rest], False) -> f32[b, c, n$rest]
      - aten.${name}_backward(f32[b, c, 5$rest], [6$rest], [b, c, n$rest], False) -> shape-mismatch
