# Finding: unbacked-leak.
# One decoding step writes its key into a cache at a position that is data. The write selects a row, and
# while the position may be negative, that makes a symbol which PyTorch 2.9 does not discard.
symbols:
  batch: {max: 64}
  slots: {min: 2, max: 4096}
inputs:
  cache: f32[slots, batch, 64]
  key: f32[batch, 64]
  step: i32[]
body: |
  pos = step.item()
  cache[pos] = key
outputs: [cache]
