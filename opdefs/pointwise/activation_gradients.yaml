# The backward ops of activation functions.
tags: [pointwise]
uses:
  pointwise/activations: [halved_shape]
  pointwise/operands: [pointwise, pointwise_with]

ops:
  # `operands` is in the kernel's order, which decides the strides of the result.
  - each:
      - {name: sigmoid, parameters: Tensor output, operands: "grad_output, output", dtypes: INEXACT,
         saves: [grad_output, output]}
      - {name: tanh, parameters: Tensor output, operands: "grad_output, output", dtypes: INEXACT,
         saves: [grad_output, output]}
      - {name: silu, dtypes: INEXACT, no_derivative: true}
      - {name: hardsigmoid, no_derivative: true}
      - {name: hardswish, out: false, saves: [grad_output, self]}
      - {name: logit, parameters: "Tensor self, float? eps=None", no_derivative: true}
      - {name: hardtanh, parameters: "Tensor self, Scalar min_val, Scalar max_val",
         numbers: "min_val, max_val", sample: "-1, 1"}
      - {name: softplus, parameters: "Tensor self, Scalar beta, Scalar threshold", numbers: "beta, threshold",
         sample: "1, 20", saves: [grad_output, self]}
      - {name: softshrink, parameters: "Tensor self, Scalar lambd", numbers: lambd, sample: 0.5}
      - name: threshold
        parameters: "Tensor self, Scalar threshold"
        numbers: threshold
        operands: "self, grad_output"
        dtypes: REALS
        sample: 0
    defaults: {parameters: Tensor self, operands: "grad_output, self", numbers: "", dtypes: FLOATS,
               sample: ""}
    schema: aten::${name}_backward(Tensor grad_output, $parameters) -> Tensor
    out: {default: grad_input(grad_input)}
    out_casts: true
    saves: self
    meta: |
      return pointwise_with([$operands], [$numbers], $dtypes)
    examples:
      - aten.${name}_backward(f32[a, b], f32[a, b], $sample) -> f32[a, b]
      - aten.${name}_backward(f32[2], f32[3], $sample) -> shape-mismatch

  - schema: aten::hardshrink_backward(Tensor grad_out, Tensor self, Scalar lambd) -> Tensor
    saves: self
    meta: |
      return pointwise_with([grad_out, self], [lambd])
    examples:
      - aten.hardshrink_backward(f32[a], f32[a], 0.5) -> f32[a]

  - schema: aten::mish_backward(Tensor grad_output, Tensor self) -> Tensor
    no_derivative: true
    meta: |
      result = pointwise([grad_output, self], FLOATS)
      require_castable(result.dtype, self.dtype)
      return make_tensor(result.shape, self.dtype, result.device, result.stride())
    examples:
      - aten.mish_backward(f64[a], f32[a]) -> f32[a]

  - schema: aten::gelu_backward(Tensor grad_output, Tensor self, *, str approximate="none") -> Tensor
    saves: grad_output, self
    meta: |
      require_choice(approximate, ("none", "tanh"), "approximate")
      if approximate == "none" and self.is_cpu and self.dtype != torch.float64 and known(contiguity(self)):
          # OneDNN takes this case, and does not broadcast.
          require_shape(grad_output, self.shape, "grad_output")
      return pointwise([grad_output, self], FLOATS)
    examples:
      - aten.gelu_backward(f16[a, b], f16[a, b]) -> f16[a, b]
      - aten.gelu_backward(i64[a], i64[a]) -> dtype-mismatch

  - schema: aten::elu_backward(Tensor grad_output, Scalar alpha, Scalar scale, Scalar input_scale,
      bool is_result, Tensor self_or_result) -> Tensor
    saves: grad_output, self_or_result
    meta: |
      if is_result:
          require_not_below(alpha, 0, "to find the gradient from the result, alpha")
      return pointwise_with([grad_output, self_or_result], [alpha, scale, input_scale])
    examples:
      - aten.elu_backward(f32[a], 1, 1, 1, False, f32[a]) -> f32[a]
      - aten.elu_backward(f32[a], -1, 1, 1, True, f32[a]) -> invalid-argument

  - schema: aten::leaky_relu_backward(Tensor grad_output, Tensor self, Scalar negative_slope,
      bool self_is_result) -> Tensor
    saves: self
    meta: |
      if self_is_result:
          require_not_below(negative_slope, 0, "to find the gradient from the result, the slope")
      return pointwise_with([self, grad_output], [negative_slope])
    examples:
      - aten.leaky_relu_backward(f32[a], f32[a], 0.1, False) -> f32[a]
      - aten.leaky_relu_backward(f32[a], f32[a], -0.1, True) -> invalid-argument

  - schema: aten::rrelu_with_noise_backward(Tensor grad_output, Tensor self, Tensor noise, Scalar lower,
      Scalar upper, bool training, bool self_is_result) -> Tensor
    saves: self, noise
    refuses_gradient: noise
    meta: |
      if training:
          return noise * grad_output
      return aten.leaky_relu_backward(grad_output, self, (lower + upper) / 2, self_is_result)
    examples:
      - aten.rrelu_with_noise_backward(f32[a], f32[a], f32[a], 0.1, 0.3, True, False) -> f32[a]
      - aten.rrelu_with_noise_backward(f32[2], f32[3], f32[3], 0.1, 0.3, False, False) -> shape-mismatch

  - schema: aten::log_sigmoid_backward(Tensor grad_output, Tensor self, Tensor buffer) -> Tensor
    saves: grad_output, self, buffer
    refuses_gradient: buffer
    meta: |
      require_same_dtype(grad_output, self, buffer)
      result = pointwise([self, buffer, grad_output] if self.is_cpu else [self, grad_output], FLOATS)
      return new_preserving(grad_output) if known(result.shape == grad_output.shape) else result
    examples:
      - aten.log_sigmoid_backward(f32[a, b], f32[a, b], f32[a, b]) -> f32[a, b]
      - aten.log_sigmoid_backward(f32[2], f32[3], f32[3]) -> shape-mismatch

  - schema: aten::glu_backward(Tensor grad_output, Tensor self, int dim) -> Tensor
    tags: []
    saves: grad_output, self
    meta: |
      require_dtype(self, FLOATS)
      require_same_dtype(self, grad_output)
      require_expandable(grad_output, halved_shape(self, dim))
      return new_like(self)
    examples:
      - aten.glu_backward(f32[a, b], f32[a, 2 * b], -1) -> f32[a, 2 * b]
      - aten.glu_backward(f32[3], f32[4], 0) -> shape-mismatch

  - schema: aten::_prelu_kernel_backward(Tensor grad_output, Tensor self, Tensor weight) -> (Tensor, Tensor)
    saves: grad_output, self, weight
    meta: |
      require_same_dtype(self, weight, grad_output)
      operands = [self, weight, grad_output]
      return pointwise(operands, FLOATS), pointwise(operands, FLOATS)
    examples:
      - aten._prelu_kernel_backward(f32[n, c], f32[n, c], f32[1, c]) -> (f32[n, c], f32[n, c])
      - aten._prelu_kernel_backward(f32[n], f32[n], f64[1]) -> dtype-mismatch
