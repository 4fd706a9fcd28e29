# Finding: shape-mismatch. A weight for F.linear is [out, in], but `@` wants [in, out].
inputs:
  x: f32[batch, seq, 768]
  w: f32[3072, 768]
body: |
  hidden = x @ w
  out = F.gelu(hidden)
outputs: [out]
