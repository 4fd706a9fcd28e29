# A training step of the model in gpt.py: forward, backward, clipping and the optimiser.
grad: true
symbols:
  seq: {max: 1024}
inputs:
  ids: i64[batch, seq]
  targets: i64[batch, seq]
body: |
  from gpt import GPT, GPTConfig
  model = GPT(GPTConfig())
  optimiser = torch.optim.AdamW(model.parameters(), lr=3e-4)
  loss = model(ids, targets)["loss"]
  loss.backward()
  nn.utils.clip_grad_norm_(model.parameters(), 1.0)
  optimiser.step()
  optimiser.zero_grad()
outputs:
  loss: f32[]
guards: []
