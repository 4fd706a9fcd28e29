# Copies, conversions between dtypes and devices, and writes of whole tensors.
uses:
  views/scattering: [copy_for_scatter]

helpers: |
  def converted(self, dtype=None, device=None, format=None):
      device = device or self.device
      if self.device.type == "meta":
          require(device.type == "meta",
                  f"{self} is on meta, and has no data to copy to {device}", "device-mismatch",
                  raises="NotImplementedError")
      result = make_tensor(self.shape, dtype or self.dtype, device, strides_in_format(self, format))
      return with_values_of(result, self)

  def converted_if_needed(self, dtype=None, device=None, format=None, copy=False):
      if copy or (dtype or self.dtype) != self.dtype or (device or self.device) != self.device:
          return converted(self, dtype, device, format)
      if format is None or format == torch.preserve_format:
          return self
      return view_or_copy(self if suggested_format(self) == format else converted(self, format=format), self)

  def require_copyable(target, src):
      require_expandable(src, target.shape)
      if not (src.is_alias_of(target) and src.dtype == target.dtype and is_same_view(src, target)):
          require_writable(target, src)

  def is_same_view(a, b):
      return known((a.shape, a.stride(), a.storage_offset()) == (b.shape, b.stride(), b.storage_offset()))

  def require_fill_value(target, value):
      if is_tensor(value):
          require_rank(value, 0, "the value")
      elif isinstance(value, complex):
          require_argument(target.dtype.is_complex or target.dtype == torch.bool or value.imag == 0,
                           f"{value} does not fit in {target.dtype}")
      elif target.dtype.is_integer and not is_unbacked(value):
          require_fits(value, target.dtype)

  LEGACY_TYPES = {
      "Float": torch.float32, "Double": torch.float64, "Half": torch.float16, "BFloat16": torch.bfloat16,
      "Byte": torch.uint8, "Char": torch.int8, "Short": torch.int16, "Int": torch.int32, "Long": torch.int64,
      "Bool": torch.bool, "ComplexFloat": torch.complex64, "ComplexDouble": torch.complex128,
  }

ops:
  - schema: aten::clone(Tensor self, *, MemoryFormat? memory_format=None) -> Tensor
    python: [torch.clone, Tensor.clone]
    tags: [pointwise]
    meta: |
      return converted(self, format=memory_format)
    examples:
      - f32[a, b].t().clone().stride() -> (1, b)
      - f32[n, c, h, w].clone(memory_format=torch.channels_last).stride() -> (h * w * c, 1, w * c, c)
      - f32[a].clone(memory_format=torch.channels_last) -> invalid-argument

  - schema: aten::contiguous(Tensor(a) self, *, MemoryFormat memory_format=contiguous_format) -> Tensor(a)
    python: [Tensor.contiguous]
    may_alias: true
    meta: |
      kept = kept_in_format(self, memory_format)
      if kept is not None:
          return kept
      require_argument(memory_format != torch.preserve_format,
                       "contiguous() cannot preserve the format of a tensor that is not contiguous")
      return view_or_copy(converted(self, format=memory_format), self)
    examples:
      - f32[a, b].t().contiguous().stride() -> (a, 1)
      - (x := f32[a, b]).contiguous().is_alias_of(x) -> True

  - schema: aten::_to_copy(Tensor self, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None,
      bool? pin_memory=None, bool non_blocking=False, MemoryFormat? memory_format=None) -> Tensor
    meta: |
      require_strided(layout)
      return converted(self, dtype, device, memory_format)
    examples:
      - aten._to_copy(f32[a, b], dtype=torch.int8) -> i8[a, b]

  - schema:
      - aten::to.dtype(Tensor(a) self, ScalarType dtype, bool non_blocking=False, bool copy=False,
          MemoryFormat? memory_format=None) -> Tensor(a)
      - aten::to.other(Tensor(a) self, Tensor other, bool non_blocking=False, bool copy=False,
          MemoryFormat? memory_format=None) -> Tensor(a)
      - aten::to.device(Tensor(a) self, Device device, ScalarType dtype, bool non_blocking=False,
          bool copy=False, MemoryFormat? memory_format=None) -> Tensor(a)
      - aten::to.dtype_layout(Tensor(a) self, *, ScalarType? dtype=None, Layout? layout=None,
          Device? device=None, bool? pin_memory=None, bool non_blocking=False, bool copy=False,
          MemoryFormat? memory_format=None) -> Tensor(a)
      - python::to(Tensor(a) self, Device? device=None, ScalarType? dtype=None, bool non_blocking=False,
          bool copy=False, *, MemoryFormat? memory_format=None) -> Tensor(a)
    python: [Tensor.to]
    may_alias: true
    mixed_devices: true
    no_gradient: other
    meta: |
      require_strided(layout)
      if other is not None:
          dtype, device = other.dtype, other.device
      return converted_if_needed(self, dtype, device, memory_format, copy)
    examples:
      - f32[a].to("cuda", torch.float16) -> f16[a]
      - f32[a].to(i64[b]) -> i64[a]
      - (x := f32[a]).to(torch.float32).is_alias_of(x) -> True
      - f32[a].to("meta").to("cpu") -> device-mismatch

  - each:
      - {name: float, short: f32, dtype: float}
      - {name: double, short: f64, dtype: double}
      - {name: half, short: f16, dtype: half}
      - {name: bfloat16, short: bf16, dtype: bfloat16}
      - {name: long, short: i64, dtype: long}
      - {name: int, short: i32, dtype: int}
      - {name: short, short: i16, dtype: short}
      - {name: char, short: i8, dtype: int8}
      - {name: byte, short: u8, dtype: uint8}
      - {name: bool, short: bool, dtype: bool}
      - {name: chalf, short: c32, dtype: chalf}
      - {name: cfloat, short: c64, dtype: cfloat}
      - {name: cdouble, short: c128, dtype: cdouble}
    schema: python::$name(Tensor(a) self, *, MemoryFormat? memory_format=None) -> Tensor(a)
    python: [Tensor.$name]
    may_alias: true
    meta: |
      return converted_if_needed(self, torch.$dtype, format=memory_format)
    examples:
      - f64[a, b].$name() -> $short[a, b]

  - schema: aten::chalf(Tensor self, *, MemoryFormat? memory_format=None) -> Tensor
    may_alias: true
    meta: |
      return self.chalf(memory_format=memory_format)
    examples:
      - aten.chalf(f32[a, b]) -> c32[a, b]

  - schema: python::cpu(Tensor(a) self, *, MemoryFormat? memory_format=None) -> Tensor(a)
    python: [Tensor.cpu]
    may_alias: true
    meta: |
      return converted_if_needed(self, device=torch.device("cpu"), format=memory_format)
    examples:
      - f32[a].cuda().cpu().is_cpu -> True

  - schema: python::cuda(Tensor(a) self, Device? device=None, bool non_blocking=False,
      *, MemoryFormat? memory_format=None) -> Tensor(a)
    python: [Tensor.cuda]
    may_alias: true
    meta: |
      device = device or torch.device("cuda")
      require_argument(device.type == "cuda", f"{device} is not a CUDA device")
      return converted_if_needed(self, device=device, format=memory_format)
    examples:
      - f32[a].cuda().is_cuda -> True
      - f32[a].cuda() + f32[a] -> device-mismatch

  - schema: aten::type_as(Tensor self, Tensor other) -> Tensor
    python: [Tensor.type_as]
    may_alias: true
    mixed_devices: true
    no_gradient: other
    meta: |
      return converted_if_needed(self, other.dtype, other.device)
    examples:
      - f32[a].type_as(f16[b]) -> f16[a]

  - schema: python::type(Tensor self, Any dtype=None, bool non_blocking=False) -> Any
    python: [Tensor.type]
    meta: |
      if dtype is None:
          name = {kind: name for name, kind in LEGACY_TYPES.items()}.get(self.dtype)
          return f"torch.{'' if self.is_cpu else self.device.type + '.'}{name}Tensor"
      if isinstance(dtype, torch.dtype):
          return converted_if_needed(self, dtype)
      if not isinstance(dtype, str):
          return self.type_as(dtype())
      *package, name = dtype.removesuffix("Tensor").split(".")
      require_argument(name in LEGACY_TYPES, f"{dtype!r} is not a type of tensor", raises="ValueError")
      return converted_if_needed(
          self, LEGACY_TYPES[name], torch.device("cuda" if "cuda" in package else "cpu")
      )
    examples:
      - f32[a].type(torch.int64) -> i64[a]
      - f32[a].type(torch.DoubleTensor) -> f64[a]
      - f32[a].type(i32[b].type()) -> i32[a]
      - f32[a].type("Tensor") -> invalid-argument

  - schema: aten::pin_memory(Tensor(a) self, Device? device=None) -> Tensor(a)
    python: [Tensor.pin_memory]
    may_alias: true
    meta: |
      require(self.is_cpu,
              f"only a tensor on the CPU can be pinned, but {self} is on {self.device}", "device-mismatch")
      return new_preserving(self)
    examples:
      - f32[a].cuda().pin_memory() -> device-mismatch

  - schema: aten::copy_(Tensor(a!) self, Tensor src, bool non_blocking=False) -> Tensor(a!)
    python: [Tensor.copy_]
    scalars: true
    mixed_devices: true
    meta: |
      require_copyable(self, src if is_tensor(src) else new_like(self, []))
      return self
    examples:
      - f32[a, b].copy_(i64[b]) -> f32[a, b]
      - f32[3].copy_(f32[4]) -> shape-mismatch
      - f32[1].expand(3).copy_(f32[3]) -> overlapping-write
      - (x := f32[8])[1:].copy_(x[:-1]) -> overlapping-write

  - schema: aten::copy(Tensor self, Tensor src, bool non_blocking=False) -> Tensor
    mixed_devices: true
    no_derivative: true
    meta: |
      require_expandable(src, self.shape)
      return copy_for_scatter(self)
    examples:
      - aten.copy(f32[a, b], i64[b]) -> f32[a, b]
      - aten.copy(f32[3], f32[4]) -> shape-mismatch

  - schema:
      - aten::fill_.Scalar(Tensor(a!) self, Scalar value) -> Tensor(a!)
      - aten::fill_.Tensor(Tensor(a!) self, Tensor value) -> Tensor(a!)
    python: [torch.fill_, Tensor.fill_]
    mixed_devices: true
    meta: |
      require_fill_value(self, value)
      return self
    examples:
      - f32[1].expand(a).fill_(2) -> f32[a]
      - f32[a].fill_(f32[1]) -> shape-mismatch
      - i8[a].fill_(300) -> invalid-argument

  - schema:
      - aten::fill.Scalar(Tensor self, Scalar value) -> Tensor
      - aten::fill.Tensor(Tensor self, Tensor value) -> Tensor
    python: [torch.fill]
    mixed_devices: true
    meta: |
      require_fill_value(self, value)
      return with_progression(new_preserving(self), value)
    examples:
      - torch.fill(f32[a, b], 2) -> f32[a, b]

  - schema: aten::zero(Tensor self) -> Tensor
    meta: |
      return aten.fill(self, 0)
    examples:
      - aten.zero(f32[a, b].t()).stride() -> (1, b)

  - schema: aten::zero_(Tensor(a!) self) -> Tensor(a!)
    python: [torch.zero_, Tensor.zero_]
    meta: |
      return self
    examples:
      - f32[a, b].zero_() -> f32[a, b]

  - schema: aten::fill_diagonal_(Tensor(a!) self, Scalar fill_value, bool wrap=False) -> Tensor(a!)
    python: [Tensor.fill_diagonal_]
    composite: |
      self.as_strided([1], [1]).fill_(0)
      return self
    untraceable: |
      needs_plain(self.shape[1:])
      asks(self.shape[0] >= self.shape[-1])
    meta: |
      require_min_rank(self, 2)
      require(self.ndim == 2 or all(n == self.shape[0] for n in self.shape),
              f"all sizes of {self} must be equal")
      require_fill_value(self, fill_value)
      return self
    examples:
      - f32[a, b].fill_diagonal_(0) -> f32[a, b]
      - f32[2, 2, 3].fill_diagonal_(0) -> shape-mismatch
