# Causal multi-head self-attention. Every batch and sequence length in range works, so there are no guards.
symbols:
  batch: {max: 64}
  seq: {max: 2048}
  d: 768
  heads: 12
inputs:
  x: f32[batch, seq, d]
  w_qkv: f32[3 * d, d]
  w_out: f32[d, d]
body: |
  qkv = F.linear(x, w_qkv).view(batch, seq, 3, heads, d // heads)
  q, k, v = qkv.permute(2, 0, 3, 1, 4).unbind(0)
  scores = q @ k.transpose(-2, -1) / math.sqrt(d // heads)
  future = torch.ones(seq, seq, dtype=torch.bool).triu(1)
  weights = scores.masked_fill(future, -inf).softmax(dim=-1)
  mixed = (weights @ v).transpose(1, 2).reshape(batch, seq, d)
  out = F.linear(mixed, w_out)
outputs: [out, weights]
