# Halves a sequence by averaging pairs of steps, which an odd length does not allow.
symbols:
  batch: {max: 64}
inputs:
  x: f32[batch, steps, 768]
body: |
  pairs = x.view(batch, steps // 2, 2, 768)
  out = pairs.mean(dim=2)
outputs: [out]
