# Finding: narrowed. The batch size is written into the code, so the last, smaller batch will fail.
symbols:
  batch: {max: 64}
inputs:
  x: f32[batch, 128]
body: |
  state = torch.zeros(32, 256)
  out = torch.cat([x, state], dim=1)
outputs: [out]
