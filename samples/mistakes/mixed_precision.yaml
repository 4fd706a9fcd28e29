# Finding: dtype-mismatch. Adding a float32 mask promotes the scores, and the product then has two dtypes.
inputs:
  scores: bf16[batch, seq, seq]
  mask: f32[seq, seq]
  v: bf16[batch, seq, 64]
body: |
  weights = (scores + mask).softmax(dim=-1)
  out = weights @ v
outputs: [out]
