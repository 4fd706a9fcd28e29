# Finding: narrowed. The model claims 2048 tokens, but its position table has 1024 rows.
symbols:
  seq: {max: 2048}
inputs:
  x: f32[batch, seq, 768]
  positions: f32[1024, 768]
body: |
  out = x + F.embedding(torch.arange(seq), positions)
outputs: [out]
