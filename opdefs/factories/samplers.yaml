# Ops that fill a tensor with random values in place, and the copying forms that functionalized graphs use.
uses:
  factories/random: [SAMPLED_FLOATS, require_sampled_dtype, with_random_integers]
  pointwise/operands: [updated]

helpers: |
  def require_uniform(self, low, high):
      require_dtype(self, SAMPLED_FLOATS)
      require_not_below(high, low, "the upper bound")
      for number in (low, high, high - low):
          require_argument(not is_constant(number) or math.isfinite(number),
                           f"cannot draw from {low} to {high}")
          require_fits(number, self.dtype, "the bound")

  def sampled(self, dtypes):
      require_sampled_dtype(self, dtypes)
      return new_preserving(self)

ops:
  - each:
      - {name: log_normal, parameters: "float mean=1, float std=2", positive: std, bad: "0, 0"}
      - {name: cauchy, parameters: "float median=0, float sigma=1", positive: sigma, bad: "0, 0",
         check: require_dtype}
      - {name: exponential, parameters: float lambd=1, positive: lambd, bad: 0}
    defaults: {check: require_sampled_dtype}
    schema: aten::$name(Tensor self, $parameters, *, Generator? generator=None) -> Tensor
    inplace: ["Tensor.${name}_"]
    meta: |
      require_above($positive, 0, "$positive")
      $check(self, FLOATS)
      return new_preserving(self)
    examples:
      - f16[a, b].${name}_() -> f16[a, b]
      - i64[a].${name}_() -> dtype-mismatch
      - f32[a].${name}_($bad) -> invalid-argument

  - schema: aten::geometric(Tensor self, float p, *, Generator? generator=None) -> Tensor
    inplace: [Tensor.geometric_]
    meta: |
      require_argument(not is_comparable(p) or 0 < p < 1, f"p must lie strictly between 0 and 1, not {p}")
      return sampled(self, REALS)
    examples:
      - i32[a].geometric_(0.5) -> i32[a]
      - f32[a].geometric_(1) -> invalid-argument

  - schema: aten::normal_functional(Tensor self, float mean=0, float std=1,
      *, Generator? generator=None) -> Tensor
    no_derivative: true
    meta: |
      require_not_below(std, 0, "std")
      return sampled(self, SAMPLED_FLOATS)
    examples:
      - aten.normal_functional(c64[a, b]) -> c64[a, b]
      - aten.normal_functional(f32[a], 0, -1) -> invalid-argument

  - schema: aten::normal_(Tensor(a!) self, float mean=0, float std=1,
      *, Generator? generator=None) -> Tensor(a!)
    python: [Tensor.normal_]
    meta: |
      return updated(self, aten.normal_functional(self, mean, std))
    examples:
      - f32[a, b].normal_(std=0.02) -> f32[a, b]
      - f32[1].expand(3).normal_() -> overlapping-write

  - schema: aten::uniform(Tensor self, float from=0, float to=1, *, Generator? generator=None) -> Tensor
    inplace: [Tensor.uniform_]
    meta: |
      require_uniform(self, from_, to)
      return new_preserving(self)
    examples:
      - f32[a, b].uniform_(-1, 1) -> f32[a, b]
      - f32[a].uniform_(2, 1) -> invalid-argument
      - i64[a].uniform_() -> dtype-mismatch

  - schema:
      - aten::random(Tensor self, *, Generator? generator=None) -> Tensor
      - aten::random.to(Tensor self, int to, *, Generator? generator=None) -> Tensor
      - aten::random.from(Tensor self, int from, int? to, *, Generator? generator=None) -> Tensor
    inplace: [Tensor.random_]
    meta: |
      return with_random_integers(new_preserving(self), 0 if from_ is None else from_, to)
    examples:
      - i64[a].random_(2, 5) -> i64[a]
      - f32[a].random_(0) -> invalid-argument
