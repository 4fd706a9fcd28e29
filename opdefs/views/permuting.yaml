# Views that reorder, stretch or reinterpret dimensions.
tags: [view]
helpers: |
  def permuted(self, order):
      shape, strides = self.shape, self.stride()
      return make_view(self, [shape[dim] for dim in order], [strides[dim] for dim in order])

  def transposed(self, dim0, dim1):
      rank = self.ndim
      order, first, second = list(range(rank)), wrap_dim(dim0, rank), wrap_dim(dim1, rank)
      if rank:
          order[first], order[second] = second, first
      return permuted(self, order)

  def aliased(self):
      return make_view(self, self.shape, self.stride())

  def expanded(self, shape):
      return make_view(self, shape, expanded_strides(self, shape))

  def at_least(self, rank):
      if self.ndim == 0 and rank:
          return self.reshape([1] * rank)
      if self.ndim == 1 and rank > 1:
          self = self.unsqueeze(0)
      return self.unsqueeze(-1) if self.ndim < rank else self

  def listed(tensors):
      """The tensors of a call that takes either several of them or one list."""
      tensors = list(tensors[0]) if len(tensors) == 1 and isinstance(tensors[0], (list, tuple)) else tensors
      require_argument(all(map(is_tensor, tensors)), f"expected tensors, not {tensors}")
      return tensors

ops:
  - schema: aten::permute(Tensor(a) self, int[] dims) -> Tensor(a)
    python: [torch.permute, Tensor.permute]
    copy: true
    meta: |
      require(len(dims) == self.ndim,
              f"{self} has {self.ndim} dimensions, but the order {dims} names {len(dims)}")
      return permuted(self, wrap_dims(dims, self.ndim))
    examples:
      - f32[a, b, c].permute(2, 0, 1).stride() -> (1, b * c, c)
      - f32[a, b].permute(0) -> shape-mismatch
      - f32[a, b].permute(0, 0) -> invalid-argument

  - each:
      - {name: transpose, overload: .int, first: dim0, second: dim1, copy: true, inplace: false}
      - {name: swapdims, first: dim0, second: dim1}
      - {name: swapaxes, first: axis0, second: axis1}
    defaults: {overload: ""}
    schema: aten::$name$overload(Tensor(a) self, int $first, int $second) -> Tensor(a)
    python: [torch.$name, Tensor.$name]
    inplace: true
    meta: |
      return transposed(self, $first, $second)
    examples:
      - f32[a, b, c].$name(0, -1) -> f32[c, b, a]
      - f32[a, b].${name}_(0, 1).stride() -> (1, b)
      - f32[a].$name(0, 1) -> invalid-argument

  - schema: aten::transpose_(Tensor(a!) self, int dim0, int dim1) -> Tensor(a!)
    python: [Tensor.transpose_]
    tags: []
    meta: |
      return become(self, transposed(self, dim0, dim1))
    examples:
      - aten.transpose_.default(f32[a, b], 0, 1) -> f32[b, a]

  - schema: aten::t(Tensor(a) self) -> Tensor(a)
    python: [torch.t, Tensor.t]
    inplace: true
    copy: true
    meta: |
      require_rank(self, (0, 1, 2))
      return transposed(self, 0, -1)
    examples:
      - f32[a, b].t() -> f32[b, a]
      - f32[a, b, c].t() -> shape-mismatch

  - schema: aten::numpy_T(Tensor(a) self) -> Tensor(a)
    property: [Tensor.T]
    meta: |
      return permuted(self, range(self.ndim)[::-1])
    examples:
      - f32[a, b, c].T -> f32[c, b, a]

  - schema: aten::matrix_H(Tensor(a) self) -> Tensor(a)
    property: [Tensor.H]
    meta: |
      require_rank(self, (0, 2))
      return transposed(self, 0, -1)
    examples:
      - c64[a, b].H -> c64[b, a]
      - f32[a].H -> shape-mismatch

  - each:
      - {name: mT, property: [Tensor.mT], call: .mT}
      - {name: mH, property: [Tensor.mH], call: .mH}
      - {name: adjoint, python: [torch.adjoint, Tensor.adjoint], call: .adjoint()}
    schema: aten::$name(Tensor(a) self) -> Tensor(a)
    meta: |
      require(self.ndim != 1, f"{self} is not a matrix or a batch of them")
      return transposed(self, -2, -1) if self.ndim else aliased(self)
    examples:
      - f32[a, b, c]$call -> f32[a, c, b]
      - f32[a]$call -> shape-mismatch

  - each: [movedim, moveaxis]
    schema:
      - aten::$name.int(Tensor(a) self, int source, int destination) -> Tensor(a)
      - aten::$name.intlist(Tensor(a) self, int[] source, int[] destination) -> Tensor(a)
    python: [torch.$name, Tensor.$name]
    meta: |
      if not isinstance(source, list):
          source, destination = [source], [destination]
      require_argument(len(source) == len(destination),
                       f"source {source} and destination {destination} differ in length")
      moved = dict(zip(wrap_dims(destination, self.ndim), wrap_dims(source, self.ndim)))
      others = [dim for dim in range(self.ndim) if dim not in moved.values()]
      return permuted(self, [moved[dim] if dim in moved else others.pop(0) for dim in range(self.ndim)])
    examples:
      - f32[a, b, c].$name(0, -1) -> f32[b, c, a]
      - f32[a, b, c].$name((0, 1), (2, 0)) -> f32[b, c, a]
      - f32[a, b].$name((0, 0), (0, 1)) -> invalid-argument

  - each:
      - {name: expand, options: ", *, bool implicit=False", python: [Tensor.expand], copy: true}
      - {name: broadcast_to, options: "", python: [torch.broadcast_to, Tensor.broadcast_to]}
    schema: aten::$name(Tensor(a) self, SymInt[] size$options) -> Tensor(a)
    meta: |
      extra = len(size) - self.ndim
      shape = [
          self.shape[dim - extra] if 0 <= extra <= dim and known(n == -1) else n for dim, n in enumerate(size)
      ]
      require_argument(all(n >= 0 for n in shape),
                       f"cannot expand {self} to {size}: only an existing dimension can be -1")
      return expanded(self, shape)
    examples:
      - f32[a, 1].$name([b, -1, c]).stride() -> (0, 1, 0)
      - f32[a].$name([b]) -> f32[b] if a == b
      - f32[3].$name([4]) -> shape-mismatch
      - f32[3].$name([-1, 3]) -> invalid-argument

  - schema: aten::expand_as(Tensor(a) self, Tensor other) -> Tensor(a)
    python: [Tensor.expand_as]
    mixed_devices: true
    no_gradient: other
    meta: |
      return expanded(self, other.shape)
    examples:
      - f32[1, b].expand_as(i64[a, b]) -> f32[a, b]
      - f32[a, b].expand_as(f32[b]) -> shape-mismatch

  - schema:
      - aten::broadcast_tensors(Tensor[] tensors) -> Tensor[]
      - python::broadcast_tensors(Tensor *tensors) -> Tensor[]
    python: [torch.broadcast_tensors]
    may_alias: true
    mixed_devices: true
    composite: true
    meta: |
      shape = broadcast_shapes(*[tensor.shape for tensor in tensors])
      return [tensor if known(tensor.shape == shape) else expanded(tensor, shape) for tensor in tensors]
    examples:
      - torch.broadcast_tensors(x := f32[a, b], i64[b])[0] is x -> True
      - torch.broadcast_tensors(f32[a, 1], i64[b]) -> (f32[a, b], i64[a, b])
      - torch.broadcast_tensors(f32[2], f32[3]) -> shape-mismatch

  - schema: python::broadcast_shapes(Any *shapes) -> Any
    python: [torch.broadcast_shapes]
    tags: []
    meta: |
      shapes = [shape if isinstance(shape, (list, tuple)) else [shape] for shape in shapes]
      require_argument(all(n >= 0 for shape in shapes for n in shape), f"a size in {shapes} is negative",
                       raises="ValueError RuntimeError")
      return broadcast_shapes(*shapes)
    examples:
      - torch.broadcast_shapes((a, 1), (b,), 1) -> (a, b)
      - torch.broadcast_shapes((2,), (3,)) -> shape-mismatch

  - each: [{rank: 1, shape: a}, {rank: 2, shape: "1, a"}, {rank: 3, shape: "1, a, 1"}]
    schema:
      - aten::atleast_${rank}d(Tensor self) -> Tensor
      - aten::atleast_${rank}d.Sequence(Tensor[] tensors) -> Tensor[]
      - python::atleast_${rank}d(Tensor *tensors) -> Tensor[]
    python: ["torch.atleast_${rank}d"]
    may_alias: true
    mixed_devices: true
    composite: true
    meta: |
      return at_least(self, $rank) if tensors is None else [at_least(tensor, $rank) for tensor in tensors]
    examples:
      - torch.atleast_${rank}d(f32[a]) -> f32[$shape]
      - torch.atleast_${rank}d(f32[()], f32[a])[1] -> f32[$shape]

  - each:
      - {name: alias, copy: true}
      - {name: detach, python: [torch.detach, Tensor.detach], no_gradient: result, copy: true}
      - {name: _conj, python: [torch._conj], dtypes: COMPLEX + COMPLEX32}
      - {name: _neg_view, python: [torch._neg_view]}
      - {name: lift_fresh, tags: []}
    defaults: {dtypes: "[self.dtype]"}
    schema: aten::$name(Tensor(a) self) -> Tensor(a)
    meta: |
      require_dtype(self, $dtypes)
      return aliased(self)
    examples:
      - aten.$name(x := c64[a, b].t()).is_alias_of(x) -> True;
          other gradients because `lift_fresh` refuses them for complex numbers

  - schema: aten::lift_fresh_copy(Tensor self) -> Tensor
    tags: []
    meta: |
      return with_values_of(new_like(self), self)
    examples:
      - aten.lift_fresh_copy(f32[a, b].t()).stride() -> (a, 1)

  - each: [conj, {name: resolve_conj, tags: []}, {name: resolve_neg, tags: []}]
    schema: aten::$name(Tensor(a) self) -> Tensor(a)
    python: [torch.$name, Tensor.$name]
    meta: |
      return self
    examples:
      - c64[a, b].$name() -> c64[a, b]

  - schema: aten::real(Tensor(a) self) -> Tensor(a)
    python: [torch.real]
    property: [Tensor.real]
    meta: |
      return torch.view_as_real(self).select(-1, 0) if self.dtype.is_complex else self
    examples:
      - c64[a, b].real.stride() -> (2 * b, 2)
      - torch.real(i64[a]) -> i64[a]

  - schema: aten::imag(Tensor(a) self) -> Tensor(a)
    python: [torch.imag]
    property: [Tensor.imag]
    meta: |
      return torch.view_as_real(self).select(-1, 1)
    examples:
      - c128[a].imag -> f64[a]
      - f32[a].imag -> dtype-mismatch
