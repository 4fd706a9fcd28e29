# What products are made of. That decides which factors autograd saves as they are, and which as copies.
helpers: |
  def as_rows(tensor):
      return tensor.flatten(0, -2) if tensor.ndim > 2 and not tensor.is_nested else tensor

  def as_matrix(tensor, columns):
      """With the dimensions `columns` last and as one, and the others as one before them."""
      columns = wrap_dims(columns, tensor.ndim)
      rows = [dim for dim in range(tensor.ndim) if dim not in columns]
      sizes = [math.prod(tensor.shape[dim] for dim in dims) for dims in (rows, columns)]
      return tensor.permute(rows + list(columns)).reshape(sizes)

  def contracted_in_parts(left, right, left_dims, right_dims):
      for ours, theirs in zip(left_dims, right_dims):
          if known(right.shape[theirs] == 1):
              left = left.sum(ours, keepdim=True)
          elif known(left.shape[ours] == 1):
              right = right.sum(theirs, keepdim=True)
      if known(left.numel() == right.numel() == math.prod(left.shape[dim] for dim in left_dims)):
          front = list(range(len(left_dims)))
          return (left.movedim(left_dims, front).squeeze() * right.movedim(right_dims, front).squeeze()).sum()
      return aten.mm(as_matrix(left, left_dims), as_matrix(right, right_dims).t())

  def as_batch(factor, batch):
      return factor.expand(*batch, *factor.shape[-2:]).reshape(math.prod(batch), *factor.shape[-2:])

  def product_in_parts(left, right):
      if left.ndim <= 2 and right.ndim <= 2:
          return plain_product(left, right)
      # A batch counts as more rows if that copies nothing, or spares expanding the other's gradient.
      if right.ndim <= 2 and (right.requires_grad or as_rows(left).is_alias_of(left)):
          return plain_product(as_rows(left), right)
      if left.ndim <= 2 and (left.requires_grad or (left.ndim == 1 and as_rows(right.mT).is_alias_of(right))):
          return plain_product(as_rows(right.mT), left.t())
      if left.ndim == right.ndim == 3 and not known(left.shape[0] == right.shape[0]):
          if left.requires_grad and known(left.shape[0] == 1):
              return product_in_parts(left[0], right)
          if right.requires_grad and known(right.shape[0] == 1):
              return product_in_parts(left, right[0])
      left, right = left[None] if left.ndim == 1 else left, right[:, None] if right.ndim == 1 else right
      batch = broadcast_shapes(left.shape[:-2], right.shape[:-2])
      return aten.bmm(as_batch(left, batch), as_batch(right, batch))

  def plain_product(left, right):
      return aten.mm(left[None] if left.ndim == 1 else left, right[:, None] if right.ndim == 1 else right)

  def cheapest_product(factors):
      """In the order that takes the fewest multiplications at the hints. Only what lies between differs."""
      rows = [math.prod(factors[0].shape[:-1])] + [factor.shape[0] for factor in factors[1:]]
      sizes = [typical(size) or 1 for size in rows + [math.prod(factors[-1].shape[1:])]]
      best = {(n, n + 1): (0, None) for n in range(len(factors))}  # the cost of each stretch, and its split
      for length in range(2, len(factors) + 1):
          for i in range(len(factors) - length + 1):
              j = i + length
              costs = [(best[i, k][0] + best[k, j][0] + sizes[i] * sizes[k] * sizes[j], k)
                       for k in range(i + 1, j)]
              # In a tie, three factors go from the left, and more from the right.
              best[i, j] = min(costs[::-1] if len(factors) == 3 else costs, key=lambda entry: entry[0])

      def product(i, j):
          k = best[i, j][1]
          return factors[i] if k is None else plain_product(product(i, k), product(k, j))

      result = product(0, len(factors))
      return torch.ops.shapecli.keeping(result) if len(factors) > 2 else result
