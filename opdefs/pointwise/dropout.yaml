# Dropout of single elements and of whole channels.
tags: [pointwise]
helpers: |
  def dropped(input, p, train, by_channel, inplace):
      """When nothing is dropped, the result is the input itself."""
      require_probability(p)
      if not train or (is_comparable(p) and known(p == 0)) or known(input.numel() == 0):
          return input
      if not (is_comparable(p) and known(p == 1)):
          require_dtype(input, FLOATS)
          if by_channel:
              require_min_rank(input, 2)
      if inplace:
          require_writable(input)
          mark_written(input)
          return input
      if by_channel:
          noise = new_like(input, [*input.shape[:2], *[1] * (input.ndim - 2)])
      else:
          noise = new_preserving(input)
      return elementwise([input, noise], input.dtype)

  def times_noise(input, p, train, by_channel, inplace):
      """For autograd. A GPU keeps a mask of bools where it can."""
      if not train or (is_comparable(p) and known(p == 0)) or known(input.numel() == 0):
          return input
      shape = [*input.shape[:2], *[1] * (input.ndim - 2)] if by_channel else input.shape
      dtype = input.dtype if input.is_cpu or by_channel or inplace else torch.bool
      noise = new_like(input, [] if is_comparable(p) and known(p == 1) else shape, dtype)
      return input.mul_(noise) if inplace else input * noise

ops:
  - each:
      - {name: dropout, by_channel: "False"}
      - {name: alpha_dropout, by_channel: "False"}
      - {name: feature_dropout, by_channel: "True", tags: []}
      - {name: feature_alpha_dropout, by_channel: "True", tags: []}
    schema: aten::$name(Tensor input, float p, bool train) -> Tensor
    python: [torch.$name]
    may_alias: true
    composite: |
      return times_noise(input, p, train, $by_channel, inplace=False)
    meta: |
      return dropped(input, p, train, $by_channel, inplace=False)
    examples:
      - torch.$name(f32[a, b], 0.1, True) -> f32[a, b]
      - torch.$name(x := i64[a], 0.1, False).is_alias_of(x) -> True
      - torch.$name(i64[2, 3], 0.1, True) -> dtype-mismatch

  - each:
      - {name: dropout_, by_channel: "False"}
      - {name: alpha_dropout_, by_channel: "False"}
      - {name: feature_dropout_, by_channel: "True", tags: []}
      - {name: feature_alpha_dropout_, by_channel: "True", tags: []}
    schema: aten::$name(Tensor(a!) self, float p, bool train) -> Tensor(a!)
    python: [torch.$name]
    composite: |
      return times_noise(self, p, train, $by_channel, inplace=True)
    meta: |
      return dropped(self, p, train, $by_channel, inplace=True)
    examples:
      - torch.$name(f32[a, b], 0.1, True) -> f32[a, b]
      - torch.$name(f32[1].expand(2, 3), 0.1, True) -> overlapping-write

  - each:
      - {name: dropout, training: "True", by_channel: "False"}
      - {name: dropout2d, training: "True", by_channel: "True", tags: []}
      - {name: alpha_dropout, training: "False", by_channel: "False"}
      - {name: feature_alpha_dropout, training: "False", by_channel: "True", tags: []}
    schema: functional::$name(Tensor input, float p=0.5, bool training=$training, Any inplace=False) -> Tensor
    python: [F.$name]
    may_alias: true
    composite: |
      return times_noise(input, p, training, $by_channel, inplace)
    untraceable: asks("$name" == "dropout" or not training or p == 0 or input.numel() > 0)
    meta: |
      require_probability(p, raises="ValueError")
      return dropped(input, p, training, $by_channel, inplace)
    examples:
      - F.$name(f32[n, c, h, w], training=True) -> f32[n, c, h, w]
      - F.$name(f32[a, b], 1.5) -> invalid-argument

  # An input of any other rank than `batched` gets a batch dimension of 1.
  - each:
      - {name: dropout1d, batched: 3, check: "require_rank(input, (2, 3))"}
      - {name: dropout3d, batched: 5, check: ""}
    schema: functional::$name(Tensor input, float p=0.5, bool training=True, Any inplace=False) -> Tensor
    python: [F.$name]
    may_alias: true
    tags: [view]
    composite: |
      if input.ndim == $batched:
          return times_noise(input, p, training, True, inplace)
      return times_noise(input.unsqueeze(0), p, training, True, inplace).squeeze(0)
    untraceable: asks(not training or p == 0 or input.numel() > 0)
    meta: |
      require_probability(p, raises="ValueError")
      $check
      if input.ndim == $batched:
          return dropped(input, p, training, True, inplace)
      return dropped(input.unsqueeze(0), p, training, True, inplace).squeeze(0)
    examples:
      - F.$name(f32[c, w]) -> f32[c, w]
      - F.$name(x := f32[c, w], training=False).is_alias_of(x) -> True
      - F.$name(f32[()]) -> shape-mismatch

  - schema: aten::native_dropout(Tensor input, float p, bool? train) -> (Tensor, Tensor)
    python: [torch.native_dropout]
    may_alias: true
    saves: result[1]
    no_gradient: result[1]
    meta: |
      if input.is_cpu:
          if is_unbacked(input.numel()):
              require(input.numel() != 0, f"the mask of an empty {input} would not be bool")
          if input.numel() == 0:
              return input, new_preserving(input)
      if train is None or train:
          require_probability(p)
          require_dtype(input, INEXACT + COMPLEX32)
      return new_preserving(input), new_preserving(input, torch.bool)
    examples:
      - torch.native_dropout(f16[a, b], 0.1, True) -> (f16[a, b], bool[a, b])
      - torch.native_dropout(f32[0], 0.1, True) -> (f32[0], f32[0]);
          other gradients because the mask of an empty input is no bool, and is saved
      - torch.native_dropout(f32[a], 1.5, True) -> invalid-argument

  - schema: aten::native_dropout_backward(Tensor grad_output, Tensor mask, float scale) -> Tensor
    saves: grad_output, mask
    no_derivative: mask
    meta: |
      return grad_output * mask * float(scale)
    examples:
      - aten.native_dropout_backward(f16[a, b], bool[a, b], 2.0) -> f16[a, b]
      - aten.native_dropout_backward(f32[2], bool[3], 2.0) -> shape-mismatch
