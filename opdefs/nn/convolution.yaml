# Convolutions, plain and transposed.
uses:
  nn/windows: [counts_as_zero, per_axis, require_filled, require_gradient, wanted_gradients, window_count,
               window_span]

helpers: |
  def require_conv_channels(input, weight, bias, transposed, groups):
      """Returns the number of channels in the result."""
      require_argument(groups > 0, f"groups must be positive, not {groups}")
      rows, columns = weight.shape[:2]
      require(rows > 0 and rows % groups == 0,
              f"the {rows} rows of the weight {weight} do not form {groups} groups")
      taken, made = (rows, columns * groups) if transposed else (columns * groups, rows)
      grouped = "" if known(groups == 1) else f" in {groups} groups"
      require(input.shape[1] == taken,
              f"the weight {weight} takes {taken} channels{grouped}, but {input} has {input.shape[1]}")
      if bias is not None:
          require_shape(bias, [made], "the bias")
      return made

  def transposed_conv_size(size, kernel, stride, padding, dilation, extra, least=1):
      require_argument(extra < max(stride, dilation),
                       f"output_padding must be less than the stride {stride} or the dilation {dilation}, "
                       f"not {extra}")
      full = (size - 1) * stride + window_span(kernel, dilation) + extra
      require(full - 2 * padding >= least,
              f"a padding of {padding} on each side leaves nothing of a size of {full}")
      return full - 2 * padding

  def conv_strides(shape, input, weight, groups):
      """A result is channels-last if the input or the weight is, and the kernel knows that format."""
      if input.ndim == 3:
          # It runs on images of one row. A single channel can make even a contiguous one look channels-last.
          images = [tensor.unsqueeze(2) for tensor in (input.contiguous(), weight)]
          return replaced(conv_strides(inserted(shape, 2, 1), *images, groups), 2)
      for tensor in (input, weight):
          format = suggested_format(tensor)
          if format == torch.channels_last:
              return strides_for(shape, format)
          if format == torch.channels_last_3d and keeps_3d_format(input, weight, groups):
              return strides_for(shape, format)
      return strides_for(shape)

  def keeps_3d_format(input, weight, groups):
      return input.device.type != "cpu" or layout_choice(runs_on_onednn(input, weight, groups), default=True)

  def runs_on_onednn(input, weight, groups):
      """When the CPU leaves a convolution to oneDNN. Some processors do so for half precision too."""
      if input.device.type != "cpu" or input.dtype != torch.float32:
          return False
      wide = weight.ndim > 3 and min(weight.shape[-2:]) > 3
      large = (input.shape[0] > 1) | (groups > 1) | wide | (math.prod(input.shape[:4]) > 20480)
      return large & (input.shape[0] > 0)

  def convolved(input, weight, bias, stride, padding, dilation, transposed, output_padding, groups):
      require_rank(weight, (3, 4, 5), "the weight")
      require(input.ndim == weight.ndim,
              f"the input must be {weight.ndim}-d like the weight {weight}, not {input}")
      axes = weight.ndim - 2
      stride, dilation = per_axis(stride, axes, "stride", 1), per_axis(dilation, axes, "dilation", 1)
      padding = per_axis(padding, axes, "padding", 0)
      extra = per_axis(output_padding, axes, "output_padding", 0)
      channels = require_conv_channels(input, weight, bias, transposed, groups)
      windows = zip(input.shape[2:], weight.shape[2:], stride, padding, dilation)
      if transposed:
          least = 0 if known(input.shape[0] == 0) else 1
          sizes = [transposed_conv_size(*window, more, least) for window, more in zip(windows, extra)]
      else:
          sizes = [window_count(*window) for window in windows]
      if counts_as_zero(input.shape[1]):
          return new_like(input, [input.shape[0], 0, *sizes])
      require_filled(weight, 1)
      for size in input.shape[2:]:
          require(size > 0 or input.shape[0] == 0, f"{input} may be empty only in its batch or channels")
      require_same_dtype(input, weight, bias)
      dilated = not all(known(step == 1) for step in dilation)
      require_kernel_unless(
          input.shape[0] == 0, input, (torch.int64, *FLOATS) if transposed or dilated else REALS
      )
      shape = [input.shape[0], channels, *sizes]
      return make_tensor(shape, input.dtype, input.device, conv_strides(shape, input, weight, groups))

  def convolved_by_rank(axes, input, weight, bias, *options):
      """What `conv2d` and its kin add to `convolution`: the batch is optional, and numbers may be complex."""
      require_rank(input, (axes + 1, axes + 2))
      require_same_dtype(input, bias)
      if input.ndim == axes + 1:
          return convolved_by_rank(axes, input.unsqueeze(0), weight, bias, *options).squeeze(0)
      if input.dtype.is_complex:
          require_same_dtype(input, weight)
          parts = [None if tensor is None else tensor.real for tensor in (input, weight, bias)]
          return new_preserving(convolved(*parts, *options), input.dtype)
      return convolved(input, weight, bias, *options)

  def named_conv_padding(axes, input, weight, stride, padding, dilation):
      """The input and the numeric padding that do what "same" or "valid" says."""
      require_choice(padding, ("same", "valid"), "padding")
      if padding == "valid":
          return input, [0]
      require_rank(input, (axes + 1, axes + 2))
      require_rank(weight, axes + 2, "the weight")
      for step in stride:
          require_argument(step == 1, f'padding="same" needs a stride of 1, not {stride}')
      steps = per_axis(dilation, axes, "dilation", 1)
      totals = [step * (kernel - 1) for kernel, step in zip(weight.shape[2:], steps)]
      if not all(known(total % 2 == 0) for total in totals):
          input = aten.constant_pad_nd(input, [side for total in totals[::-1] for side in (0, total % 2)])
      return input, [total // 2 for total in totals]

ops:
  - schema:
      - aten::convolution(Tensor input, Tensor weight, Tensor? bias, SymInt[] stride, SymInt[] padding,
          SymInt[] dilation, bool transposed, SymInt[] output_padding, SymInt groups) -> Tensor
    python: [torch.convolution]
    saves: input, weight
    flops: convolution_flops(input, weight, result, transposed)
    backward_flops: input, weight
    meta: |
      return convolved(input, weight, bias, stride, padding, dilation, transposed, output_padding, groups)
    examples:
      - aten.convolution(f32[b, 4, n], f32[6, 2, 3], None, [2], [1], [1], False, [0], 2)
          -> f32[b, 6, (n + 1) // 2]
      - aten.convolution(f32[b, 4, n], f32[4, 3, 2], f32[6], [2], [0], [1], True, [0], 2) -> f32[b, 6, 2 * n]
      - aten.convolution(f32[4, 8], f32[6, 4, 3], None, [1], [0], [1], False, [0], 1) -> shape-mismatch
      - aten.convolution(c64[1, 4, 8], c64[6, 4, 3], None, [1], [0], [1], False, [0], 1) -> dtype-mismatch

  - schema: aten::_convolution(Tensor input, Tensor weight, Tensor? bias, SymInt[] stride, SymInt[] padding,
      SymInt[] dilation, bool transposed, SymInt[] output_padding, SymInt groups, bool benchmark,
      bool deterministic, bool cudnn_enabled, bool allow_tf32) -> Tensor
    python: [torch._convolution]
    saves: input, weight
    flops: convolution_flops(input, weight, result, transposed)
    backward_flops: input, weight
    meta: |
      return convolved(input, weight, bias, stride, padding, dilation, transposed, output_padding, groups)
    examples:
      - aten._convolution(f32[b, 4, n], f32[6, 4, 1], None, [1], [0], [1], False, [0], 1, False, False, True,
          True) -> f32[b, 6, n]

  - each:
      - n: 1
        examples:
          - F.conv1d(f32[b, 4, n], f32[8, 4, 5]) -> f32[b, 8, n - 4] if n >= 5
          - F.conv1d(f32[4, n], f32[8, 4, 4], padding="same") -> f32[8, n]
          - F.conv1d(c64[b, 4, 9], c64[8, 4, 3], dilation=2) -> c64[b, 8, 5];
              other gradients because PyTorch also saves sums of the real and imaginary parts
          - F.conv1d(f32[4, 20, 1].transpose(1, 2), f32[8, 1, 3]).stride() -> (144, 1, 8)
          - F.conv1d(f32[b, 4, 2], f32[8, 4, 3]) -> shape-mismatch
          - F.conv1d(f32[b, 4, n], f32[8, 4, 3], stride=2, padding="same") -> invalid-argument
      - n: 2
        examples:
          - F.conv2d(f32[b, 3, h, w], f32[8, 3, 3, 3], f32[8], 2, 1) -> f32[b, 8, (h + 1) // 2, (w + 1) // 2]
          - F.conv2d(f32[b, c, 5, 5], f32[8, 2, 1, 1], groups=4) -> f32[b, 8, 5, 5] if c == 8
          - F.conv2d(f32[2, 5, 5, 3].permute(0, 3, 1, 2), f32[8, 3, 2, 2]).stride() -> (128, 1, 32, 8)
          - F.conv2d(f32[b, 4, 5, 5], f32[8, 3, 1, 1]) -> shape-mismatch
          - F.conv2d(f16[b, 3, 5, 5], f32[8, 3, 1, 1]) -> dtype-mismatch
      - n: 3
        examples:
          - F.conv3d(f32[b, 3, 4, 28, 28], f32[8, 3, 2, 14, 14], stride=(2, 14, 14)) -> f32[b, 8, 2, 2, 2]
          - F.conv3d(f32[b, 3, 4, 4, 4], f32[8, 3, 1, 1, 1], f32[7]) -> shape-mismatch
    schema:
      - aten::conv${n}d(Tensor input, Tensor weight, Tensor? bias=None, SymInt[$n] stride=1,
          SymInt[$n] padding=0, SymInt[$n] dilation=1, SymInt groups=1) -> Tensor
      - aten::conv${n}d.padding(Tensor input, Tensor weight, Tensor? bias=None, SymInt[$n] stride=1,
          str padding="valid", SymInt[$n] dilation=1, SymInt groups=1) -> Tensor
    python: ["torch.conv${n}d", "F.conv${n}d"]
    saves: named_conv_padding($n, input, weight, stride, padding, dilation)[0] if padding == "same" else
      input, weight
    flops: convolution_flops(input, weight, result, False)
    backward_flops: input, weight
    meta: |
      if isinstance(padding, str):
          input, padding = named_conv_padding($n, input, weight, stride, padding, dilation)
      return convolved_by_rank($n, input, weight, bias, stride, padding, dilation, False, [0], groups)

  - each:
      - n: 1
        overload: ""
        examples:
          - F.conv_transpose1d(f32[b, 4, n], f32[4, 8, 4], stride=2, padding=1) -> f32[b, 8, 2 * n]
          - F.conv_transpose1d(f32[b, 4, n], f32[4, 8, 1], padding=2) -> f32[b, 8, n - 4] if n >= 5
          - F.conv_transpose1d(f32[1, 4, 5], f32[4, 8, 3], output_padding=1) -> invalid-argument
      - n: 2
        examples:
          - F.conv_transpose2d(f32[b, 4, h, w], f32[4, 3, 3, 3], None, 2, 1, 1, 2) -> f32[b, 6, 2 * h, 2 * w]
          - F.conv_transpose2d(f32[b, 4, h, w], f32[8, 4, 3, 3]) -> shape-mismatch
      - n: 3
        examples:
          - F.conv_transpose3d(f32[4, d, 2, 2], f32[4, 3, 2, 2, 2], stride=2) -> f32[3, 2 * d, 4, 4]
          - F.conv_transpose3d(i32[4, d, 2, 2], i32[4, 3, 2, 2, 2]) -> dtype-mismatch
    defaults: {overload: .input}
    schema: aten::conv_transpose${n}d$overload(Tensor input, Tensor weight, Tensor? bias=None,
      SymInt[$n] stride=1, SymInt[$n] padding=0, SymInt[$n] output_padding=0, SymInt groups=1,
      SymInt[$n] dilation=1) -> Tensor
    python: ["torch.conv_transpose${n}d", "F.conv_transpose${n}d"]
    saves: input, weight
    flops: convolution_flops(input, weight, result, True)
    backward_flops: input, weight
    meta: |
      return convolved_by_rank(
          $n, input, weight, bias, stride, padding, dilation, True, output_padding, groups
      )

  - schema: aten::conv_tbc(Tensor self, Tensor weight, Tensor bias, int pad=0) -> Tensor
    python: [torch.conv_tbc, F.conv_tbc]
    saves: self, weight, bias
    untraceable: needs_plain(self.shape)
    flops: product_flops(result, weight.shape[0] * weight.shape[1])
    backward_flops: self, weight
    meta: |
      require_rank(self, 3)
      require_rank(weight, 3, "the weight")
      require_same_dtype(self, weight)
      require_dtype(self, NUMBERS)
      (time, batch, channels), (kernel, taken, made) = self.shape, weight.shape
      require(channels == taken, f"the weight {weight} takes {taken} channels, but {self} has {channels}")
      require_shape(bias, [made], "the bias")
      self.view(time * batch, channels)  # the kernel reads it as a matrix, without copying
      return new_like(self, [time + 2 * pad - kernel + 1, batch, made])
    examples:
      - F.conv_tbc(f32[t, b, 4], f32[3, 4, 8], f32[8], 1) -> f32[t, b, 8]
      - F.conv_tbc(f32[t, b, 5], f32[3, 4, 8], f32[8], 1) -> shape-mismatch
      - F.conv_tbc(f32[b, t, 4].transpose(0, 1), f32[3, 4, 8], f32[8], 1) -> invalid-view

  - schema: aten::convolution_backward(Tensor grad_output, Tensor input, Tensor weight, SymInt[]? bias_sizes,
      SymInt[] stride, SymInt[] padding, SymInt[] dilation, bool transposed, SymInt[] output_padding,
      SymInt groups, bool[3] output_mask) -> (Tensor, Tensor, Tensor)
    saves: grad_output, input, weight
    flops: convolution_flops(input, weight, grad_output, transposed) * sum(output_mask[:2])
    meta: |
      require_kernel_unless(not any(output_mask[:2]), input, FLOATS)
      require_argument(transposed or not any(output_padding),
                       "only a transposed convolution has an output_padding")
      result = convolved(input, weight, None, stride, padding, dilation, transposed, output_padding, groups)
      require_gradient(grad_output, result)
      grads = [
          make_tensor(like.shape, like.dtype, like.device, conv_strides(like.shape, input, weight, groups))
          for like in (input, weight)
      ]
      of_input, of_weight, of_bias = wanted_gradients(
          output_mask, *grads, new_like(weight, [result.shape[1]])
      )
      if of_weight is None and of_bias is not None and runs_on_onednn(input, weight, groups):
          # It computes the last two together, and returns the weight's unasked, with 2 or 3 axes.
          of_weight = grads[1].unsqueeze(2) if weight.ndim == 3 else grads[1]
      return of_input, of_weight, of_bias
    examples:
      - aten.convolution_backward(f32[b, 6, n], f32[b, 4, n], f32[6, 4, 1], [6], [1], [0], [1], False, [0], 1,
          [True] * 3) -> (f32[b, 4, n], f32[6, 4, 1], f32[6]);
          other gradients because not each result depends on each operand;
          other costs because a second derivative is taken to cost what the first does
      - aten.convolution_backward(x := f32[2, 4, 5], x, f32[4, 4, 3], [4], [1], [1], [1], False, [0], 1,
          [False, False, True]) -> (None, f32[4, 4, 1, 3], f32[4]);
          stricter in dtype-mismatch because the forward op refuses dtypes that the bias alone never meets
      - aten.convolution_backward(f32[b, 5, n], f32[b, 4, n], f32[6, 4, 1], [6], [1], [0], [1], False, [0], 1,
          [True] * 3) -> shape-mismatch
