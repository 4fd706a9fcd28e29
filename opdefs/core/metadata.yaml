# Questions about a tensor's metadata, and about dtypes.
ops:
  - each:
      - {name: sym_size.int, arguments: ", int dim", value: self.size(dim), example: ", -1) -> b"}
      - {name: sym_stride.int, arguments: ", int dim", value: read_layout(self).stride(dim),
         example: ", 0) -> b"}
      - {name: size.int, arguments: ", int dim", value: self.size(dim), example: ", 0) -> a"}
      - {name: stride.int, arguments: ", int dim", value: read_layout(self).stride(dim), example: ", 1) -> 1"}
      - {name: sym_numel, value: self.numel(), example: ") -> a * b"}
      - {name: numel, value: self.numel(), example: ") -> a * b", python: [torch.numel]}
      - {name: sym_storage_offset, value: read_layout(self).storage_offset(), example: ") -> 0"}
      - {name: dim, value: self.ndim, example: ") -> 2"}
    defaults: {arguments: ""}
    schema: aten::$name(Tensor self$arguments) -> SymInt
    meta: |
      return $value
    examples:
      - aten.$name(f32[a, b]$example

  - schema:
      - aten::is_contiguous(Tensor self) -> bool
      - aten::is_contiguous.memory_format(Tensor self, MemoryFormat memory_format) -> bool
      - aten::sym_is_contiguous(Tensor self, MemoryFormat memory_format=contiguous_format) -> SymBool
    python: [Tensor.is_contiguous]
    meta: |
      read_layout(self, with_units=False)
      return contiguity(self, memory_format or torch.contiguous_format)
    examples:
      - f32[a, b].is_contiguous() -> True
      - aten.sym_is_contiguous(f32[2, 3].t()) -> False

  - each:
      - {name: is_floating_point, value: self.dtype.is_floating_point, answer: True,
         python: [torch.is_floating_point]}
      - {name: is_complex, value: self.dtype.is_complex, answer: False, python: [torch.is_complex]}
      - {name: is_signed, value: self.dtype.is_signed, answer: True,
         python: [torch.is_signed, Tensor.is_signed]}
    schema: aten::$name(Tensor self) -> bool
    meta: |
      return $value
    examples:
      - torch.$name(f32[a]) -> $answer

  - schema: aten::is_same_size(Tensor self, Tensor other) -> bool
    python: [torch.is_same_size, Tensor.is_same_size]
    mixed_devices: true
    meta: |
      return self.shape == other.shape
    examples:
      - f32[a, b].is_same_size(i64[a, b]) -> True

  - schema: python::get_device(Tensor self) -> int
    python: [torch.get_device, Tensor.get_device]
    meta: |
      return -1 if self.device.type in ("cpu", "meta") else self.device.index or 0
    examples:
      - f32[a].get_device() -> -1

  - schema: python::result_type(Tensor tensor, Tensor other) -> ScalarType
    python: [torch.result_type]
    scalars: true
    mixed_devices: true
    meta: |
      return result_type(tensor, other)
    examples:
      - torch.result_type(i32[a], 1.5) == torch.float32 -> True
      - torch.result_type(u8[a], i64[()]) == torch.uint8 -> True

  - schema: aten::promote_types(ScalarType type1, ScalarType type2) -> ScalarType
    python: [torch.promote_types]
    meta: |
      return promote_types(type1, type2)
    examples:
      - torch.promote_types(torch.uint8, torch.int8) == torch.int16 -> True

  - schema: aten::can_cast(ScalarType from_, ScalarType to) -> bool
    python: [torch.can_cast]
    meta: |
      return can_cast(from_, to)
    examples:
      - torch.can_cast(torch.float64, torch.float16) -> True
      - torch.can_cast(torch.float32, torch.int64) -> False

  - each:
      - {name: is_pinned, python: [Tensor.is_pinned]}
      - {name: is_conj, python: [torch.is_conj, Tensor.is_conj]}
      - {name: is_neg, python: [torch.is_neg, Tensor.is_neg]}
    schema: python::$name(Tensor self) -> bool
    meta: |
      return new_dynamic_number(torch.bool)  # a fake tensor does not keep this flag
    examples:
      - isinstance(f32[a].$name(), bool) -> True

  - schema: aten::is_set_to(Tensor self, Tensor tensor) -> bool
    python: [Tensor.is_set_to]
    meta: |
      ours, theirs = [(t.shape, t.stride(), t.storage_offset()) for t in map(read_layout, (self, tensor))]
      return self.is_alias_of(tensor) and ours == theirs
    examples:
      - (x := f32[2, 3]).is_set_to(x.detach()) -> True
      - (x := f32[2, 3]).is_set_to(x.t()) -> False

  - each: [share_memory_, to_dense]
    schema: python::$name(Tensor(a) self) -> Tensor(a)
    python: [Tensor.$name]
    meta: |
      return self
    examples:
      - f32[a].$name() -> f32[a]

  - schema: aten::_shape_as_tensor(Tensor self) -> Tensor
    python: [torch._shape_as_tensor]
    meta: |
      return torch.tensor(self.shape, dtype=torch.int64, device="cpu")
    examples:
      - torch._shape_as_tensor(f32[a, b])[1].item() -> b

  - schema: aten::_dim_arange(Tensor like, int dim) -> Tensor
    python: [torch._dim_arange]
    meta: |
      return torch.arange(like.size(dim), device=like.device)
    examples:
      - torch._dim_arange(f32[a, b], -1) -> i64[b]
      - torch._dim_arange(f32[a, b], 2) -> invalid-argument
