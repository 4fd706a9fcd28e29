# Batch and instance normalisation, which keep running statistics for each channel.
uses:
  nn/normalization: [statistics_dtype]
  nn/windows: [new_feature_map, require_filled, require_gradient, wanted_gradients]

helpers: |
  def require_per_channel(input, **vectors):
      require_min_rank(input, 2)
      for what, tensor in vectors.items():
          if tensor is not None:
              require(tensor.shape == input.shape[1:2],
                      f"{input} has {input.shape[1]} channels, but {what} is {tensor}")

  def require_channel_to_read(count, weight, bias):
      """Given an empty input, PyTorch still applies the first weight and bias."""
      require(count > 0 or (weight is None and bias is None),
              "a weight or a bias needs at least one channel to apply to")

  def require_running_statistics(running_mean, running_var, training):
      given = [tensor for tensor in (running_mean, running_var) if tensor is not None]
      require_argument(len(given) != 1, "running_mean and running_var must be given together")
      require_argument(training or len(given) == 2, "evaluation needs running_mean and running_var")
      if training:
          for tensor in given:
              mark_written(tensor)

  def new_batch_normed(input):
      """The first memory format that the input fits, or else the nearest."""
      formats = {4: [torch.channels_last], 5: [torch.channels_last_3d]}.get(input.ndim)
      for format in [torch.contiguous_format, *formats] if formats else []:
          if has_format(input, format):
              return new_like(input, format=format)
      return new_feature_map(input, [])

  def batch_normed(input, weight, bias, running_mean, running_var, training):
      """The result, with the mean and inverse deviation that the backward pass reads."""
      require_per_channel(input, weight=weight, bias=bias, running_mean=running_mean, running_var=running_var)
      require_running_statistics(running_mean, running_var, training)
      dtype = statistics_dtype(input, weight, bias, running_mean, running_var)
      saved = [input.shape[1] if training or input.device.type != "cpu" else 0]
      return new_batch_normed(input), new_like(input, saved, dtype), new_like(input, saved, dtype)

  def native_batch_normed(input, weight, bias, running_mean, running_var, training):
      require(not training or input.numel() > 0, f"cannot take the statistics of the empty {input}")
      return batch_normed(input, weight, bias, running_mean, running_var, training)

ops:
  - schema: aten::batch_norm(Tensor input, Tensor? weight, Tensor? bias, Tensor? running_mean,
      Tensor? running_var, bool training, float momentum, float eps, bool cudnn_enabled) -> Tensor
    python: [torch.batch_norm]
    composite: |
      if known(input.numel() == 0):
          return input + sum(tensor[0] for tensor in (weight, bias) if tensor is not None)
      return aten.native_batch_norm(input, weight, bias, running_mean, running_var, training, 0.1, eps)[0]
    untraceable: asks(input.numel() > 0)
    meta: |
      if known(input.numel() == 0):  # it is cloned, and checked no further
          given = [tensor[0] for tensor in (weight, bias) if tensor is not None]
          return new_like(input, dtype=result_type(input, *given))
      # Where all is contiguous, the kernel reads the weight and bias as flat memory.
      if known(contiguity(input)):
          weight, bias = [
              tensor.flatten() if tensor is not None and has_format(tensor) else tensor
              for tensor in (weight, bias)
          ]
      result, _, _ = batch_normed(input, weight, bias, running_mean, running_var, training)
      require_channel_to_read(input.shape[1], weight, bias)
      return result
    examples:
      - torch.batch_norm(f32[b, 8, n], None, None, f32[8], f32[8], False, 0.1, 1e-5, True) -> f32[b, 8, n]
      - torch.batch_norm(u8[0], None, None, None, None, True, 0.1, 1e-5, True) -> u8[0]
      - torch.batch_norm(f32[b, 8, n], None, None, None, None, False, 0.1, 1e-5, True) -> invalid-argument

  - schema: functional::batch_norm(Tensor input, Tensor? running_mean, Tensor? running_var,
      Tensor? weight=None, Tensor? bias=None, bool training=False, float momentum=0.1,
      float eps=1e-05) -> Tensor
    python: [F.batch_norm]
    composite: true
    untraceable: |
      asks(not training or more_than_one(input.shape[0] * math.prod(input.shape[2:])), input.numel() > 0,
           [same_sizes(each, input.shape[1:2]) for each in (running_mean, running_var, weight, bias)])
    meta: |
      if training:
          count = math.prod(replaced(input.shape, 1))
          require(count != 1, f"training needs more than one value for each channel, but {input} has {count}",
                  raises="ValueError")
      require_argument(not known(eps <= 0 if training else eps < 0), f"eps must be positive, not {eps}",
                       raises="ValueError")
      return aten.batch_norm(input, weight, bias, running_mean, running_var, training, momentum, eps, True)
    examples:
      - F.batch_norm(f16[b, 8, h, w], f32[8], f32[8], f32[8], f32[8]) -> f16[b, 8, h, w]
      - F.batch_norm(f32[b, 8], None, None, training=True) -> f32[b, 8] if b >= 2
      - F.batch_norm(f32[3, 5, 6].permute(0, 2, 1), None, None, training=True).stride() -> (30, 5, 1)
      - F.batch_norm(f32[2, 4, 4, 3].permute(0, 3, 1, 2), f32[3], f32[3]).stride() -> (48, 1, 12, 3)
      - F.batch_norm(f32[b, 8, n], f32[4], f32[4]) -> shape-mismatch
      - F.batch_norm(f64[b, 8, n], f32[8], f32[8]) -> dtype-mismatch

  - schema: aten::native_batch_norm(Tensor input, Tensor? weight, Tensor? bias, Tensor? running_mean,
      Tensor? running_var, bool training, float momentum, float eps) -> (Tensor, Tensor, Tensor)
    python: [torch.native_batch_norm]
    saves: input, weight, running_mean, running_var, result[1:3]
    no_gradient: result[1:]
    refuses_gradient: running_mean, running_var
    meta: |
      return native_batch_normed(input, weight, bias, running_mean, running_var, training)
    examples:
      - torch.native_batch_norm(f32[b, c], None, None, None, None, True, 0.1, 1e-5)
          -> (f32[b, c], f32[c], f32[c])
      - torch.native_batch_norm(f32[b, 1], None, None, f32[()], f32[1], True, 0.1, 1e-5) -> shape-mismatch
      - torch.native_batch_norm(f32[0, c], None, None, None, None, True, 0.1, 1e-5) -> shape-mismatch

  - schema:
      - aten::_native_batch_norm_legit(Tensor input, Tensor? weight, Tensor? bias, Tensor(a!) running_mean,
          Tensor(b!) running_var, bool training, float momentum, float eps) -> (Tensor, Tensor, Tensor)
      - aten::_native_batch_norm_legit.no_stats(Tensor input, Tensor? weight, Tensor? bias, bool training,
          float momentum, float eps) -> (Tensor, Tensor, Tensor)
    python: [torch._native_batch_norm_legit]
    saves: input, weight, running_mean, running_var, result[1:3]
    no_gradient: result[1:]
    refuses_gradient: running_mean, running_var
    meta: |
      return native_batch_normed(input, weight, bias, running_mean, running_var, training)
    examples:
      - aten._native_batch_norm_legit(f16[b, c], None, None, f32[c], f32[c], True, 0.1, 1e-5)
          -> (f16[b, c], f32[c], f32[c])
      - aten._native_batch_norm_legit.no_stats(f16[b, c], None, None, True, 0.1, 1e-5)
          -> (f16[b, c], f16[c], f16[c])

  - schema: aten::_native_batch_norm_legit_no_training(Tensor input, Tensor? weight, Tensor? bias,
      Tensor running_mean, Tensor running_var, float momentum, float eps) -> (Tensor, Tensor, Tensor)
    python: [torch._native_batch_norm_legit_no_training]
    saves: input, weight, running_mean, running_var, result[1:3]
    no_gradient: result[1:]
    refuses_gradient: running_mean, running_var
    meta: |
      return batch_normed(input, weight, bias, running_mean, running_var, False)
    examples:
      - aten._native_batch_norm_legit_no_training(f32[b, c], None, None, f32[c], f32[c], 0.1, 1e-5)
          -> (f32[b, c], f32[0], f32[0])

  - schema: aten::_native_batch_norm_legit_functional(Tensor input, Tensor? weight,
      Tensor? bias, Tensor running_mean, Tensor running_var, bool training, float momentum, float eps)
      -> (Tensor, Tensor, Tensor, Tensor running_mean_out, Tensor running_var_out)
    saves: input, weight, running_mean, running_var, result[1:3]
    no_gradient: result[1:]
    refuses_gradient: running_mean, running_var
    meta: |
      running = new_preserving(running_mean), new_preserving(running_var)
      return (*native_batch_normed(input, weight, bias, *running, training), *running)
    examples:
      - aten._native_batch_norm_legit_functional(f32[b, c], None, None, f32[c], f32[c], True, 0.1, 1e-5)[3:]
          -> (f32[c], f32[c])

  - schema: aten::_batch_norm_with_update_functional(Tensor input,
      Tensor? weight, Tensor? bias, Tensor running_mean, Tensor running_var, float momentum, float eps)
      -> (Tensor, Tensor, Tensor, Tensor, Tensor running_mean_out, Tensor running_var_out)
    saves: input, weight, running_mean, running_var, result[1:3]
    no_gradient: result[1:]
    refuses_gradient: running_mean, running_var
    meta: |
      running = new_preserving(running_mean), new_preserving(running_var)
      return (*aten._batch_norm_with_update(input, weight, bias, *running, momentum, eps), *running)
    examples:
      - aten._batch_norm_with_update_functional(f32[b, c], None, None, f32[c], f32[c], 0.1, 1e-5)[3:]
          -> (u8[0], f32[c], f32[c])

  - each:
      - {name: _batch_norm_with_update, training: "True", mean: Tensor(a!), var: Tensor(b!), saved: c}
      - {name: _batch_norm_no_update, training: "False", mean: "Tensor?", var: "Tensor?", saved: 0}
    schema: aten::$name(Tensor input, Tensor? weight, Tensor? bias, $mean running_mean, $var running_var,
      float momentum, float eps) -> (Tensor, Tensor, Tensor, Tensor)
    saves: input, weight, running_mean, running_var, result[1:3]
    no_gradient: result[1:]
    refuses_gradient: running_mean, running_var
    meta: |
      reserve = new_like(input, [0], torch.uint8)
      return (*native_batch_normed(input, weight, bias, running_mean, running_var, $training), reserve)
    examples:
      - aten.$name(f32[b, c], None, None, f32[c], f32[c], 0.1, 1e-5)
          -> (f32[b, c], f32[$saved], f32[$saved], u8[0])

  - schema: aten::native_batch_norm_backward(Tensor grad_out, Tensor input, Tensor? weight,
      Tensor? running_mean, Tensor? running_var, Tensor? save_mean, Tensor? save_invstd, bool train,
      float eps, bool[3] output_mask) -> (Tensor, Tensor, Tensor)
    saves: grad_out, input, weight, running_mean, running_var, save_mean, save_invstd
    no_derivative: save_mean, save_invstd
    refuses_gradient: running_mean, running_var
    meta: |
      mean, spread = (save_mean, save_invstd) if train else (running_mean, running_var)
      require_argument(mean is not None and spread is not None,
                       f"the {'saved' if train else 'running'} statistics are missing")
      require_per_channel(input, weight=weight, mean=mean, variance=spread)
      require_gradient(grad_out, input)
      require_filled(input, 0)
      dtype = statistics_dtype(input, weight, running_mean, running_var, save_mean, save_invstd)
      per_channel = [new_like(input, [input.shape[1]], dtype) for _ in range(2)]
      return wanted_gradients(output_mask, new_feature_map(input, []), *per_channel)
    examples:
      - aten.native_batch_norm_backward(f32[b, c], f32[b, c], f32[c], None, None, f32[c], f32[c], True, 1e-5,
          [True, True, False]) -> (f32[b, c], f32[c], None);
          other gradients because not each result depends on each operand
      - aten.native_batch_norm_backward(f32[b, 3], f32[b, 4], None, None, None, f32[4], f32[4], True, 1e-5,
          [True] * 3) -> shape-mismatch;
          stricter in shape-mismatch because the kernel reads past the end of the gradient

  - schema: aten::batch_norm_backward(Tensor grad_out, Tensor input, Tensor weight, Tensor? running_mean,
      Tensor? running_var, Tensor? save_mean, Tensor? save_var, bool update, float eps, bool[3] output_mask,
      Tensor reserve) -> (Tensor, Tensor, Tensor)
    composite: true
    meta: |
      statistics = running_mean, running_var, save_mean, save_var
      return aten.native_batch_norm_backward(grad_out, input, weight, *statistics, update, eps, output_mask)
    examples:
      - aten.batch_norm_backward(x := f32[b, c], x, v := f32[c], v, v, v, v, True, 1e-5, [True] * 3, u8[0])
          -> (f32[b, c], f32[c], f32[c]); other gradients because PyTorch also saves `reserve`

  - schema: aten::instance_norm(Tensor input, Tensor? weight, Tensor? bias, Tensor? running_mean,
      Tensor? running_var, bool use_input_stats, float momentum, float eps, bool cudnn_enabled) -> Tensor
    python: [torch.instance_norm]
    composite: |
      given = (weight, bias, running_mean, running_var)
      copies = [None if tensor is None else tensor.repeat(input.shape[0]) for tensor in given]
      samples = input.contiguous().flatten(0, 1).unsqueeze(0)
      return aten.native_batch_norm(samples, *copies, use_input_stats, 0.1, eps)[0]
    untraceable: asks(input.numel() > 0)
    meta: |
      batch_normed(input, weight, bias, running_mean, running_var, use_input_stats)
      require_channel_to_read(input.shape[0] * input.shape[1], weight, bias)
      return new_like(input)
    examples:
      - torch.instance_norm(f32[b, c, n], f32[c], None, None, None, True, 0.1, 1e-5, True) -> f32[b, c, n]
      - torch.instance_norm(f32[b, 4, n], f32[3], None, None, None, True, 0.1, 1e-5, True) -> shape-mismatch

  - schema: functional::instance_norm(Tensor input, Tensor? running_mean=None, Tensor? running_var=None,
      Tensor? weight=None, Tensor? bias=None, bool use_input_stats=True, float momentum=0.1,
      float eps=1e-05) -> Tensor
    python: [F.instance_norm]
    composite: true
    untraceable: asks(not use_input_stats or more_than_one(math.prod(input.shape[2:])), input.numel() > 0)
    meta: |
      count = math.prod(input.shape[2:])
      require(not use_input_stats or count != 1,
              f"each channel of each instance needs more than one value, but {input} has {count}",
              raises="ValueError")
      return aten.instance_norm(
          input, weight, bias, running_mean, running_var, use_input_stats, momentum, eps, True
      )
    examples:
      - F.instance_norm(f32[b, c, n]) -> f32[b, c, n] if n >= 2
      - F.instance_norm(f32[b, c]) -> shape-mismatch
