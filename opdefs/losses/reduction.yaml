# How a loss is reduced. ATen numbers the choices; `torch.nn.functional` names them.
helpers: |
  LOSS_REDUCTIONS = ("none", "mean", "sum")

  def reduction_number(reduction, size_average=None, reduce=None):
      """The deprecated `size_average` and `reduce` win over `reduction`."""
      if size_average is not None or reduce is not None:
          reduction = "none" if reduce is False else "sum" if size_average is False else "mean"
      if reduction == "elementwise_mean":
          reduction = "mean"
      require_choice(reduction, LOSS_REDUCTIONS, "reduction", raises="ValueError")
      return LOSS_REDUCTIONS.index(reduction)

  def new_loss(like, shape, reduction):
      """For kernels that reduce as they go: contiguous losses of that shape, or one number."""
      require_choice(reduction, (0, 1, 2), "reduction")
      return new_like(like, shape if reduction == 0 else ())

  def reduced_loss(losses, reduction):
      """For losses made of pointwise ops, which keep their strides if they are not reduced."""
      require_choice(reduction, (0, 1, 2), "reduction")
      return losses.mean() if reduction == 1 else losses.sum() if reduction == 2 else losses

ops:
  # Under these names the default is not to reduce, whatever the ATen schemas say.
  - each:
      - name: binary_cross_entropy_with_logits
        parameters: Tensor self, Tensor target, Tensor? weight=None, Tensor? pos_weight=None, int reduction=0
        passed: self, target, weight, pos_weight, reduction
      - name: kl_div
        parameters: Tensor self, Tensor target, int reduction=0, *, bool log_target=False
        passed: self, target, reduction
      - name: hinge_embedding_loss
        parameters: Tensor self, Tensor target, float margin=1.0, int reduction=0
        passed: self, target, margin, reduction
      - name: margin_ranking_loss
        given: f32[n], f32[n], i64[n]
      - name: cosine_embedding_loss
        given: f32[n, k], f32[n, k], i64[n]
      - name: triplet_margin_loss
        parameters: >-
          Tensor anchor, Tensor positive, Tensor negative, float margin=1.0, float p=2.0, float eps=1e-06,
          bool swap=False, int reduction=0
        passed: anchor, positive, negative, margin, p, eps, swap, reduction
        given: f32[n, k], f32[n, k], f32[n, k]
      - name: ctc_loss
        parameters: >-
          Tensor log_probs, Tensor targets, Any input_lengths, Any target_lengths, int blank=0,
          int reduction=0, bool zero_infinity=False
        passed: log_probs, targets, input_lengths, target_lengths, blank, reduction
        given: f32[t, n, c], i64[n, s], i64[n], i64[n]
        mixed_devices: true
    defaults:
      parameters: Tensor input1, Tensor input2, Tensor target, float margin=0.0, int reduction=0
      passed: input1, input2, target, margin, reduction
      given: f32[n], f32[n]
    schema: python::$name($parameters) -> Tensor
    python: [torch.$name]
    composite: true
    untraceable: |
      if "$name" == "ctc_loss":
          refuse("its fake kernel cannot tell the sizes of its results")
    meta: |
      return aten.$name($passed)
    examples:
      - torch.$name($given) -> f32[n]
      - torch.$name($given, reduction=1) -> f32[()]
      - torch.$name($given, reduction="mean") -> invalid-argument
