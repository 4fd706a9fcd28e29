# The opposites of views: a copy of the base in which the viewed part is replaced, and the gradients of views.
uses:
  core/subscripts: [assign]
  views/slicing: [diagonal_of, has_unknown_sign, selected, selected_dim, slice_length, sliced, sliced_dim,
                  strided]

helpers: |
  def copy_for_scatter(base):
      """Keeps the base's strides and offset, unless some of its elements share memory."""
      if layout_choice(self_overlap(base), base.shape):
          return new_preserving(base)
      return same_place_in_new_storage(base)

  def scattered(base, src, shape):
      require_shape(src, shape, "src")
      return copy_for_scatter(base)

  def gradient_of_view(grad, input_sizes, view):
      result = new_like(grad, input_sizes)
      view(result).copy_(grad)
      return result

ops:
  - schema: aten::select_scatter(Tensor self, Tensor src, int dim, SymInt index) -> Tensor
    python: [torch.select_scatter, Tensor.select_scatter]
    meta: |
      return scattered(self, src, replaced(self.shape, selected_dim(self, dim, index)))
    examples:
      - f32[a, b].select_scatter(f32[b], 0, -1) -> f32[a, b]
      - f32[8, b].select_scatter(f32[b], 0, i64[()].item()) -> f32[8, b]
      - f32[8, b].select_scatter(f32[b], 0, i32[()]) -> unbacked-leak
      - f32[a, 3].select_scatter(f32[4], 0, 0) -> shape-mismatch

  - schema: aten::slice_scatter(Tensor self, Tensor src, int dim=0, SymInt? start=None, SymInt? end=None,
      SymInt step=1) -> Tensor
    python: [torch.slice_scatter, Tensor.slice_scatter]
    meta: |
      dim = sliced_dim(self, dim, step)
      require_rank(src, self.ndim, "src")
      if has_unknown_sign(start) or has_unknown_sign(end):
          length = min(src.shape[dim], ceil_div(self.shape[dim], step))
      else:
          length = slice_length(self.shape[dim], start, end, step)
      return scattered(self, src, replaced(self.shape, dim, length))
    examples:
      - f32[a, b].slice_scatter(f32[a, 2], 1, 0, 2) -> f32[a, b] if b >= 2
      - f32[8].slice_scatter(f32[3], 0, 0, 2) -> shape-mismatch

  - schema: aten::diagonal_scatter(Tensor self, Tensor src, int offset=0, int dim1=0, int dim2=1) -> Tensor
    python: [torch.diagonal_scatter, Tensor.diagonal_scatter]
    meta: |
      return scattered(self, src, diagonal_of(self, offset, dim1, dim2).shape)
    examples:
      - f32[a, a].diagonal_scatter(f32[a - 1], 1) -> f32[a, a]
      - f32[3, 3].diagonal_scatter(f32[2]) -> shape-mismatch

  - schema: aten::as_strided_scatter(Tensor self, Tensor src, SymInt[] size, SymInt[] stride,
      SymInt? storage_offset=None) -> Tensor
    python: [torch.as_strided_scatter, Tensor.as_strided_scatter]
    meta: |
      result = scattered(self, src, size)
      require_no_self_overlap(strided(result, size, stride, storage_offset))
      return result
    examples:
      - f32[9].as_strided_scatter(f32[2, 2], (2, 2), (1, 2)) -> f32[9]
      - f32[3].as_strided_scatter(f32[2, 2], (2, 2), (1, 2)) -> invalid-view

  - schema: shapecli::generalized_scatter(Tensor base, Tensor src, Any views) -> Tensor
    scalars: true
    consumes_unbacked: [torch-2.13, export-2.13]
    meta: |
      result = new_preserving(base)
      target = result
      for view in views if isinstance(views, (list, tuple)) else [views]:
          target = view(target)
          require(is_tensor(target) and target.is_alias_of(result),
                  f"the chain must give a view of its argument, not {target}", "invalid-view")
      assign(target, src)
      return result
    examples:
      - "torch.ops.shapecli.generalized_scatter(f32[a, b], f32[b], lambda t: t.select(0, 0)) -> f32[a, b]"
      - "torch.ops.shapecli.generalized_scatter(f32[1, b].expand(a, b), f32[b], lambda t: t[0]).stride()
          -> (b, 1)"
      - "torch.ops.shapecli.generalized_scatter(f32[a, 3], f32[4], lambda t: t[0]) -> shape-mismatch"
      - "torch.ops.shapecli.generalized_scatter(f32[a], f32[a], lambda t: t + 1) -> invalid-view"

  - schema: aten::select_backward(Tensor grad_output, SymInt[] input_sizes, int dim, SymInt index) -> Tensor
    meta: |
      return gradient_of_view(grad_output, input_sizes, lambda t: selected(t, dim, index))
    examples:
      - aten.select_backward(f32[b], [a, b], 0, 0) -> f32[a, b]
      - aten.select_backward(f32[3], [a, 4], 0, 0) -> shape-mismatch

  - schema: aten::slice_backward(Tensor grad_output, SymInt[] input_sizes, int dim, SymInt start, SymInt end,
      SymInt step) -> Tensor
    meta: |
      return gradient_of_view(grad_output, input_sizes, lambda t: sliced(t, dim, start, end, step))
    examples:
      - aten.slice_backward(f32[2, b], [5, b], 0, 1, 3, 1) -> f32[5, b]

  - schema: aten::diagonal_backward(Tensor grad_output, SymInt[] input_sizes, int offset, int dim1,
      int dim2) -> Tensor
    meta: |
      return gradient_of_view(grad_output, input_sizes, lambda t: diagonal_of(t, offset, dim1, dim2))
    examples:
      - aten.diagonal_backward(f32[a], [a, a], 0, 0, 1) -> f32[a, a]

  - schema: aten::unfold_backward(Tensor grad_in, SymInt[] input_sizes, int dim, int size, int step) -> Tensor
    meta: |
      return gradient_of_view(grad_in, input_sizes, lambda t: t.unfold(dim, size, step))
    examples:
      - aten.unfold_backward(f32[a, 3, 2], [a, 6], 1, 2, 2) -> f32[a, 6]
