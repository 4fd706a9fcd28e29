# For the keys about costs. A multiply-add counts as two FLOPs.
helpers: |
  def product_flops(result, inner):
      """Each element of the result sums so many products."""
      return 2 * result.numel() * inner

  def convolution_flops(input, weight, result, transposed):
      return product_flops(input if transposed else result, math.prod(weight.shape[1:]))

  def attention_flops(query, value, length):
      """Each row of the query meets so many keys. A causal mask is not taken to save any."""
      return 2 * math.prod(query.shape[:-1]) * length * (query.shape[-1] + value.shape[-1])

  def attention_backward_flops(query, value, length):
      """A fused kernel works the scores out again, and then four products."""
      return 2 * math.prod(query.shape[:-1]) * length * (3 * query.shape[-1] + 2 * value.shape[-1])

  def rows_through(rows, weights):
      """Each row is multiplied by each matrix among the weights."""
      return 2 * math.prod(rows.shape[:-1]) * sum(weight.numel() for weight in weights if weight.ndim == 2)

  def recurrent_backward_flops(rows, hidden, params, num_layers, bidirectional):
      """A product for each matrix that learns, and one for what it multiplies, if that needs a gradient."""
      directions = 2 if bidirectional else 1
      each = len(params) // (num_layers * directions)
      flops = rows_through(rows, [param for param in params if param.requires_grad] + list(params))
      if not rows.requires_grad:
          flops -= rows_through(rows, params[: each * directions : each])
      return flops if hidden.requires_grad else flops - rows_through(hidden[0], params[1::each])

  def not_broadcast(result, *operands):
      return [one for one in operands if is_tensor(one) and known(one.numel() == result.numel())]

  def before_summing(result, *operands):
      """The gradient of an operand that was broadcast has the result's size at first."""
      wanted = [operand for operand in operands if is_tensor(operand) and operand.requires_grad]
      return [result for operand in wanted if not known(operand.numel() == result.numel())]
