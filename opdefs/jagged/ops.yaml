# How dense ops treat a jagged tensor. Its values, as a batch of one, keep every dimension in its place,
# so each rule here checks what must not be touched and runs the dense rule on them.
uses:
  views/reshaping: [without_dims]
  views/slicing: [selected_dim]

helpers: |
  def is_jagged(value):
      return is_tensor(value) and value.is_nested

  def ragged_dim(tensor):
      return jagged_parts(tensor)[2]

  def packed(value):
      if isinstance(value, list):
          return [packed(item) for item in value]
      return jagged_parts(value)[0].unsqueeze(0) if is_jagged(value) else value

  def unpacked(result, like, ragged=None):
      if isinstance(result, (list, tuple)):
          return [unpacked(item, like, ragged) for item in result]
      return make_jagged(without_dims(result, [0]), jagged_parts(like)[1], ragged or ragged_dim(like))

  def run_packed(call, **changes):
      return call.dense(**{name: packed(value) for name, value in call.arguments.items()} | changes)

  def require_same_rows(first, other):
      require(other.ndim - ragged_dim(other) == first.ndim - ragged_dim(first) and other.ndim == first.ndim,
              f"{first} and {other} must have one rank, and be ragged in the same dimension")
      require(jagged_parts(other)[1] is jagged_parts(first)[1]
              or other.shape[ragged_dim(other)] is first.shape[ragged_dim(first)],
              f"{first} and {other} have different offsets, so their rows need not be equally long; "
              "build both from one offsets tensor")

  def dense_partner(first, tensor):
      """A dense operand as it meets the packed values: it cannot vary along a row."""
      require(tensor.ndim <= first.ndim, f"the dense {tensor} cannot have more dimensions than {first}")
      place = ragged_dim(first) - first.ndim
      require(tensor.ndim < -place or tensor.shape[place] == 1,
              f"{tensor} must have size 1 where {first} is ragged")
      if tensor.ndim < first.ndim:
          return tensor
      require(known(tensor.shape[0] == 1) or tensor.shape[0] == first.shape[0],
              f"the batch sizes of {first} and {tensor} differ")
      return make_view(tensor, replaced(tensor.shape, 0, 1), tensor.stride())

  def inner_dim(call, dim, rank=None):
      """A dimension that is neither the batch nor the ragged one."""
      dim = wrap_dim(dim, rank or call.first.ndim)
      kind = "batch" if dim == 0 else "ragged"
      require_argument(dim not in (0, ragged_dim(call.first)),
                       f"{call.name} cannot work on the {kind} dimension of {call.first}")
      return dim

  def jagged_elementwise(call):
      changes = {}
      for name, value in call.arguments.items():
          if is_jagged(value):
              require_same_rows(call.first, value)
          elif is_tensor(value):
              changes[name] = dense_partner(call.first, value)
      target = next(iter(call.arguments.values()))
      if call.writes:
          require(is_jagged(target), f"a jagged result cannot be written into the dense {target}")
      result = run_packed(call, **changes)
      return target if call.writes else unpacked(result, call.first)

  def jagged_conversion(call):
      source = packed(call.first)
      other = call.arguments.get("other")
      result = call.dense(self=source, **({} if other is None else {"other": packed(other)}))
      if result is source:
          return call.first
      _, offsets, ragged = jagged_parts(call.first)
      moved = offsets.to(result.device)
      share_ragged_size(offsets, moved)
      return make_jagged(without_dims(result, [0]), moved, ragged)

  def jagged_on_last_dims(call):
      count = {"linear": 1, "embedding": 0}.get(call.name, len(call.arguments.get("normalized_shape", ())))
      require_argument(sum(map(is_jagged, call.arguments.values())) == 1,
                       f"only the input of {call.name} can be jagged")
      first, ragged = call.first, ragged_dim(call.first)
      if call.name == "layer_norm" and first.ndim - count == ragged == 1:
          require(tuple(call.arguments["normalized_shape"]) == first.shape[1:],
                  f"normalized_shape must be the last sizes of {first}")
          require_argument(call.arguments["weight"] is None and call.arguments["bias"] is None,
                           "normalising across a row takes no weight or bias")
          return unpacked(new_like(packed(first)), first)
      require(first.ndim - count > ragged, f"{call.name} cannot work on the ragged dimension of {first}")
      return unpacked(run_packed(call), first)

  def jagged_along_dim(call):
      """Ops that change only the dimensions that they name."""
      first, arguments = call.first, call.arguments
      if call.name == "select" and wrap_dim(arguments["dim"], first.ndim) == 0:
          return jagged_rows(first, [selected_dim(first, 0, arguments["index"])])[0]
      if call.name == "flatten":
          dims = range(
              wrap_dim(arguments["start_dim"], first.ndim), wrap_dim(arguments["end_dim"], first.ndim) + 1
          )
      else:
          require_argument(arguments.get("dim") is not None,
                           f"{call.name} of a jagged tensor needs a dimension")
          dims = arguments["dim"] if isinstance(arguments["dim"], list) else [arguments["dim"]]
      if call.name == "unsqueeze":
          dims = [wrap_dim(dims[0], first.ndim + 1)]
          require_argument(dims != [0], f"no dimension can come before the batch of {first}")
      else:
          dims = [inner_dim(call, dim, first.ndim + (call.name == "stack")) for dim in dims]
      result = run_packed(call)
      grown = (result if is_tensor(result) else result[0]).ndim - first.ndim
      return unpacked(result, first, ragged_dim(first) + (grown if min(dims) <= ragged_dim(first) else 0))

  def jagged_rows(self, rows):
      values, _, ragged = jagged_parts(self)
      lengths = [new_dynamic_size(0, values.shape[ragged - 1], "the length of a row") for _ in rows]
      starts = [new_dynamic_size(role="the storage offset of a row") for _ in rows]
      return [
          make_view(values, replaced(values.shape, ragged - 1, n), values.stride(), at)
          for n, at in zip(lengths, starts)
      ]

  def jagged_unbind(call):
      require_argument(call.arguments["dim"] == 0, f"{call.first} can be unbound only along its batch")
      return jagged_rows(call.first, range(call.first.shape[0]))

  def jagged_subscript(call):
      view = call.first
      for kind, dim, item in plan_subscript(view, subscript_items(call.arguments["key"])):
          if kind == "position":
              view = view.select(dim, item)
          elif kind == "new":
              view = view.unsqueeze(dim)
          elif kind == "slice":
              view = aten.slice(view, dim, item.start, item.stop, item.step or 1)
          else:
              unsupported("indexing a jagged tensor by a tensor is not supported")
      return view

  def jagged_reordered(call):
      first, arguments = call.first, call.arguments
      order = list(range(first.ndim))
      if call.name == "permute":
          order = wrap_dims(arguments["dims"], first.ndim)
      else:
          a, b = [
              wrap_dim(arguments.get(name, default), first.ndim)
              for name, default in (("dim0", -2), ("dim1", -1))
          ]
          order[a], order[b] = b, a
      require_argument(order[:1] == [0], f"the batch dimension of {first} must stay first")
      return unpacked(run_packed(call), first, order.index(ragged_dim(first)))

  def jagged_reshaped(call):
      first, ragged = call.first, ragged_dim(call.first)
      key = "size" if "size" in call.arguments else "shape"
      size = list(call.arguments[key])
      require_argument(len(size) >= 3 and len(size) > ragged, f"cannot give {first} the shape {size}")
      require(known(size[0] == -1) or size[0] == first.shape[0],
              f"the batch size of {first} must stay, not become {size[0]}")
      require(known(size[ragged] == -1) or size[ragged] is first.shape[ragged],
              f"dimension {ragged} of {first} must stay ragged, not become {size[ragged]}")
      size[0], size[ragged] = 1, packed(first).shape[ragged]
      return unpacked(run_packed(call, **{key: size}), first)

  def jagged_softmax(call):
      dim = wrap_dim(call.arguments["dim"], call.first.ndim)
      if dim != 1:
          inner_dim(call, dim)
      return unpacked(run_packed(call), call.first)

  def jagged_reduction(call):
      first, ragged, dim = call.first, ragged_dim(call.first), call.arguments.get("dim")
      if "other" in call.arguments:
          return jagged_elementwise(call)
      dims = dims_or_all(None if dim == [] else dim, first.ndim)
      require_argument(0 not in dims or ragged in dims,
                       f"{first} cannot be reduced across its batch without its ragged dimension")
      result = run_packed(call)
      if 0 in dims:
          return result
      if ragged not in dims:
          return unpacked(
              result, first, ragged - (0 if call.arguments.get("keepdim") else sum(d < ragged for d in dims))
          )
      require_argument(len(dims) == 1,
                       f"the ragged dimension of {first} can be reduced only alone, or with the batch")
      per_row = lambda tensor: new_like(tensor, replaced(tensor.shape, 0, first.shape[0]))
      return per_row(result) if is_tensor(result) else [per_row(tensor) for tensor in result]

  def jagged_matmul(call):
      left, right = call.arguments["self"], call.arguments.get("other", call.arguments.get("mat2"))
      require(left.ndim >= 2 and right.ndim >= 2,
              f"cannot multiply {left} by {right}: both must hold matrices")
      contracted = [is_jagged(t) and ragged_dim(t) == t.ndim - place for t, place in ((left, 1), (right, 2))]
      if any(contracted):
          require(all(contracted), f"cannot multiply {left} by {right}: a ragged size meets a dense one")
          require_same_rows(left.mT, right)
          product = packed(left) @ packed(right)
          return new_like(product, replaced(product.shape, 0, left.shape[0]))
      if is_jagged(left) and is_jagged(right):
          require(ragged_dim(left) < left.ndim - 2,
                  f"the product of {left} and {right} would be ragged twice")
          require_same_rows(left, right)
      first = call.first
      require(first.ndim >= max(left.ndim, right.ndim),
              f"the dense operand cannot have more dimensions than {first}")
      for tensor in (left, right):
          require(tensor.ndim in (2, first.ndim) and (tensor.ndim == 2 or tensor.shape[0] == first.shape[0]),
                  f"{tensor} must be one matrix, or one batch for each row of {first}")
      one_batch = lambda t: (
          packed(t) if is_jagged(t) or t.ndim == 2 else make_view(t, replaced(t.shape, 0, 1), t.stride())
      )
      return unpacked(one_batch(left) @ one_batch(right), first)

  def jagged_attention(call):
      query, key, value = [call.arguments[name] for name in ("query", "key", "value")]
      require_argument(all(map(is_jagged, (query, key, value))),
                       "query, key and value must all be jagged, or none")
      require_argument(call.arguments["attn_mask"] is None, "attention on jagged tensors takes no mask")
      require_argument(not (call.arguments["is_causal"] and query.is_cpu),
                       "the CPU has no causal attention on jagged tensors")
      require_rank(query, 4, "the query")
      require_same_rows(key, value)
      require(query.shape[0] == key.shape[0], f"the batch sizes of {query} and {key} differ")
      if ragged_dim(query) == 1:
          require_same_rows(query, key)
          return unpacked(new_like(run_packed(call)), query)
      require(ragged_dim(query) == ragged_dim(key) == 2,
              f"{query} and {key} must be [batch, heads, ragged, width]")
      return unpacked(new_like(run_packed(call).transpose(1, 2)).transpose(1, 2), query)

  def jagged_channel_dropout(call):
      is_training = call.arguments.get("train", call.arguments.get("training"))
      require_argument(not is_training or call.arguments["p"] in (0, 1),
                       f"{call.name} cannot drop the channels of {call.first}")
      return jagged_elementwise(call)

  def jagged_contiguity(call):
      return ragged_dim(call.first) == 1 and run_packed(call)

  JAGGED_RULES = {
      name: rule
      for rule, names in (
          (jagged_elementwise, "copy_ fill_ zero_"),
          (jagged_elementwise, "empty_like zeros_like ones_like full_like rand_like randn_like"),
          (jagged_conversion, "to _to_copy type_as clone contiguous detach alias"),
          (jagged_conversion, "float double half bfloat16 long int bool cpu cuda"),
          (jagged_on_last_dims, "linear layer_norm rms_norm embedding"),
          (jagged_along_dim, "unflatten flatten squeeze unsqueeze select slice narrow"),
          (jagged_along_dim, "chunk split split_with_sizes cat stack"),
          (jagged_reordered, "transpose permute mT"),
          (jagged_reshaped, "view reshape"),
          (jagged_softmax, "softmax _softmax log_softmax _log_softmax"),
          (jagged_reduction, "sum mean prod amax amin max min argmax argmin any all"),
          (jagged_matmul, "matmul bmm"),
          (jagged_attention, "scaled_dot_product_attention"),
          (jagged_channel_dropout, "feature_dropout feature_alpha_dropout dropout1d dropout2d dropout3d"),
          (jagged_unbind, "unbind"),
          (jagged_subscript, "getitem"),
          (jagged_contiguity, "is_contiguous"),
      )
      for name in names.split()
  }

  def jagged_rule(call):
      rule = JAGGED_RULES.get(call.name, jagged_elementwise if "pointwise" in call.tags else None)
      if rule is None or (call.writes and rule is not jagged_elementwise):
          unsupported(f"{call.name} is not supported on a jagged tensor")
      return rule(call)
