# Finding: unbacked-leak.
# The rule hides its symbol in `kept + 1`, so the tracer cannot read it back from the result.
# `new_dynamic_size(min=1)` would make the size itself the symbol.
ops:
  - schema: mylib::keep_with_summary(Tensor x) -> Tensor
    meta: |
      kept = new_dynamic_size(max=x.shape[0])
      return x.new_empty(kept + 1, x.shape[1])
inputs:
  x: f32[n, 64]
body: |
  out = torch.ops.mylib.keep_with_summary(x)
outputs: [out]
