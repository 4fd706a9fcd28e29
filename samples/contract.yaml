# Patch merging, with a contract: `shapecli check` fails if an output or a guard ever differs from it.
symbols:
  batch: {max: 64}
  seq: {max: 2048}
inputs:
  x: f32[batch, seq, 384]
  w: f32[512, 768]
body: |
  pairs = x.view(batch, seq // 2, 768)
  merged = F.linear(pairs, w)
outputs:
  pairs: f32[batch, seq // 2, 768]
  merged: f32[batch, seq // 2, 512]
guards: [seq % 2 == 0]
