# Finding: autograd. `relu` saves its result for the backward pass, and `+=` then overwrites it.
inputs:
  x: f32[batch, 64]
body: |
  layer = nn.Linear(64, 64)
  h = F.relu(layer(x))
  h += x
  h.sum().backward()
outputs: [h]
