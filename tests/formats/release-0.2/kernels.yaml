ops:
  - schema: mylib::gated(Tensor x, Tensor weight) -> Tensor
    tags: []
    saves: {x: weight, weight: x}
    flops: product_flops(result, x.shape[-1])
    backward_flops: x, weight
    temporaries: result
    backward_temporaries: result
    meta: |
      require_rank(weight, 2)
      return x @ weight
    examples:
      - torch.ops.mylib.gated(f32[a, b], f32[b, c]) -> f32[a, c]; other costs because it is fused
  - schema: mylib::shifted(Tensor x) -> Tensor
    tags: [pointwise]
    saves: []
    flops: 0
    passes_gradient: x
    untraceable: needs_plain(x.shape[-1])
    meta: return new_like(x)
    examples:
      - torch.ops.mylib.shifted(f32[a]) -> f32[a]
