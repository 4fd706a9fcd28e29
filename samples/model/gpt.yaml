# The model in gpt.py, checked as it stands, with the shapes that it must keep.
symbols:
  seq: {max: 1024}
inputs:
  ids: i64[batch, seq]
body: |
  from gpt import GPT, GPTConfig
  logits = GPT(GPTConfig())(ids)
outputs:
  logits: f32[batch, seq, 50257]
guards: []
