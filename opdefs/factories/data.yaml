# Tensors made from Python data.
helpers: |
  def is_sequence(data):
      return isinstance(data, (list, tuple, range))

  def shape_of_data(data):
      shape = []
      while is_sequence(data):
          require(len(shape) < 64, "the data is nested too deeply", "invalid-argument")
          shape.append(len(data))
          data = data[0] if len(data) else None
      return shape

  def elements_of_data(data, shape):
      """The numbers and one-element tensors in nested sequences, in row-major order."""
      items = [data]
      for dim, size in enumerate(shape):
          for item in items:
              nested = is_sequence(item) or (is_tensor(item) and item.ndim > 0)
              require(nested, f"the data must have {size} items at depth {dim}, but has {item}")
              require(len(item) == size or 0 in shape, f"the data is ragged: {size} and {len(item)} items at depth {dim}")
          items = [inner for item in items for inner in item] if size else []
      for item in items:
          if not isinstance(item, (int, float, complex)):
              require(is_tensor(item), f"the data must hold numbers, not {item!r}", "invalid-argument")
              require(item.numel() == 1, f"only tensors of one element can stand for numbers, not {item}; use torch.stack")
      return items

  def dtype_of_data(items):
      dtypes = {result_type(item) for item in items} or {default_dtype()}
      dtype = dtypes.pop()
      for other in dtypes:
          dtype = promote_types(dtype, other)
      return dtype

  def tensor_from(data, dtype, device, copy=True):
      if is_tensor(data):
          return data.to(device or data.device, dtype or data.dtype, copy=copy)
      shape = shape_of_data(data)
      items = elements_of_data(data, shape)
      result = created(shape, dtype or dtype_of_data(items), None, device)
      for item in items:
          if result.dtype.is_integer or isinstance(item, complex):
              require_fits(item, result.dtype)
      return with_values(result, [(known_values(item) or [None])[0] if is_tensor(item) else item for item in items])

ops:
  - schema: python::tensor(Any data, *, ScalarType? dtype=None, Device? device=None, bool pin_memory=False) -> Tensor
    python: [torch.tensor]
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

  - schema: python::as_tensor(Any data, ScalarType? dtype=None, Device? device=None) -> Tensor
    python: [torch.as_tensor]
    may_alias: true
    meta: |
      return tensor_from(data, dtype, device, copy=False)
    examples:
      - torch.as_tensor([True, False]) -> bool[2]
      - torch.as_tensor(x := f32[a]).is_alias_of(x) -> True
      - torch.as_tensor([1, [2]]) -> invalid-argument

  - schema: python::new_tensor(Tensor self, Any data, *, ScalarType? dtype=None, Device? device=None) -> Tensor
    python: [Tensor.new_tensor]
    mixed_devices: true
    meta: |
      return tensor_from(data, dtype or self.dtype, device or self.device)
    examples:
      - f16[a].new_tensor([1, 2]) -> f16[2]
      - u8[a].new_tensor([300]) -> invalid-argument
