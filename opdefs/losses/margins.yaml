# Losses that want a margin between scores, classes or embeddings.
uses:
  losses/likelihood: [require_class_indices]
  losses/reduction: [new_loss, reduced_loss, reduction_number]

helpers: |
  def require_same_rank(*operands):
      require(len({operand.ndim for operand in operands}) == 1,
              f"{list(operands)} must have the same number of dimensions")

  def hinge(excess, reduction):
      """The part of `excess` above 0, once a margin is added."""
      return reduced_loss((excess + 0.0).clamp_min(0), reduction)

  def triplet_loss(distance, anchor, positive, negative, swap, reduction):
      require_same_rank(anchor, positive, negative)
      far = distance(anchor, negative)
      if swap:
          far = torch.minimum(far, distance(positive, negative))
      return hinge(distance(anchor, positive) - far, reduction)

  def margin_classes(scores, target):
      """The number of classes, which lie along the last dimension."""
      require_rank(scores, (0, 1, 2))
      require_dtype(scores, FULL_FLOATS, on_gpu=HALVES)
      require_dtype(target, (torch.int64,), "the target")
      classes = size_at(scores, -1)
      require(classes > 0, f"the input {scores} has no classes")
      return classes

ops:
  - schema: aten::hinge_embedding_loss(Tensor self, Tensor target, float margin=1.0,
      int reduction=1) -> Tensor
    composite: |
      return torch.where(target != 1, (margin - self).clamp_min(0), 0) + torch.where(target != -1, self, 0)
    meta: |
      require_dtype(self, REALS)
      return reduced_loss(torch.where(target != 1, self, new_like(self)), reduction)
    examples:
      - aten.hinge_embedding_loss(f16[a, b], i64[b], 1.0, 0) -> f16[a, b]
      - aten.hinge_embedding_loss(u8[a], i8[a], 0.5, 0) -> u8[a]
      - aten.hinge_embedding_loss(c64[a], i64[a]) -> dtype-mismatch

  - schema: aten::margin_ranking_loss(Tensor input1, Tensor input2, Tensor target, float margin=0.0,
      int reduction=1) -> Tensor
    composite: true
    meta: |
      return hinge(-target * (input1 - input2), reduction)
    examples:
      - aten.margin_ranking_loss(f32[n], f32[1], i64[n], 0.5, 0) -> f32[n]
      - aten.margin_ranking_loss(f32[3], f32[3], i64[4]) -> shape-mismatch

  - schema: aten::cosine_embedding_loss(Tensor input1, Tensor input2, Tensor target, float margin=0.0,
      int reduction=1) -> Tensor
    saves: input1, input2, ...
    no_gradient: target
    meta: |
      require_rank(target, (0, 1), "the target")
      require_rank(input1, target.ndim + 1, f"for the target {target}, the input")
      require_same_rank(input1, input2)
      lengths = [(input * input).sum(-1) + 0.0 for input in (input1, input2)]
      cosines = (input1 * input2).sum(-1) / (lengths[0] * lengths[1])
      return hinge(torch.where(target == 1, 1 - cosines, cosines - margin), reduction)
    examples:
      - aten.cosine_embedding_loss(f32[n, k], f32[1, k], i64[n], 0.0, 0) -> f32[n]
      - aten.cosine_embedding_loss(f32[n, k], f32[n, k], i64[n, 1]) -> shape-mismatch

  - schema: functional::margin_ranking_loss(Tensor input1, Tensor input2, Tensor target, float margin=0.0,
      bool? size_average=None, bool? reduce=None, str reduction="mean") -> Tensor
    python: [F.margin_ranking_loss]
    composite: true
    meta: |
      require_same_rank(input1, input2, target)
      return aten.margin_ranking_loss(
          input1, input2, target, margin, reduction_number(reduction, size_average, reduce)
      )
    examples:
      - F.margin_ranking_loss(f32[n], f32[n], i64[n]) -> f32[()]
      - F.margin_ranking_loss(f32[n, 1], f32[n, 1], i64[n]) -> shape-mismatch

  - each:
      - {name: hinge_embedding_loss, inputs: Tensor input, passed: input, margin: 1.0, given: "f32[n]"}
      - name: cosine_embedding_loss
        inputs: Tensor input1, Tensor input2
        passed: input1, input2
        margin: 0.0
        given: f32[n, k], f32[n, k]
    schema: functional::$name($inputs, Tensor target, float margin=$margin, bool? size_average=None,
      bool? reduce=None, str reduction="mean") -> Tensor
    python: [F.$name]
    composite: true
    meta: |
      return aten.$name($passed, target, margin, reduction_number(reduction, size_average, reduce))
    examples:
      - F.$name($given, i64[n], reduction="none") -> f32[n]
      - F.$name($given, i64[n], reduction="average") -> invalid-argument

  - schema: aten::triplet_margin_loss(Tensor anchor, Tensor positive, Tensor negative, float margin=1.0,
      float p=2.0, float eps=1e-06, bool swap=False, int reduction=1) -> Tensor
    composite: true
    meta: |
      return triplet_loss(
          lambda a, b: aten.pairwise_distance(a, b, p), anchor, positive, negative, swap, reduction
      )
    examples:
      - aten.triplet_margin_loss(f32[n, k], f32[n, k], f32[1, k], reduction=0) -> f32[n]
      - aten.triplet_margin_loss(f32[n, k], f32[n, k], f32[k]) -> shape-mismatch

  - schema: functional::triplet_margin_loss(Tensor anchor, Tensor positive, Tensor negative, float margin=1.0,
      float p=2.0, float eps=1e-06, bool swap=False, bool? size_average=None, bool? reduce=None,
      str reduction="mean") -> Tensor
    python: [F.triplet_margin_loss]
    composite: true
    raises: [RuntimeError, ValueError]
    meta: |
      require_above(margin, 0, "the margin")
      reduction = reduction_number(reduction, size_average, reduce)
      return aten.triplet_margin_loss(anchor, positive, negative, margin, p, eps, swap, reduction)
    examples:
      - F.triplet_margin_loss(f32[n, k], f32[n, k], f32[n, k], swap=True) -> f32[()]
      - F.triplet_margin_loss(f32[n, k], f32[n, k], f32[n, k], margin=0.0) -> invalid-argument

  - schema: functional::triplet_margin_with_distance_loss(Tensor anchor, Tensor positive, Tensor negative,
      *, Any distance_function=None, float margin=1.0, bool swap=False, str reduction="mean") -> Tensor
    python: [F.triplet_margin_with_distance_loss]
    composite: true
    meta: |
      require_above(margin, 0, "the margin")
      distance = torch.pairwise_distance if distance_function is None else distance_function
      return triplet_loss(distance, anchor, positive, negative, swap, reduction_number(reduction))
    examples:
      - F.triplet_margin_with_distance_loss(*[f32[n, k]] * 3, distance_function=torch.sub, reduction="none")
          -> f32[n, k]
      - F.triplet_margin_with_distance_loss(f32[n, 3], f32[n, 3], f32[n, 4]) -> shape-mismatch

  - schema: aten::multi_margin_loss(Tensor self, Tensor target, Scalar p=1, Scalar margin=1,
      Tensor? weight=None, int reduction=1) -> Tensor
    out: true
    saves: self, target, weight
    refuses_gradient: weight
    once_differentiable: true
    meta: |
      require_choice(p, (1, 2), "p")
      classes = margin_classes(self, target)
      samples = self.shape[0] if self.ndim == 2 else 1
      require(target.ndim <= 1 and target.numel() == samples,
              f"the target {target} must name one class for each sample of {self}")
      if weight is not None:
          require(weight.ndim <= 1 and weight.numel() == classes,
                  f"the weight {weight} must have {classes} entries, one a class")
      require_same_dtype(self, weight)
      require_class_indices(target, classes)
      return new_loss(self, target.shape, reduction)
    examples:
      - aten.multi_margin_loss(f32[n, c], i64[n], 2, 1, f32[c], 0) -> f32[n]
      - aten.multi_margin_loss(f32[n, c], i64[n], 3) -> invalid-argument

  - schema: functional::multi_margin_loss(Tensor input, Tensor target, Scalar p=1, Scalar margin=1.0,
      Tensor? weight=None, bool? size_average=None, bool? reduce=None, str reduction="mean") -> Tensor
    python: [F.multi_margin_loss]
    composite: true
    meta: |
      if weight is not None:
          require_rank(weight, 1, "the weight")
      return aten.multi_margin_loss(
          input, target, p, margin, weight, reduction_number(reduction, size_average, reduce)
      )
    examples:
      - F.multi_margin_loss(f32[c], i64[()], reduction="none") -> f32[()]
      - F.multi_margin_loss(f32[4, c], i64[5]) -> shape-mismatch

  - schema: aten::multi_margin_loss_backward(Tensor grad_output, Tensor self, Tensor target, Scalar p,
      Scalar margin, Tensor? weight=None, int reduction=1) -> Tensor
    out: {default: grad_input(grad_input)}
    no_derivative: true
    meta: |
      require_same_dtype(grad_output, aten.multi_margin_loss(self, target, p, margin, weight, reduction))
      return new_like(self)
    examples:
      - aten.multi_margin_loss_backward(f32[()], f32[n, c], i64[n], 1, 1) -> f32[n, c]
      - aten.multi_margin_loss_backward(f32[()], f32[n, c], i32[n], 1, 1) -> dtype-mismatch

  - schema: aten::multilabel_margin_loss_forward(Tensor self, Tensor target, int reduction)
      -> (Tensor output, Tensor is_target)
    out: {default: output}
    saves: self, target, result[1]
    no_gradient: result[1]
    once_differentiable: true
    meta: |
      classes = margin_classes(self, target)
      if self.ndim == 2:
          require_shape(target, self.shape, "the target")
      else:
          require(target.ndim <= 1 and target.numel() == classes,
                  f"the target {target} must have {classes} entries, as {self} has")
      require_class_indices(target, classes, ignore_index=-1)
      return new_loss(self, self.shape[:-1], reduction), new_like(self, target.shape)
    examples:
      - aten.multilabel_margin_loss_forward(f32[n, c], i64[n, c], 0) -> (f32[n], f32[n, c])
      - aten.multilabel_margin_loss_forward(f32[n, c], i64[n], 0) -> shape-mismatch

  - schema: aten::multilabel_margin_loss(Tensor self, Tensor target, int reduction=1) -> Tensor
    out: true
    composite: true
    meta: |
      return aten.multilabel_margin_loss_forward(self, target, reduction).output
    examples:
      - aten.multilabel_margin_loss(f32[c], i64[c], 0) -> f32[()]
      - aten.multilabel_margin_loss(f32[c], f32[c]) -> dtype-mismatch

  - schema: functional::multilabel_margin_loss(Tensor input, Tensor target, bool? size_average=None,
      bool? reduce=None, str reduction="mean") -> Tensor
    python: [F.multilabel_margin_loss]
    composite: true
    untraceable: asks(same_sizes(input, target))
    meta: |
      return aten.multilabel_margin_loss(input, target, reduction_number(reduction, size_average, reduce))
    examples:
      - F.multilabel_margin_loss(f32[n, c], i64[n, c], reduction="none") -> f32[n]
      - F.multilabel_margin_loss(f32[b, n, c], i64[b, n, c]) -> shape-mismatch

  - schema: aten::multilabel_margin_loss_backward(Tensor grad_output, Tensor self, Tensor target,
      int reduction, Tensor is_target) -> Tensor
    out: {default: grad_input(grad_input)}
    no_derivative: true
    meta: |
      require_same_dtype(grad_output, aten.multilabel_margin_loss(self, target, reduction), is_target)
      require_shape(is_target, target.shape, "is_target")
      return new_like(self)
    examples:
      - aten.multilabel_margin_loss_backward(f32[()], f32[n, c], i64[n, c], 1, f32[n, c]) -> f32[n, c]
      - aten.multilabel_margin_loss_backward(f32[()], f32[n, c], i64[n, c], 1, f32[n]) -> shape-mismatch

  - schema: functional::multilabel_soft_margin_loss(Tensor input, Tensor target, Tensor? weight=None,
      bool? size_average=None, bool? reduce=None, str reduction="mean") -> Tensor
    python: [F.multilabel_soft_margin_loss]
    composite: |
      losses = target * F.logsigmoid(input) + (1 - target) * F.logsigmoid(-input)
      return (losses if weight is None else losses * weight).sum(-1) / input.shape[-1]
    meta: |
      require_min_rank(input, 1)
      require_dtype(input, FLOATS)
      require_dtype(target, NUMBERS, "the target")
      losses = target * input if weight is None else target * input * weight
      return reduced_loss(losses.sum(input.ndim - 1), reduction_number(reduction, size_average, reduce))
    examples:
      - F.multilabel_soft_margin_loss(f32[n, c], i64[n, c], f32[c], reduction="none") -> f32[n]
      - F.multilabel_soft_margin_loss(f32[n, 3], f32[n, 4]) -> shape-mismatch
