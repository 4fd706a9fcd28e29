# Connectionist temporal classification. Scores are [time, batch, classes]; lengths are lists or tensors.
uses:
  losses/reduction: [new_loss, reduction_number]

helpers: |
  def ctc_lengths(lengths, batch, what):
      """The lengths as a list, or None if they are data."""
      count = lengths.numel() if is_tensor(lengths) else len(lengths)
      require(count == batch, f"there are {count} {what} for a batch of {batch}")
      if is_tensor(lengths):
          require_dtype(lengths, INTEGERS, what)
          lengths = known_values(lengths)
      for length in lengths or ():
          require_argument(length >= 0, f"{what} must not be negative, but one is {length}")
      return lengths

  def longest_ctc_target(log_probs, targets, input_lengths, target_lengths, blank):
      """Checks the operands, and gives the length of the longest target, or None if that is data."""
      require_rank(log_probs, 3, "log_probs")
      require_rank(targets, (1, 2), "the targets")
      require_dtype(log_probs, FULL_FLOATS, "log_probs")
      require(log_probs.numel() > 0, f"log_probs {log_probs} is empty")
      steps, batch, classes = log_probs.shape
      require_argument(0 <= blank < classes, f"the blank is {blank}, but there are {classes} classes")
      for length in ctc_lengths(input_lengths, batch, "input lengths") or ():
          require(length <= steps,
                  f"an input length is {length}, but {log_probs} has {steps} steps in dimension 0")
      if targets.ndim == 2:
          require(targets.shape[0] == batch,
                  f"the targets {targets} must have a row for each of the batch of {batch}")
      lengths = ctc_lengths(target_lengths, batch, "target lengths")
      if lengths is None:
          return None
      needed = max(lengths) if targets.ndim == 2 else sum(lengths)
      fits = needed <= targets.shape[1] if targets.ndim == 2 else needed == targets.shape[0]
      require(fits,
              f"the target lengths describe {needed} labels in the last dimension, "
              f"but the targets are {targets}")
      return max(lengths)

ops:
  - schema:
      - aten::ctc_loss.IntList(Tensor log_probs, Tensor targets, int[] input_lengths, int[] target_lengths,
          int blank=0, int reduction=1, bool zero_infinity=False) -> Tensor
      - aten::ctc_loss.Tensor(Tensor log_probs, Tensor targets, Tensor input_lengths, Tensor target_lengths,
          int blank=0, int reduction=1, bool zero_infinity=False) -> Tensor
    mixed_devices: true
    saves: log_probs, targets if targets.dtype.is_integer else None, ..., result if reduction == 0 and not
      zero_infinity else None
    no_gradient: targets
    once_differentiable: true
    untraceable: refuse("its fake kernel cannot tell the sizes of its results")
    meta: |
      batched = log_probs.unsqueeze(1) if log_probs.ndim == 2 else log_probs
      longest_ctc_target(batched, targets, input_lengths, target_lengths, blank)
      return new_loss(log_probs, log_probs.shape[1:-1], reduction)
    examples:
      - aten.ctc_loss(f32[t, c], i64[7], [20], [7], 0, 0) -> f32[()] if t >= 20
      - aten.ctc_loss(f32[50, 2, c], i64[7], [50, 50], [3, 3]) -> shape-mismatch

  - schema: functional::ctc_loss(Tensor log_probs, Tensor targets, Any input_lengths, Any target_lengths,
      int blank=0, str reduction="mean", bool zero_infinity=False) -> Tensor
    python: [F.ctc_loss]
    mixed_devices: true
    composite: true
    untraceable: refuse("its fake kernel cannot tell the sizes of its results")
    meta: |
      return aten.ctc_loss(
          log_probs, targets, input_lengths, target_lengths, blank, reduction_number(reduction), zero_infinity
      )
    examples:
      - F.ctc_loss(f32[t, b, c], i64[b, s], i64[b], i64[b], reduction="none") -> f32[b]
      - F.ctc_loss(f32[4, 50, c], i64[4, s], i64[4], i64[4]) -> shape-mismatch
      - F.ctc_loss(f16[t, b, c], i64[b, s], i64[b], i64[b]) -> dtype-mismatch

  - schema:
      - aten::_ctc_loss(Tensor log_probs, Tensor targets, int[] input_lengths, int[] target_lengths,
          int blank=0, bool zero_infinity=False) -> (Tensor, Tensor)
      - aten::_ctc_loss.Tensor(Tensor log_probs, Tensor targets, Tensor input_lengths, Tensor target_lengths,
          int blank=0, bool zero_infinity=False) -> (Tensor, Tensor)
    python: [torch._ctc_loss]
    untraceable: refuse("its fake kernel cannot tell the sizes of its results")
    mixed_devices: true
    saves: log_probs, targets, input_lengths, target_lengths, result
    no_gradient: result[1]
    once_differentiable: true
    meta: |
      require_dtype(targets, INDICES, "the targets")
      longest = longest_ctc_target(log_probs, targets, input_lengths, target_lengths, blank)
      states = new_dynamic_size(1, 2 * targets.shape[-1] + 1) if longest is None else 2 * longest + 1
      steps, batch, classes = log_probs.shape
      return new_like(log_probs, [batch]), new_like(log_probs, [batch, steps, states])
    examples:
      - aten._ctc_loss(f32[50, 2, c], i64[2, 9], [50, 40], [3, 7]) -> (f32[2], f32[2, 50, 15])
      - aten._ctc_loss(f32[t, b, c], i64[b, s], i64[b], i64[b]) -> (f32[b], f32[b, t, _])
      - aten._ctc_loss(f32[50, 2, c], i64[2, 5], [50, 40], [3, 7]) -> shape-mismatch

  - schema:
      - aten::_ctc_loss_backward(Tensor grad, Tensor log_probs, Tensor targets,
          int[] input_lengths, int[] target_lengths, Tensor neg_log_likelihood, Tensor log_alpha, int blank,
          bool zero_infinity=False) -> Tensor
      - aten::_ctc_loss_backward.Tensor(Tensor grad, Tensor log_probs, Tensor targets,
          Tensor input_lengths, Tensor target_lengths, Tensor neg_log_likelihood, Tensor log_alpha, int blank,
          bool zero_infinity=False) -> Tensor
    mixed_devices: true
    no_derivative: true
    meta: |
      require_dtype(targets, INDICES, "the targets")
      longest_ctc_target(log_probs, targets, input_lengths, target_lengths, blank)
      require_shape(grad, log_probs.shape[1:2], "the gradient")
      require_shape(neg_log_likelihood, grad.shape, "neg_log_likelihood")
      require_rank(log_alpha, 3, "log_alpha")
      require_same_dtype(log_probs, grad, neg_log_likelihood, log_alpha)
      return new_like(log_probs)
    examples:
      - aten._ctc_loss_backward(f32[b], f32[t, b, c], i64[b, s], i64[b], i64[b], f32[b], f32[b, t, k], 0)
          -> f32[t, b, c]; stricter in shape-mismatch because the forward op refuses an empty input
      - aten._ctc_loss_backward(f32[b], f32[t, b, c], i64[b, s], i64[b], i64[b], f32[()], f32[b, t, k], 0)
          -> shape-mismatch
      - aten._ctc_loss_backward(f32[()], f32[t, b, c], i64[b, s], i64[b], i64[b], f32[b], f32[b, t, k], 0)
          -> shape-mismatch
