version: 1
target: eager
grad: true
opdefs: [kernels.yaml]
symbols:
  batch: {hint: 4}
  seq: {max: 256, hint: 16}
inputs:
  x: f32[batch, seq, 8]
  weight: {dtype: f32, shape: [8, 32], requires_grad: true}
body: |
  net = nn.ModuleList([nn.Linear(32, 2), nn.Linear(32, 2)])
  hidden = torch.ops.mylib.shifted(torch.ops.mylib.gated(x, weight)) + torch.zeros(128, 32)[:seq]
  out = net[0](hidden if seq > 8 else hidden.mean(1))
  out.sum().backward()
  torch.optim.Adam(net.parameters()).step()
outputs: [out]
envs:
  exported: {target: export-2.13}
