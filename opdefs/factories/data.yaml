# Tensors made from Python data.
uses:
  factories/filled: [created]

helpers: |
  def is_sequence(data):
      return isinstance(data, (list, tuple, range))

  def is_array(data):
      """Whether `data` is one of the stand-in numpy's arrays."""
      return not isinstance(data, (int, float, torch.Tensor)) and hasattr(data, "_memory")

  def is_numpy_scalar(item):
      is_subclass = type(item) not in (bool, int, float) and isinstance(item, (int, float))
      return is_subclass and hasattr(item, "dtype")

  def is_numpy_float(item):
      return isinstance(item, float) and is_numpy_scalar(item)

  def shape_of_data(data):
      """The lengths of the first sequence at each depth, and what the innermost starts with."""
      shape = []
      while is_sequence(data):
          require_argument(len(shape) < 64, "the data is nested too deeply")
          shape.append(len(data))
          data = data[0] if len(data) else None
      return shape, data

  def elements_of_data(data, shape):
      """The numbers and one-element tensors in nested sequences, in row-major order."""
      items = [data]
      for dim, size in enumerate(shape):
          for item in items:
              nested = is_sequence(item) or (is_tensor(item) and item.ndim > 0)
              require(nested, f"the data must have {size} items at depth {dim}, but has {item}")
              require(len(item) == size or 0 in shape,
                      f"the data is ragged: {size} and {len(item)} items at depth {dim}", raises="ValueError")
          items = [inner for item in items for inner in item] if size else []
      for item in items:
          if not isinstance(item, (int, float, complex)):
              require_argument(is_tensor(item), f"the data must hold numbers, not {item!r}",
                               raises="TypeError")
              require(item.numel() == 1,
                      f"only tensors of one element can stand for numbers, not {item}; use torch.stack",
                      raises="ValueError TypeError")
      return items

  def dtype_of_data(items):
      dtypes = {getattr(torch, item.dtype.name) if is_numpy_scalar(item) else result_type(item)
                for item in items}
      dtypes = dtypes or {default_dtype()}
      dtype = dtypes.pop()
      for other in dtypes:
          dtype = promote_types(dtype, other)
      return dtype

  def tensor_from(data, dtype, device, copy=True):
      data = data._tensor() if is_array(data) else data
      if is_tensor(data):
          return data.to(device or data.device, dtype or data.dtype, copy=copy)
      shape, first = shape_of_data(data)
      if is_array(first):
          return torch.stack([tensor_from(item.copy() if is_array(item) else item, dtype, device)
                              for item in data])
      # The values of a large tensor are not followed, so a few of them tell all that matters.
      items = (math.prod(shape) > 1024 and telling_numbers(data, shape)) or elements_of_data(data, shape)
      result = created(shape, dtype or dtype_of_data(items), None, device)
      items = [item.item() if is_numpy_scalar(item) else item for item in items]
      for item in items:
          if result.dtype.is_integer or isinstance(item, complex):
              require_fits(item, result.dtype)
      return with_values(
          result, [(known_values(item) or [None])[0] if is_tensor(item) else item for item in items]
      )

  def legacy_tensor(arguments, size, dtype, device):
      """The old constructors take sizes, a sequence of values, or a tensor to alias."""
      if size is not None:
          require_argument(not arguments, f"size={size} cannot be combined with {arguments}")
          return created(size, dtype, None, device)
      first = arguments[0] if len(arguments) == 1 else None
      if is_tensor(first):
          require((first.dtype, first.device.type) == (dtype, device.type),
                  f"{first} must be {dtype} on {device.type}", "dtype-mismatch", raises="TypeError")
          return aten.alias(first)
      if first is not None and not isinstance(first, (int, float, torch.Size)):
          return tensor_from(first, dtype, device, copy=False)
      return torch.empty(
          first if isinstance(first, torch.Size) else arguments or [0], dtype=dtype, device=device
      )

ops:
  - schema: python::tensor(Any data, *, ScalarType? dtype=None, Device? device=None,
      bool pin_memory=False) -> Tensor
    python: [torch.tensor]
    no_gradient: result
    meta: |
      return tensor_from(data, dtype, device)
    examples:
      - torch.tensor([[1, 2.5], (3, n)]) -> f32[2, 2]
      - torch.tensor(range(3)) -> i64[3]
      - torch.tensor([]) -> f32[0]
      - torch.tensor([f64[()], 1]) -> f64[2]
      - torch.tensor(f32[a, b].shape).tolist() -> (a, b)
      - torch.tensor([[1, 2], [3]]) -> shape-mismatch
      - torch.tensor([f32[2], f32[2]]) -> shape-mismatch
      - torch.tensor("text") -> invalid-argument

  - schema: python::as_tensor(Any data, *, ScalarType? dtype=None, Device? device=None) -> Tensor
    python: [torch.as_tensor]
    may_alias: true
    composite: true
    meta: |
      return tensor_from(data, dtype, device, copy=False)
    examples:
      - torch.as_tensor([True, False]) -> bool[2]
      - torch.as_tensor(x := f32[a]).is_alias_of(x) -> True
      - torch.as_tensor([1, [2]]) -> invalid-argument

  - schema: python::from_numpy(Any ndarray) -> Tensor
    python: [torch.from_numpy]
    meta: |
      require_argument(is_array(ndarray), f"from_numpy takes a numpy array, not {ndarray!r}",
                       raises="TypeError")
      return ndarray._tensor()
    examples:
      - torch.from_numpy([1, 2]) -> invalid-argument

  - schema: python::new_tensor(Tensor self, Any data,
      *, ScalarType? dtype=None, Device? device=None) -> Tensor
    python: [Tensor.new_tensor]
    mixed_devices: true
    no_gradient: result
    meta: |
      return tensor_from(data, dtype or self.dtype, device or self.device)
    examples:
      - f16[a].new_tensor([1, 2]) -> f16[2]
      - u8[a].new_tensor([300]) -> invalid-argument

  - schema: python::asarray(Any obj, *, ScalarType? dtype=None, Device? device=None,
      bool? copy=None) -> Tensor
    python: [torch.asarray]
    may_alias: true
    composite: true
    meta: |
      obj = obj._tensor() if is_array(obj) else obj
      result = tensor_from(obj, dtype, device, copy=copy is True)
      shares = is_tensor(obj) and result.is_alias_of(obj)
      require_argument(copy is not False or shares, f"{result} cannot be made from {obj} without a copy",
                       raises="ValueError")
      return result
    examples:
      - torch.asarray([[1, 2]], dtype=torch.float16) -> f16[1, 2]
      - torch.asarray(f32[a], dtype=torch.float16, copy=False) -> invalid-argument

  - schema: python::Tensor(Any *arguments, SymInt[]? size=None, Device? device=None) -> Tensor
    python: [torch.Tensor]
    may_alias: true
    tags: [view]
    composite: true
    meta: |
      if len(arguments) == 1 and is_tensor(arguments[0]):
          return aten.alias(arguments[0])
      return legacy_tensor(arguments, size, default_dtype(), device or torch.device("cpu"))
    examples:
      - torch.Tensor(a, 3) -> f32[a, 3]
      - torch.Tensor([a, 3]) -> f32[2]
      - torch.Tensor() -> f32[0]
      - torch.Tensor(i64[a]) -> i64[a]
      - torch.Tensor(2.0) -> invalid-argument

  - each:
      - {name: Bool, dtype: bool}
      - {name: Byte, dtype: uint8}
      - {name: Char, dtype: int8}
      - {name: Short, dtype: int16}
      - {name: Int, dtype: int32}
      - {name: Long, dtype: int64}
      - {name: Half, dtype: float16}
      - {name: BFloat16, dtype: bfloat16}
      - {name: Float, dtype: float32}
      - {name: Double, dtype: float64}
    schema: python::${name}Tensor(Any *arguments, SymInt[]? size=None, Device? device=None) -> Tensor
    python: ["torch.${name}Tensor"]
    may_alias: true
    tags: [view]
    composite: true
    meta: |
      return legacy_tensor(arguments, size, torch.$dtype, device or torch.device("cpu"))
    examples:
      - torch.${name}Tensor([[1, 0]]) -> $dtype[1, 2]
      - torch.${name}Tensor(c64[a]) -> dtype-mismatch

  - schema: python::new(Tensor self, Any *arguments, SymInt[]? size=None, Device? device=None) -> Tensor
    python: [Tensor.new]
    may_alias: true
    tags: [view]
    composite: true
    meta: |
      return legacy_tensor(arguments, size, self.dtype, device or self.device)
    examples:
      - i64[a].new(a, 2) -> i64[a, 2]
      - i64[a].new(f32[a, b].size()) -> i64[a, b]
      - i64[a].new((a, b)) -> i64[2]
      - f16[a].new([1, 2, 3]) -> f16[3]
      - i64[a].new(x := i64[a]).is_alias_of(x) -> True
      - i64[a].new(f32[a]) -> dtype-mismatch
