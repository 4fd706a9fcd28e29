# Trained on batches of short sequences, served one longer sequence at a time.
symbols:
  batch: {min: 2, max: 256}
  seq: {max: 512}
envs:
  serve:
    symbols: {batch: 1, seq: {max: 4096}}
inputs:
  tokens: f32[batch, seq, 64]
  positions: f32[2048, 64]
body: |
  out = tokens + positions[:seq]
outputs: [out]
