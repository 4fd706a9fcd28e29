# New tensors of random values.
uses:
  factories/filled: [created, created_like]
  pointwise/operands: [ORDERED, uniform_value]

helpers: |
  SAMPLED_FLOATS = INEXACT + COMPLEX32

  def require_sampled_dtype(tensor, dtypes, what="the dtype"):
      """An empty tensor is never given to the kernel, so its dtype goes unchecked."""
      if not known(tensor.numel() == 0):
          require_dtype(tensor, dtypes, what)

  def with_random_integers(result, low, high):
      require_dtype(result, ORDERED, "the dtype")
      if high is not None:
          require_argument(low < high, f"there is no integer from {low} up to but excluding {high}")
      for bound in [low] if high is None else [low, high - 1]:
          if result.dtype in (torch.bool, torch.uint8):
              least, most = result.dtype.integer_limits
              require_argument(least <= bound <= most,
                               f"the bound {bound} is out of the range of {result.dtype}")
          require_fits(bound, result.dtype, "the bound")
      return result if high is None else with_drawn(result, low, high - 1)

  def require_coin_flips(self, p):
      require_sampled_dtype(self, ORDERED)
      if is_tensor(p):
          require_sampled_dtype(new_like(self, dtype=p.dtype), FLOATS, "the probabilities")
          require_expandable(p, self.shape)
      else:
          require_probability(p)

ops:
  - each:
      - {name: rand, fill: uniform_}
      - {name: randn, fill: normal_}
    schema:
      - aten::$name(SymInt[] size, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None,
          bool? pin_memory=None) -> Tensor
      - aten::$name.generator(SymInt[] size, *, Generator? generator, ScalarType? dtype=None,
          Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
    python: [torch.$name]
    meta: |
      return created(size, dtype, layout, device).$fill()
    examples:
      - torch.$name(a, b) -> f32[a, b]
      - torch.$name((a,), generator=None, dtype=torch.complex64) -> c64[a]
      - torch.$name(3, dtype=torch.int64) -> dtype-mismatch

  - each:
      - {name: rand_like, fill: uniform_}
      - {name: randn_like, fill: normal_}
    schema:
      - aten::$name(Tensor self, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None,
          bool? pin_memory=None, MemoryFormat? memory_format=None) -> Tensor
      - aten::$name.generator(Tensor self,
          *, Generator? generator, ScalarType? dtype=None, Layout? layout=None, Device? device=None,
          bool? pin_memory=None, MemoryFormat? memory_format=None) -> Tensor
    python: [torch.$name]
    no_gradient: result
    meta: |
      return created_like(self, dtype, layout, device, memory_format).$fill()
    examples:
      - torch.$name(i64[a, b], dtype=torch.float16) -> f16[a, b]
      - torch.$name(i64[a]) -> dtype-mismatch

  - each:
      - {overload: "", bounds: SymInt high, low: 0, sample: 9}
      - {overload: .generator, bounds: SymInt high, low: 0, sample: 9, generator: "Generator? generator,"}
      - {overload: .low, bounds: "SymInt low, SymInt high", low: low, sample: "-1, 9"}
      - {overload: .low_generator, bounds: "SymInt low, SymInt high", low: low, sample: "-1, 9",
         generator: "Generator? generator,"}
    defaults: {generator: ""}
    schema: aten::randint$overload($bounds, SymInt[] size, *, $generator ScalarType? dtype=long,
      Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
    python: [torch.randint]
    meta: |
      return with_random_integers(created(size, dtype or torch.int64, layout, device), $low, high)
    examples:
      - torch.randint($sample, (a, b)) -> i64[a, b]
      - torch.randint($sample, (a,), dtype=torch.bool) -> invalid-argument

  - each:
      - {overload: "", bounds: SymInt high, low: 0, sample: 9}
      - {overload: .generator, bounds: SymInt high, low: 0, sample: 9, generator: "Generator? generator,"}
      - {overload: .low_dtype, bounds: "SymInt low, SymInt high", low: low, sample: "-1, 9"}
      - {overload: .low_generator_dtype, bounds: "SymInt low, SymInt high", low: low, sample: "-1, 9",
         generator: "Generator? generator,"}
      - {overload: .Tensor, bounds: Tensor high, low: 0, sample: torch.tensor(9)}
      - {overload: .Tensor_generator, bounds: Tensor high, low: 0, sample: torch.tensor(9),
         generator: "Generator? generator,"}
    defaults: {generator: ""}
    schema: aten::randint_like$overload(Tensor self, $bounds,
      *, $generator ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None,
      MemoryFormat? memory_format=None) -> Tensor
    python: [torch.randint_like]
    no_gradient: result
    meta: |
      if is_tensor(high):
          require(high.ndim == 0 and high.is_cpu,
                  f"high must be a 0-d tensor on the CPU, not {high} on {high.device}")
          high = uniform_value(high)
      return with_random_integers(created_like(self, dtype, layout, device, memory_format), $low, high)
    examples:
      - torch.randint_like(f32[a, b], $sample) -> f32[a, b]
      - torch.randint_like(c64[a], $sample) -> dtype-mismatch

  - schema:
      - aten::randperm(SymInt n, *, ScalarType? dtype=long, Layout? layout=None, Device? device=None,
          bool? pin_memory=None) -> Tensor
      - aten::randperm.generator(SymInt n, *, Generator? generator, ScalarType? dtype=long,
          Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
    python: [torch.randperm]
    meta: |
      result = created([n], dtype or torch.int64, layout, device)
      require_dtype(result, REALS, "the dtype")
      require_fits(n - 1, result.dtype, "the greatest element")
      require_argument(result.dtype != torch.float16 or n <= 2049, f"float16 cannot count to {n - 1} exactly")
      return with_range(result, (0, n - 1))
    examples:
      - torch.randperm(n) -> i64[n]
      - f32[8][torch.randperm(n)] -> f32[n] if n <= 8
      - torch.randperm(300, dtype=torch.uint8) -> invalid-argument

  - schema:
      - aten::normal.Tensor_Tensor(Tensor mean, Tensor std, *, Generator? generator=None) -> Tensor
      - aten::normal.Tensor_float(Tensor mean, float std=1, *, Generator? generator=None) -> Tensor
      - aten::normal.float_Tensor(float mean, Tensor std, *, Generator? generator=None) -> Tensor
    python: [torch.normal]
    meta: |
      tensors = [operand for operand in (mean, std) if is_tensor(operand)]
      require_sampled_dtype(tensors[0], SAMPLED_FLOATS)
      if is_tensor(std):
          require_dtype(std, ORDERED, "std")
      require_not_below(std, 0, "std")
      return new_like(tensors[0], broadcast_shapes(*[tensor.shape for tensor in tensors]))
    examples:
      - torch.normal(f16[a, 1], f32[b]) -> f16[a, b]
      - torch.normal(0.0, f64[a]) -> f64[a]
      - torch.normal(f32[a], -1.0) -> invalid-argument

  - schema:
      - aten::normal.Tensor_Tensor_out(Tensor mean, Tensor std,
          *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
      - aten::normal.Tensor_float_out(Tensor mean, float std=1,
          *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
      - aten::normal.float_Tensor_out(float mean, Tensor std,
          *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
    python: [torch.normal]
    meta: |
      require_not_below(std, 0, "std")
      require(not is_tensor(std) or not std.dtype.is_complex,
              f"std must be real, not {std}", "dtype-mismatch")
      shape = broadcast_shapes(
          mean.shape if is_tensor(mean) else (), std.shape if is_tensor(std) else out.shape
      )
      out_form(out, new_like(out, shape), [], apart=False, casts=False)
      return out.normal_().mul_(std).add_(mean)
    examples:
      - torch.normal(f32[a, 1], f32[b], out=f64[0]) -> f64[a, b]
      - torch.normal(f32[3], 1.0, out=f32[2]) -> shape-mismatch

  - schema: aten::normal.float_float(float mean, float std, SymInt[] size, *, Generator? generator=None,
      ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
    python: [torch.normal]
    meta: |
      return created(size, dtype, layout, device).normal_(mean, std)
    examples:
      - torch.normal(0, 1, size=(a, b)) -> f32[a, b]
      - torch.normal(0, 1, (2,), dtype=torch.int64) -> dtype-mismatch

  - schema:
      - aten::bernoulli(Tensor self, *, Generator? generator=None) -> Tensor
      - aten::bernoulli.p(Tensor self, float p, *, Generator? generator=None) -> Tensor
    python: [torch.bernoulli, Tensor.bernoulli]
    no_derivative: None if p is None else self
    meta: |
      require_coin_flips(self, self if p is None else p)
      return new_like(self)
    examples:
      - torch.bernoulli(f16[a, b]) -> f16[a, b]
      - torch.bernoulli(i64[a], 0.5) -> i64[a]
      - torch.bernoulli(i64[a]) -> dtype-mismatch

  - schema: aten::bernoulli.Tensor(Tensor self, Tensor p, *, Generator? generator=None) -> Tensor
    meta: |
      return new_preserving(self).bernoulli_(p)
    examples:
      - aten.bernoulli.Tensor(bool[a, b], f32[b]) -> bool[a, b];
          other gradients because PyTorch refuses a history for a result of bools

  - schema: aten::bernoulli.out(Tensor self, *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
    python: [torch.bernoulli]
    meta: |
      out_form(out, new_like(self, dtype=out.dtype), [], apart=False, casts=False)
      return out.bernoulli_(self)
    examples:
      - torch.bernoulli(f32[a], out=i64[0]) -> i64[a];
          other gradients because PyTorch refuses them even for an `out` of integers

  - schema:
      - aten::bernoulli_.Tensor(Tensor(a!) self, Tensor p, *, Generator? generator=None) -> Tensor(a!)
      - aten::bernoulli_.float(Tensor(a!) self, float p=0.5, *, Generator? generator=None) -> Tensor(a!)
    python: [Tensor.bernoulli_]
    mixed_devices: true
    meta: |
      require_coin_flips(self, p)
      require_writable(self)
      return self
    examples:
      - bool[a, b].bernoulli_(f32[b]) -> bool[a, b]
      - f32[a].bernoulli_(2.0) -> invalid-argument
      - f32[3].bernoulli_(f32[2, 3]) -> shape-mismatch

  - schema: aten::multinomial(Tensor self, SymInt num_samples, bool replacement=False,
      *, Generator? generator=None) -> Tensor
    python: [torch.multinomial, Tensor.multinomial]
    out: true
    meta: |
      require_rank(self, (1, 2), "the weights")
      require_dtype(self, FLOATS, "the weights")
      categories = self.shape[-1]
      require_not_below(num_samples, 1, "num_samples")
      require(categories >= 1, f"the weights {self} have no category to draw")
      require(replacement or num_samples <= categories,
              f"cannot draw {num_samples} of {categories} categories without replacement")
      require(not known(categories > 2**24), f"{self} has more than 2**24 categories")
      return new_like(self, [*self.shape[:-1], num_samples], torch.int64)
    examples:
      - torch.multinomial(f32[b, v], 1) -> i64[b, 1]
      - torch.multinomial(f32[v], 4) -> i64[4] if v >= 4
      - torch.multinomial(f32[3], n, replacement=True) -> i64[n]
      - torch.multinomial(f32[a, b, c], 1) -> shape-mismatch

  - each:
      - {name: poisson, dtypes: FLOATS}
      - {name: _standard_gamma, dtypes: FULL_FLOATS, saves: [self, result], once_differentiable: true}
      - {name: _sample_dirichlet, dtypes: FULL_FLOATS, no_derivative: true}
    schema: aten::$name(Tensor self, Generator? generator=None) -> Tensor
    python: [torch.$name]
    meta: |
      require_dtype(self, $dtypes, on_gpu=HALVES)
      return new_like(self)
    examples:
      - torch.$name(f64[a, b]) -> f64[a, b]
      - torch.$name(i64[a]) -> dtype-mismatch

  - schema: aten::binomial(Tensor count, Tensor prob, Generator? generator=None) -> Tensor
    python: [torch.binomial]
    no_derivative: true
    raises: [ValueError, RuntimeError]
    meta: |
      require_dtype(count, FULL_FLOATS, "the count", on_gpu=HALVES)
      require_same_dtype(count, prob)
      result = elementwise([count, prob], count.dtype)
      return new_like(result) if known(result.shape == count.shape) else result
    examples:
      - torch.binomial(f32[a, b], f32[b]) -> f32[a, b]
      - torch.binomial(f32[a], f64[a]) -> dtype-mismatch
