# Finding: invalid-view. After the transpose, heads and features are no longer next to each other.
symbols:
  seq: {min: 2}
inputs:
  heads: f32[batch, 12, seq, 64]
body: |
  out = heads.transpose(1, 2).view(batch, seq, 768)
outputs: [out]
