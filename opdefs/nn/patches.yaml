# Moving elements between channels and space: patches as columns, and pixel and channel shuffles.
uses:
  nn/normalization: [require_channel_groups]
  nn/windows: [counts_as_zero, new_feature_map, require_at_least, require_feature_map, require_length,
               require_not_in_format, window_count]

helpers: |
  def patch_count(sizes, kernel_size, dilation, padding, stride):
      arguments = {"kernel_size": kernel_size, "stride": stride, "padding": padding, "dilation": dilation}
      for what, values in arguments.items():
          require_length(values, 2, what)
          require_at_least(values, 0 if what == "padding" else 1, what)
      return math.prod(window_count(*window) for window in zip(sizes, *arguments.values()))

  def require_shuffled_images(self, factor):
      require_dtype(self, BOOL + NUMBERS)
      require_min_rank(self, 3)
      require_argument(factor > 0, f"the factor must be positive, not {factor}")

ops:
  - schema: aten::im2col(Tensor self, int[2] kernel_size, int[2] dilation, int[2] padding,
      int[2] stride) -> Tensor
    untraceable: asks([size > 0 for size in self.shape[-3:]])
    meta: |
      require_dtype(self, BOOL + INEXACT)
      require_feature_map(self, 2)
      patches = patch_count(self.shape[-2:], kernel_size, dilation, padding, stride)
      return new_like(self, [*self.shape[:-3], self.shape[-3] * math.prod(kernel_size), patches])
    examples:
      - aten.im2col(f32[c, h, w], [3, 3], [1, 1], [1, 1], [1, 1]) -> f32[9 * c, h * w]
      - aten.im2col(f32[c, 2, 2], [3, 3], [1, 1], [0, 0], [1, 1]) -> shape-mismatch

  - schema: functional::unfold(Tensor input, int[2] kernel_size, int[2] dilation=1, int[2] padding=0,
      int[2] stride=1) -> Tensor
    python: [F.unfold]
    untraceable: asks([size > 0 for size in input.shape[-3:]])
    meta: |
      return aten.im2col(input, kernel_size, dilation, padding, stride)
    examples:
      - F.unfold(f32[b, 3, 4 * h, 4 * w], 4, stride=4) -> f32[b, 48, h * w]
      - F.unfold(i64[b, 3, 4, 4], 2) -> dtype-mismatch

  - schema: aten::col2im(Tensor self, SymInt[2] output_size, int[2] kernel_size, int[2] dilation,
      int[2] padding, int[2] stride) -> Tensor
    untraceable: asks([size > 0 for size in self.shape[-2:]])
    meta: |
      require_dtype(self, BOOL + INEXACT)
      require_feature_map(self, 1)
      require_length(output_size, 2, "output_size")
      patches, area = patch_count(output_size, kernel_size, dilation, padding, stride), math.prod(kernel_size)
      require(self.shape[-2] % area == 0,
              f"the {self.shape[-2]} rows of {self} do not form channels of {area} elements")
      require(self.shape[-1] == patches,
              f"an image of {output_size} has {patches} patches, but {self} holds {self.shape[-1]}")
      return new_like(self, [*self.shape[:-2], self.shape[-2] // area, *output_size])
    examples:
      - aten.col2im(f32[r, n], [4, 4], [2, 2], [1, 1], [0, 0], [2, 2])
          -> f32[r // 4, 4, 4] if r % 4 == 0 and n == 4
      - aten.col2im(f32[8, 5], [4, 4], [2, 2], [1, 1], [0, 0], [2, 2]) -> shape-mismatch

  - schema: functional::fold(Tensor input, SymInt[2] output_size, int[2] kernel_size, int[2] dilation=1,
      int[2] padding=0, int[2] stride=1) -> Tensor
    python: [F.fold]
    untraceable: asks([size > 0 for size in input.shape[-2:]])
    meta: |
      return aten.col2im(input, output_size, kernel_size, dilation, padding, stride)
    examples:
      - F.fold(f32[b, 27, h * w], (h, w), 3, padding=1) -> f32[b, 3, h, w]
      - F.fold(f32[b, 26, 16], 4, 3, padding=1) -> shape-mismatch

  - schema: aten::pixel_shuffle(Tensor self, int upscale_factor) -> Tensor
    python: [torch.pixel_shuffle, F.pixel_shuffle]
    meta: |
      require_shuffled_images(self, upscale_factor)
      (channels, height, width), area = self.shape[-3:], upscale_factor**2
      require(channels % area == 0, f"the {channels} channels of {self} do not form groups of {area}")
      require_not_in_format(self, torch.channels_last_3d)
      return new_feature_map(self, [channels // area, height * upscale_factor, width * upscale_factor])
    examples:
      - F.pixel_shuffle(f32[b, c, h, w], 2) -> f32[b, c // 4, 2 * h, 2 * w] if c % 4 == 0
      - F.pixel_shuffle(f32[b, 6, h, w], 2) -> shape-mismatch

  - schema: aten::pixel_unshuffle(Tensor self, int downscale_factor) -> Tensor
    python: [torch.pixel_unshuffle, F.pixel_unshuffle]
    meta: |
      require_shuffled_images(self, downscale_factor)
      (channels, height, width), side = self.shape[-3:], downscale_factor
      require(height % side == 0 and width % side == 0,
              f"{self} does not divide into squares of {side} pixels a side")
      if counts_as_zero(self.numel()):
          return new_like(self)  # PyTorch returns an empty input as it is
      require_not_in_format(self, torch.channels_last_3d)
      return new_feature_map(self, [channels * side**2, height // side, width // side])
    examples:
      - F.pixel_unshuffle(f32[c, h, 6], 3) -> f32[9 * c, h // 3, 2] if h % 3 == 0
      - F.pixel_unshuffle(f32[0, 3, 4, 4], 2) -> f32[0, 3, 4, 4]
      - F.pixel_unshuffle(f32[c, 4, 6], 3) -> shape-mismatch

  - each:
      - channel_shuffle
      - {name: native_channel_shuffle, no_derivative: true}
    schema: aten::$name(Tensor self, SymInt groups) -> Tensor
    python: [torch.$name, F.$name]
    untraceable: asks(self.numel() > 0)
    meta: |
      require_shuffled_images(self, groups)
      require_channel_groups(self, self.shape[1], groups, None)
      return new_feature_map(self, [])
    examples:
      - F.$name(f32[b, c, h, w], 2) -> f32[b, c, h, w] if c % 2 == 0
      - F.$name(f32[b, 4], 2) -> shape-mismatch
