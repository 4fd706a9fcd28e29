# Activation functions.
tags: [pointwise]
uses:
  pointwise/operands: [pointwise, pointwise_with]
  pointwise/selection: [extremum]

helpers: |
  def limited(self, low, high):
      """Unlike clamp, hardtanh keeps an integer dtype and truncates its limits."""
      require_dtype(self, REALS)
      for limit in (low, high):
          limit = int(limit) if self.dtype.is_integer and is_comparable(limit) else limit
          if self.dtype == torch.uint8 and is_comparable(limit):
              require_argument(limit >= 0, f"the unsigned {self} cannot have the negative limit {limit}")
          require_fits(limit, self.dtype, "the limit")
      return new_preserving(self)

  def halved_shape(self, dim):
      require_min_rank(self, 1)
      dim = wrap_dim(dim, self.ndim)
      require(self.shape[dim] % 2 == 0, f"dimension {dim} of {self} must be even to be halved")
      return replaced(self.shape, dim, self.shape[dim] // 2)

  def randomly_leaky(self, noise, slopes, training):
      require_dtype(self, (torch.bfloat16, *FULL_FLOATS) if training else FLOATS, on_gpu=HALVES)
      require_shape(noise, self.shape, "the noise")
      if training:
          require_same_dtype(self, noise)
          if not known(self.numel() == 0):
              require_not_below(slopes[1], slopes[0], "upper")
      return new_like(pointwise_with([self], slopes))

ops:
  - schema: aten::relu(Tensor self) -> Tensor
    python: [torch.relu, Tensor.relu]
    inplace: [torch.relu_, F.relu_]
    saves: result
    meta: |
      return extremum(pointwise([self], REALS), max, self, 0)
    examples:
      - i32[a, b].relu() -> i32[a, b]
      - bool[a].relu() -> dtype-mismatch

  - each:
      - {name: silu, dtypes: INEXACT}
      - mish
      - hardswish
      - {name: hardsigmoid, saves: self, once_differentiable: true}
      - {name: selu, python: [torch.selu], inplace: [torch.selu_, F.selu_], out: false,
         saves: result if in_place else self}
      - {name: relu6, dtypes: REALS, out: false}
    defaults: {dtypes: FLOATS}
    schema: aten::$name(Tensor self) -> Tensor
    inplace: true
    out: true
    saves: self
    meta: |
      return pointwise([self], $dtypes)
    examples:
      - aten.$name(bf16[a, b]) -> bf16[a, b]
      - aten.$name(bool[a]) -> dtype-mismatch

  - each:
      - name: elu
        saves: result if in_place else self
        parameters: "Scalar alpha=1, Scalar scale=1, Scalar input_scale=1"
        numbers: "alpha, scale, input_scale"
        inplace: [F.elu_]
      - {name: leaky_relu, parameters: Scalar negative_slope=0.01, numbers: negative_slope,
         inplace: [F.leaky_relu_], saves: result if in_place else self}
      - {name: softplus, parameters: "Scalar beta=1, Scalar threshold=20", numbers: "beta, threshold",
         python: [F.softplus]}
      - {name: hardshrink, parameters: Scalar lambd=0.5, numbers: lambd,
         python: [torch.hardshrink, Tensor.hardshrink, F.hardshrink]}
    schema: aten::$name(Tensor self, $parameters) -> Tensor
    out: true
    saves: self
    meta: |
      return pointwise_with([self], [$numbers])
    examples:
      - aten.$name(f16[a, b], 2) -> f16[a, b]
      - aten.$name(i64[a]) -> dtype-mismatch

  - schema: aten::celu(Tensor self, Scalar alpha=1.0) -> Tensor
    python: [torch.celu]
    inplace: [torch.celu_, F.celu_]
    saves: result if in_place else self
    meta: |
      require_argument(not is_comparable(alpha) or alpha != 0,
                       "alpha must not be 0, since celu divides by it")
      return pointwise_with([self], [alpha])
    examples:
      - torch.celu(f32[a, b]) -> f32[a, b]
      - torch.celu(f32[a], 0) -> invalid-argument

  - schema: aten::gelu(Tensor self, *, str approximate="none") -> Tensor
    python: [F.gelu]
    inplace: true
    out: true
    saves: self
    meta: |
      require_choice(approximate, ("none", "tanh"), "approximate")
      return pointwise([self], FLOATS)
    examples:
      - F.gelu(f16[a, b], approximate="tanh") -> f16[a, b]
      - F.gelu(f32[a], approximate="fast") -> invalid-argument
      - F.gelu(i64[a]) -> dtype-mismatch

  - schema: aten::hardtanh(Tensor self, Scalar min_val=-1, Scalar max_val=1) -> Tensor
    inplace: [F.hardtanh_]
    out: true
    saves: self
    meta: |
      return limited(self, min_val, max_val)
    examples:
      - aten.hardtanh(i8[a], -1.5, 2.5) -> i8[a]
      - aten.hardtanh(u8[a]) -> invalid-argument

  - schema: aten::softshrink(Tensor self, Scalar lambd=0.5) -> Tensor
    python: [F.softshrink]
    out: true
    saves: self
    meta: |
      require_not_below(lambd, 0, "lambd")
      require_fits(lambd, self.dtype, "lambd")
      return pointwise_with([self], [lambd])
    examples:
      - F.softshrink(f32[a, b]) -> f32[a, b]
      - F.softshrink(f32[a], -1) -> invalid-argument

  - schema: aten::threshold(Tensor self, Scalar threshold, Scalar value) -> Tensor
    python: [torch.threshold]
    out: true
    out_casts: true
    saves: self
    meta: |
      require_fits(value, self.dtype)
      return pointwise_with([self], [threshold], REALS)
    examples:
      - torch.threshold(i64[a], 0.5, 2.5) -> i64[a]
      - torch.threshold(f16[a], 0, -1e9) -> invalid-argument

  - schema: aten::threshold_(Tensor(a!) self, Scalar threshold, Scalar value) -> Tensor(a!)
    python: [torch.threshold_, F.threshold_]
    saves: self
    meta: |
      aten.threshold(self, threshold, value)  # writing an element twice is harmless, so overlap is allowed
      return self
    examples:
      - F.threshold_(f32[1].expand(a), 0, 1) -> f32[a]
      - F.threshold_(bool[a], 0, 1) -> dtype-mismatch

  - schema: aten::log_sigmoid(Tensor self) -> Tensor
    python: [F.logsigmoid]
    out: true
    composite: true
    untraceable:
      backward: asks(self.numel() > 0)
    meta: |
      return aten.log_sigmoid_forward(self).output
    examples:
      - F.logsigmoid(f32[a, b]) -> f32[a, b]
      - F.logsigmoid(i64[a]) -> dtype-mismatch

  - schema: aten::log_sigmoid_forward(Tensor self) -> (Tensor output, Tensor buffer)
    saves: self, result[1]
    no_gradient: result[1]
    meta: |
      require_dtype(self, FLOATS)
      return (new_like(self), new_like(self)) if self.is_cpu else (new_preserving(self), new_like(self, [0]))
    examples:
      - aten.log_sigmoid_forward(f32[a, b]) -> (f32[a, b], f32[a, b])

  - schema: aten::glu(Tensor self, int dim=-1) -> Tensor
    tags: []
    out: true
    out_casts: true
    saves: self
    meta: |
      return pointwise([make_view(self, halved_shape(self, dim), self.stride())], FLOATS)
    examples:
      - aten.glu(f32[a, 4], out=f64[0]) -> f64[a, 2]

  - each: [tanh, sigmoid]
    schema: functional::$name(Tensor input) -> Tensor
    python: [F.$name]
    composite: true
    meta: |
      return aten.$name(input)
    examples:
      - F.$name(i64[a, b]) -> f32[a, b]
      - F.$name(f32[a], out=f32[a]) -> invalid-argument

  - schema: functional::glu(Tensor input, int dim=-1) -> Tensor
    tags: []
    python: [F.glu]
    composite: true
    meta: |
      return aten.glu(input, dim)
    examples:
      - F.glu(f32[a, b]) -> f32[a, b // 2] if b % 2 == 0
      - F.glu(f32[4], out=f32[2]) -> invalid-argument
      - F.glu(f32[3, 4], 0) -> shape-mismatch

  - schema: aten::prelu(Tensor self, Tensor weight) -> Tensor
    tags: []
    python: [torch.prelu, Tensor.prelu, F.prelu]
    saves: self, weight
    meta: |
      require_rank(weight, (0, 1), "the weight")
      channels, count = self.shape[1] if self.ndim > 1 else 1, weight.numel()
      require(count == 1 or count == channels,
              f"the weight {weight} must hold 1 slope, or one for each of the {channels} channels of {self}")
      require_same_dtype(self, weight)
      return pointwise([self, new_like(weight, [])], FLOATS)
    examples:
      - F.prelu(f32[n, c, h], f32[c]) -> f32[n, c, h]
      - F.prelu(f32[()], f32[1]) -> f32[()]
      - F.prelu(f32[n, 3], f32[4]) -> shape-mismatch
      - F.prelu(f32[n, 3], f64[3]) -> dtype-mismatch

  - schema: aten::_prelu_kernel(Tensor self, Tensor weight) -> Tensor
    saves: self, weight
    meta: |
      require_same_dtype(self, weight)
      return pointwise([self, weight], FLOATS)
    examples:
      - aten._prelu_kernel(f32[n, c, h], f32[1, c, 1]) -> f32[n, c, h]
      - aten._prelu_kernel(f32[n, 3], f32[1, 4]) -> shape-mismatch

  - schema: aten::rrelu(Tensor self, Scalar lower=0.125, Scalar upper=0.3333333333333333, bool training=False,
      Generator? generator=None) -> Tensor
    python: [torch.rrelu]
    inplace: [torch.rrelu_, F.rrelu_]
    saves: result if in_place else self, new_like(self)
    meta: |
      require_not_below(upper, lower, "upper")
      return randomly_leaky(self, self, [lower, upper], training)
    examples:
      - torch.rrelu(f32[a, b], training=True) -> f32[a, b]
      - torch.rrelu(f32[a], 0.3, 0.1) -> invalid-argument

  - schema: aten::rrelu_with_noise(Tensor self, Tensor(b!) noise, Scalar lower=0.125,
      Scalar upper=0.3333333333333333, bool training=False, Generator? generator=None) -> Tensor
    inplace: true
    saves: result if in_place else self, noise
    refuses_gradient: noise
    meta: |
      return randomly_leaky(self, noise, [lower, upper], training)
    examples:
      - aten.rrelu_with_noise(f32[a, b], f32[a, b]) -> f32[a, b]
      - aten.rrelu_with_noise(f32[2], f32[3]) -> shape-mismatch

  - schema: aten::rrelu_with_noise_functional(Tensor self, Tensor noise,
      Scalar lower=0.125, Scalar upper=0.3333333333333333, bool training=False, Generator? generator=None)
      -> (Tensor, Tensor noise_out)
    saves: self, noise
    no_gradient: noise, result[1]
    meta: |
      randomly_leaky(self, noise, [lower, upper], training)
      return new_preserving(self), new_preserving(noise)
    examples:
      - aten.rrelu_with_noise_functional(f32[a], f32[a]) -> (f32[a], f32[a])

  # The functions of F that choose between an op and its in-place form.
  - each:
      - relu
      - relu6
      - selu
      - silu
      - mish
      - hardswish
      - hardsigmoid
      - {name: elu, parameters: "float alpha=1.0,", arguments: alpha}
      - {name: celu, parameters: "float alpha=1.0,", arguments: alpha}
      - {name: leaky_relu, parameters: "float negative_slope=0.01,", arguments: negative_slope}
      - name: rrelu
        parameters: "float lower=0.125, float upper=0.3333333333333333, bool training=False,"
        arguments: "lower, upper, training"
      - {name: threshold, parameters: "float threshold, float value,", arguments: "threshold, value",
         sample: "0, 1,"}
    defaults: {parameters: "", arguments: "", sample: ""}
    schema: functional::$name(Tensor input, $parameters Any inplace=False) -> Tensor
    python: [F.$name]
    may_alias: true
    composite: true
    meta: |
      return (aten.${name}_ if inplace else aten.$name)(input, $arguments)
    examples:
      - F.$name(f32[a, b], $sample) -> f32[a, b]
      - F.$name(x := f32[a], $sample inplace=True).is_alias_of(x) -> True
      - F.$name(bool[a], $sample) -> dtype-mismatch

  - schema: functional::hardtanh(Tensor input, float min_val=-1.0, float max_val=1.0,
      Any inplace=False) -> Tensor
    python: [F.hardtanh]
    may_alias: true
    composite: true
    raises: [ValueError, RuntimeError]
    meta: |
      require_not_below(max_val, min_val, "max_val")
      return (aten.hardtanh_ if inplace else aten.hardtanh)(input, min_val, max_val)
    examples:
      - F.hardtanh(f32[a, b], 0, 6, inplace=True) -> f32[a, b]
      - F.hardtanh(f32[a], 2, 1) -> invalid-argument

  - each:
      - {name: softsign, formula: input / (input.abs() + 1)}
      - {name: tanhshrink, formula: input - input.tanh()}
    schema: functional::$name(Tensor input) -> Tensor
    python: [F.$name]
    composite: true
    meta: |
      return $formula
    examples:
      - F.$name(i64[a, b]) -> f32[a, b]
      - F.$name(bool[a]) -> dtype-mismatch
