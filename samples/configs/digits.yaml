# A model whose sizes are in Hydra's configs, held against its checkpoint. No size of it is repeated here.
inputs:
  images: f32[batch, 1, 28, 28]
body: |
  from digits import trained
  logits = trained()(images)
outputs: [logits]
