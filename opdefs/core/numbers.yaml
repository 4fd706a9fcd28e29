# From tensors to Python's numbers, and assertions about those.
uses:
  indexing/advanced: [is_set]

helpers: |
  def element_of(self):
      values = tracer_sees(self) and known_values(self)
      return values[0] if values else remembered(self, "item", lambda: new_dynamic_number(self.dtype, self))

  def unknown_numbers(self, count):
      """Many floats get no symbols: no size depends on one, and no report should list them all."""
      if self.dtype.is_floating_point and count > 1024:
          return unknown_floats(count)
      return [new_dynamic_number(self.dtype, self if is_eager() else None) for _ in range(count)]

  def nested_lists(values, shape):
      if not shape:
          return values[0]
      if len(shape) == 1:
          return values[:]
      count = math.prod(shape[1:])
      return [nested_lists(values[n * count:(n + 1) * count], shape[1:]) for n in range(shape[0])]

  def checked(condition, message, default):
      require_argument(condition, (message() if callable(message) else message) or default)

ops:
  - schema: aten::item(Tensor self) -> Scalar
    python: [Tensor.item]
    meta: |
      require(self.numel() == 1, f"only a tensor of one element is a number, but {self} has {self.numel()}")
      require(not self.is_meta, f"{self} is on meta, and has no value", "device-mismatch")
      return element_of(self)
    examples:
      - torch.tensor([7]).item() -> 7
      - (x := i64[()]).item() - x.item() -> 0
      - f32[2].item() -> shape-mismatch

  - schema: aten::_local_scalar_dense(Tensor self) -> Scalar
    meta: |
      require(self.numel() > 0, f"{self} has no element to read")
      return element_of(self)
    examples:
      - aten._local_scalar_dense(torch.tensor(3)) -> 3
      - aten._local_scalar_dense(f32[0]) -> shape-mismatch

  - schema: aten::is_nonzero(Tensor self) -> bool
    python: [torch.is_nonzero, Tensor.is_nonzero, Tensor.__bool__]
    meta: |
      require(self.numel() == 1,
              f"only a tensor of one element is true or false, but {self} has {self.numel()}")
      return is_set(read_in_own_step(self))
    examples:
      - torch.tensor([2]).is_nonzero() -> True
      - isinstance(f32[1].is_nonzero(), bool) -> True
      - f32[2].is_nonzero() -> shape-mismatch

  - schema: python::__contains__(Tensor self, Tensor element) -> bool
    python: [Tensor.__contains__]
    scalars: true
    meta: |
      return (self == element).any().is_nonzero()
    examples:
      - 3 in torch.tensor([[1, 2], [3, 4]]) -> True
      - 5 in torch.tensor([[1, 2], [3, 4]]) -> False
      - isinstance(0 in i64[a, 2], bool) -> True
      - f32[3] in f32[a, 2] -> shape-mismatch

  - schema: python::__reversed__(Tensor self) -> Any
    python: [Tensor.__reversed__]
    meta: |
      return self.flip(0) if self.ndim else self
    examples:
      - reversed(f32[a, b]) -> f32[a, b]
      - reversed(torch.arange(3)).tolist() -> [2, 1, 0]

  - schema: python::tolist(Tensor self) -> Any
    python: [Tensor.tolist]
    untraceable:
      compile: |
        if not self.dtype.is_integer:
            by_items = "[one.item() for one in <self>]" if self.ndim == 1 else None
            refuse("it traces only lists of integers", by_items, "call `.item()` on each element")
    meta: |
      if self.ndim == 0:
          return element_of(self)
      shape = [concrete(n) for n in self.shape]
      values = known_values(make_view(self, shape, self.stride()), math.prod(shape))
      if values is None or not tracer_sees(self):
          values = remembered(self, "tolist", lambda: unknown_numbers(self, math.prod(shape)))
      return nested_lists(values, shape)
    examples:
      - torch.arange(4).view(2, 2).t().tolist() -> [[0, 2], [1, 3]]
      - len(i64[3].tolist()) -> 3

  - each:
      - {name: _check}
      - {name: _check_value, raises: ValueError}
      - {name: _check_index, raises: IndexError}
      - {name: _check_type, raises: TypeError}
      - {name: _check_not_implemented, raises: NotImplementedError}
    schema: python::$name(Any cond, Any message=None) -> ()
    python: [torch.$name]
    meta: |
      is_other = isinstance(cond, (torch.Tensor, int, float)) and not isinstance(cond, bool)
      require(not is_other, f"the condition of torch.$name must be a bool, not {cond}", "invalid-argument",
              raises="TypeError")
      checked(cond, message, "the condition of torch.$name is false")
    examples:
      - 'torch.$name(a > 2, lambda: "too short") -> None if a >= 3'
      - 'torch.$name(a < 0, lambda: "too long") -> invalid-argument'
      - torch.$name(torch.tensor(True)) -> invalid-argument
      - torch.$name(a) -> invalid-argument

  - schema: python::_assert(Any condition, Any message=None) -> ()
    python: [torch._assert]
    raises: AssertionError
    untraceable: |
      if isinstance(condition, torch.Tensor):
          needs_plain(condition, instead="torch._assert_async(<condition>)")
      else:
          asks(condition, instead="torch._check(<condition>)")
    meta: |
      checked(condition, message, "the condition of torch._assert is false")
    examples:
      - torch._assert(a > 2, "too short") -> None if a >= 3
      - torch._assert(a < 0, "too long") -> invalid-argument

  - schema: python::_check_tensor_all(Tensor cond, Any message=None) -> ()
    python: [torch._check_tensor_all]
    raises: [TypeError, RuntimeError]
    meta: |
      require_dtype(cond, BOOL, "the condition")
      checked(all(known_values(cond) or ()), message, f"an element of {cond} is false")
    examples:
      - torch._check_tensor_all(torch.arange(3) < 3) -> None
      - torch._check_tensor_all(torch.arange(3) < 2) -> invalid-argument
      - torch._check_tensor_all(f32[a]) -> dtype-mismatch

  - schema: python::_constrain_as_size(SymInt symbol, int? min=None, int? max=None) -> ()
    python: [torch._constrain_as_size]
    meta: |
      aten.sym_constrain_range_for_size(symbol, min=min, max=max)
    examples:
      - torch._constrain_as_size(a, 0, 8) -> None if a <= 8
      - torch._constrain_as_size(-1) -> invalid-argument

  - schema: python::_check_is_size(SymInt i, Any message=None, *, SymInt? max=None) -> ()
    python: [torch._check_is_size]
    meta: |
      limit = "" if max is None else f" of at most {max}"
      checked(i >= 0 if max is None else 0 <= i <= max, message, f"{i} is not a size{limit}")
    examples:
      - torch._check_is_size(a - 3) -> None if a >= 3
      - torch._check_is_size(5, max=4) -> invalid-argument

  - schema: aten::_assert_scalar(Scalar self, str assert_msg) -> ()
    python: [torch._assert_scalar]
    meta: |
      require_argument(self, assert_msg)
    examples:
      - aten._assert_scalar(a == b, "sizes differ") -> None if a == b

  - each: [{name: sym_constrain_range, least: min}, {name: sym_constrain_range_for_size, least: min or 0}]
    schema: aten::$name(Scalar size, *, int? min=None, int? max=None) -> ()
    python: [torch.$name]
    meta: |
      low = $least
      require_argument((low is None or size >= low) and (max is None or size <= max),
                       f"{size} must lie between {low} and {max}")
    examples:
      - aten.$name(a, max=8) -> None if a <= 8
      - aten.$name(9, max=8) -> invalid-argument

  - schema:
      - aten::_assert_async(Tensor self) -> ()
      - aten::_assert_async.msg(Tensor self, str assert_msg) -> ()
    python: [torch._assert_async]
    meta: |
      require(self.numel() == 1,
              f"only a tensor of one element is true or false, but {self} has {self.numel()}")
      require_argument((known_values(self) or [True])[0], assert_msg or "the asserted tensor is zero")
    examples:
      - aten._assert_async(bool[()]) -> None
      - aten._assert_async(torch.tensor(0)) -> invalid-argument

  - schema: aten::_assert_tensor_metadata(Tensor a, SymInt[]? size=None, SymInt[]? stride=None,
      ScalarType? dtype=None, *, Device? device=None, Layout? layout=None) -> ()
    meta: |
      require(size is None or a.shape == tuple(size), f"{a} must have the shape {size}")
      require(stride is None or read_layout(a).stride() == tuple(stride),
              f"{a} must have the strides {stride}, not {list(a.stride())}", "invalid-view")
      require(dtype is None or a.dtype == dtype, f"{a} must be {dtype}", "dtype-mismatch")
      require(device is None or a.device == device,
              f"{a} must be on {device}, not {a.device}", "device-mismatch")
      require_argument(layout is None or a.layout == layout, f"{a} must have the layout {layout}")
    examples:
      - aten._assert_tensor_metadata(f32[a], [4]) -> None if a == 4
      - aten._assert_tensor_metadata(f32[a], dtype=torch.int64) -> dtype-mismatch

  - each:
      - {name: sym_max, arguments: "Scalar a, Scalar b", value: "max(a, b)", example: "(a, 0) -> a"}
      - {name: sym_min, arguments: "Scalar a, Scalar b", value: "min(a, b)", example: "(a, a + 1) -> a"}
      - {name: sym_not, arguments: Scalar a, value: not a, example: "(a < 0) -> True"}
      - {name: sym_int, arguments: Scalar a, value: int(a), example: "(a / 2) -> a // 2"}
      - {name: sym_float, arguments: Scalar a, value: float(a), example: "(a) > 0 -> True"}
      - {name: sym_sqrt, arguments: Scalar a, value: math.sqrt(a), example: "(4) == 2 -> True",
         python: [torch.sym_sqrt, torch._sym_sqrt]}
      - {name: sym_sum, arguments: "Scalar[] args", value: sum(args), example: "([a, b, 1]) -> a + b + 1"}
      - {name: sym_ite, arguments: "bool b, Scalar t, Scalar f", value: "f + int(b) * (t - f)",
         example: "(a > 0, a, b) -> a"}
    schema: python::$name($arguments) -> Scalar
    python: [torch.$name]
    meta: |
      return $value
    examples:
      - torch.$name$example
