version: 1
target: torch-2.13
opdefs: [kernels.yaml]
path: [.]
stubs: {fast_kernels.identity: "lambda x: x"}
ops:
  - schema: local::first(Tensor(a) x) -> Tensor(a)
    meta: return x[0]
symbols:
  batch: {min: 1, max: 64}
  seq: {max: 2048, hint: 128}
  width: 32
inputs:
  x: f32[batch, seq, width]
  cache: {dtype: float32, shape: [16, width], stride: [1, 16], offset: 0, device: cpu}
  corner: {dtype: f32, shape: [4], storage: cache}
  rows: {dtype: f32, shape: [batch, j, 8], layout: jagged}
  memory: {from: encoder.yaml, output: hidden, env: shared}
  pos: i32[]
body: |
  from layers import Head
  pairs = Head(width, 10)(x).pair_mean(1)
  cache[pos.item()] += torch.ops.local.first(x)[-1]
  kept = torch.ops.mylib.keep(cache, corner).rows
  rest = {"scores": x @ memory.mT, "rows": rows.relu(), "sizes": (seq + 1, 0.5, True, None)}
outputs:
  pairs: f32[batch, seq // 2, _]
  kept: f32[count, 32]
  cache: null
  rest: null
guards: [seq % 2 == 0, frames % 4 == 0]
envs:
  serve: {symbols: {batch: 1}, target: torch-2.9}
