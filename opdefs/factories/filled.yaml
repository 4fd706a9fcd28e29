# New tensors of a given shape that are uninitialised or hold one value.
helpers: |
  def created(size, dtype, layout, device, stride=None):
      """A new tensor with the options of a factory, which default to those of the program."""
      require_strided(layout)
      return make_tensor(size, dtype or default_dtype(), device or default_device(), stride)

  def created_like(self, dtype, layout, device, memory_format):
      strides = strides_in_format(self, memory_format)
      return created(self.shape, dtype or self.dtype, layout, device or self.device, strides)

  def created_strided(size, stride, dtype, layout, device):
      result = created(size, dtype, layout, device, stride)
      require_argument(len(stride) == len(size),
                       f"the shape {size} and the strides {stride} differ in length")
      for step in stride:
          require_argument(step >= 0, f"the strides {stride} must not be negative")
      return result

  def filled_with(result, value):
      if is_tensor(value):
          values = known_values(value)
          return with_progression(result, values[0]) if values else result
      lone_half = result.dtype in HALVES and known(result.numel() == 1)  # it is written by way of a double
      require_fits(value, torch.float64 if lone_half else result.dtype)
      return with_progression(result, value)

  def dtype_of_number(value):
      """The dtype that a number, or a tensor that stands for one, gives a new tensor."""
      dtype = result_type(value)
      return result_type(
          1j if dtype.is_complex else 1.0 if dtype.is_floating_point else 1 if dtype.is_integer else True
      )

ops:
  - schema: aten::empty.memory_format(SymInt[] size, *, ScalarType? dtype=None, Layout? layout=None,
      Device? device=None, bool? pin_memory=None, MemoryFormat? memory_format=None) -> Tensor
    python: [torch.empty]
    meta: |
      require_argument(memory_format != torch.preserve_format,
                       "there is no input whose format could be preserved")
      return created(size, dtype, layout, device, memory_format and strides_for(size, memory_format))
    examples:
      - torch.empty(a, 3, dtype=torch.long) -> i64[a, 3]
      - torch.empty((2, 3, h, w), memory_format=torch.channels_last).stride() -> (3 * h * w, 1, 3 * w, 3)
      - torch.empty(-1) -> invalid-argument

  - each:
      - {name: zeros, value: 0}
      - {name: ones, value: 1}
    schema: aten::$name(SymInt[] size, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None,
      bool? pin_memory=None) -> Tensor
    python: [torch.$name]
    meta: |
      return with_progression(created(size, dtype, layout, device), $value)
    examples:
      - torch.$name(a, b) -> f32[a, b]
      - torch.$name(n - 2) -> f32[n - 2] if n >= 2
      - torch.$name((), dtype=int).item() -> $value
      - torch.$name(2.0) -> invalid-argument

  - schema: aten::full(SymInt[] size, Scalar fill_value, *, ScalarType? dtype=None, Layout? layout=None,
      Device? device=None, bool? pin_memory=None) -> Tensor
    python: [torch.full]
    keeps_tensors: [fill_value]
    meta: |
      return filled_with(created(size, dtype or dtype_of_number(fill_value), layout, device), fill_value)
    examples:
      - torch.full((a, b), 7) -> i64[a, b]
      - torch.full([a], f64[()]) -> f32[a]
      - torch.full([a], 300, dtype=torch.uint8) -> invalid-argument

  - schema: aten::scalar_tensor(Scalar s, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None,
      bool? pin_memory=None) -> Tensor
    python: [torch.scalar_tensor]
    meta: |
      return filled_with(created([], dtype, layout, device), s)
    examples:
      - torch.scalar_tensor(1) -> f32[()]
      - torch.scalar_tensor(n, dtype=torch.int64).item() -> n
      - torch.scalar_tensor(1j) -> dtype-mismatch

  - each:
      - {name: empty, value: None}
      - {name: zeros, value: 0}
      - {name: ones, value: 1}
    schema: aten::${name}_like(Tensor self, *, ScalarType? dtype=None, Layout? layout=None,
      Device? device=None, bool? pin_memory=None, MemoryFormat? memory_format=None) -> Tensor
    python: ["torch.${name}_like"]
    no_gradient: result
    meta: |
      return with_progression(created_like(self, dtype, layout, device, memory_format), $value)
    examples:
      - torch.${name}_like(f32[a, b], dtype=torch.bool) -> bool[a, b]
      - torch.${name}_like(f32[a, b].t()).stride() -> (1, b)
      - torch.${name}_like(f32[a, b], memory_format=torch.channels_last) -> invalid-argument

  - schema: aten::full_like(Tensor self, Scalar fill_value, *, ScalarType? dtype=None, Layout? layout=None,
      Device? device=None, bool? pin_memory=None, MemoryFormat? memory_format=None) -> Tensor
    python: [torch.full_like]
    no_gradient: result
    meta: |
      return filled_with(created_like(self, dtype, layout, device, memory_format), fill_value)
    examples:
      - torch.full_like(i32[a, b], 0.5) -> i32[a, b]
      - torch.full_like(i64[a], -inf) -> invalid-argument

  - each:
      - {name: new_empty, value: None}
      - {name: new_zeros, value: 0}
      - {name: new_ones, value: 1}
    schema: aten::$name(Tensor self, SymInt[] size, *, ScalarType? dtype=None, Layout? layout=None,
      Device? device=None, bool? pin_memory=None) -> Tensor
    python: [Tensor.$name]
    no_gradient: result
    meta: |
      return with_progression(created(size, dtype or self.dtype, layout, device or self.device), $value)
    examples:
      - f16[a].$name(a, 2) -> f16[a, 2]
      - f16[a].$name([], dtype=torch.int32) -> i32[()]
      - f32[a].$name(-1) -> invalid-argument

  - schema: aten::new_full(Tensor self, SymInt[] size, Scalar fill_value,
      *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
    python: [Tensor.new_full]
    no_gradient: result
    meta: |
      return filled_with(created(size, dtype or self.dtype, layout, device or self.device), fill_value)
    examples:
      - f16[a].new_full((a, 2), 1) -> f16[a, 2]
      - f16[a].new_full((2,), 1e9) -> invalid-argument

  - schema: aten::empty_strided(SymInt[] size, SymInt[] stride,
      *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
    python: [torch.empty_strided]
    meta: |
      return created_strided(size, stride, dtype, layout, device)
    examples:
      - torch.empty_strided((a, b), (1, a)).stride() -> (1, a)
      - torch.empty_strided((2, 3), (1,)) -> invalid-argument

  - schema: aten::new_empty_strided(Tensor self, SymInt[] size, SymInt[] stride,
      *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
    python: [Tensor.new_empty_strided]
    no_gradient: result
    meta: |
      return created_strided(size, stride, dtype or self.dtype, layout, device or self.device)
    examples:
      - i32[a].new_empty_strided((a, 2), (1, a)) -> i32[a, 2]
      - i32[a].new_empty_strided((2, 3), (-1, 1)) -> invalid-argument

  - schema: aten::empty_permuted(SymInt[] size, int[] physical_layout,
      *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
    python: [torch.empty_permuted]
    meta: |
      in_order = sorted(physical_layout) == list(range(len(size)))
      require_argument(in_order, f"physical_layout {physical_layout} must name each dimension of {size} once")
      return created(size, dtype, layout, device, strides_in_order(size, physical_layout[::-1]))
    examples:
      - torch.empty_permuted((a, b, c), (1, 2, 0)).stride() -> (1, a * c, a)
      - torch.empty_permuted((2, 3), (0, 0)) -> invalid-argument
