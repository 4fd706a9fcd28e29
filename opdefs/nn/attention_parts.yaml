# What attention is made of, as autograd sees it. The rules have already checked the operands.
uses:
  nn/attention: [considers_fused_attention, fits_fused_attention]

helpers: |
  def additive(mask, dtype):
      return new_like(mask, dtype=dtype) if mask is not None and mask.dtype == torch.bool else mask

  def attention_in_parts(query, key, value, mask, dropout_p, enable_gqa):
      if known(value.numel() == 0) or known(query.numel() == 0):
          return query.sum() + key.sum() + value.sum()
      is_fused = considers_fused_attention(query, key, value, dropout_p, enable_gqa)
      if is_fused is not False and (mask is None or not mask.requires_grad):
          if layout_choice(is_fused & fits_fused_attention(query, key, value, mask), query.shape, True):
              mask = additive(mask, query.dtype)
              mask = mask if mask is None or mask.ndim in (2, 4) else mask[(None,) * (4 - mask.ndim)]
              # The kernels of a GPU save the same, and no mask of dropout.
              return aten._scaled_dot_product_flash_attention_for_cpu(query, key, value, attn_mask=mask)[0]
      return attention_by_products(query, key, value, mask, dropout_p, enable_gqa)[0]

  def attention_by_products(query, key, value, mask, dropout_p, enable_gqa):
      dtype = query.dtype
      query, key, value = [tensor.float() if dtype in HALVES else tensor for tensor in (query, key, value)]
      if enable_gqa:
          key, value = [with_heads_of(query, tensor) for tensor in (key, value)]
      scores = (query * 1.0) @ (key.mT * 1.0)
      weights = F.dropout((scores if mask is None else scores + mask).softmax(-1), dropout_p)
      return weights @ value, weights.to(dtype)

  def with_heads_of(query, tensor):
      repeats = query.shape[-3] // tensor.shape[-3]
      return tensor if known(repeats == 1) else tensor.repeat_interleave(repeats, -3)

  def projected_heads(operands, count, packed, separate, bias):
      """Query, key and value as [batch * heads, length, width]. Those that are one tensor share a product."""
      query, key, value = operands
      biases = [None] * 3 if bias is None else bias.chunk(3)
      if separate[0] is not None or key is not value or query.ndim == 2:
          weights = separate if separate[0] is not None else packed.chunk(3)
          projections = list(map(F.linear, operands, weights, biases))
      elif query is key:
          projections = side_by_side(F.linear(query, packed, bias), 3)
      else:
          width = query.shape[-1]
          pair = F.linear(key, packed[width:], None if bias is None else bias[width:])
          projections = [F.linear(query, packed[:width], biases[0]), *side_by_side(pair, 2)]
      width = query.shape[-1] // count
      return [one.view(one.shape[0], math.prod(one.shape[1:-1]) * count, width).transpose(0, 1)
              for one in projections]

  def side_by_side(projection, count):
      return projection.unflatten(-1, (count, -1)).movedim(-2, 0).contiguous().unbind()

  def extended_heads(heads, static, learned, adds_zeros):
      heads = heads if static is None else static
      if learned is not None:
          rows = learned.view(-1, heads.shape[2]).sum(0).expand(heads.shape[0], 1, -1)
          heads = torch.cat([heads.transpose(0, 1), rows.transpose(0, 1)]).transpose(0, 1)
      return F.pad(heads, (0, 0, 0, 1)).contiguous() if adds_zeros else heads

  def merged_mask(query, key, mask, padding):
      """As [batch * heads or 1, targets or 1, sources]. Only a lone mask of floats is not copied."""
      given = [additive(one, query.dtype) for one in (mask, padding) if one is not None]
      if not given or (padding is None and known(mask.shape[-1] == key.shape[1])):
          return given[0][(None,) * (3 - mask.ndim)] if given else None
      count = 1 if padding is None and mask.ndim == 2 else query.shape[0]
      merged = new_like(query, [count, 1 if mask is None else query.shape[1], key.shape[1]])
      return merged + sum(one.sum() for one in given)

  def attended_rows(query, key, value, mask, dropout_p, need_weights):
      """A row for each target, and the weights."""
      if need_weights:
          scores = aten.bmm(query * 1.0, key.mT)
          weights = F.dropout((scores if mask is None else scores + mask).softmax(-1), dropout_p)
          return aten.bmm(weights, value).transpose(0, 1).contiguous(), weights
      mask = None if mask is None else mask[None]
      heads = F.scaled_dot_product_attention(query[None], key[None], value[None], mask, dropout_p)
      return heads[0].transpose(0, 1).contiguous(), None
