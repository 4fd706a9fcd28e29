# Halves a sequence by dropping every other step. Compare it with after.yaml.
symbols:
  batch: {max: 64}
inputs:
  x: f32[batch, seq, 768]
body: |
  out = x[:, ::2]
outputs: [out]
