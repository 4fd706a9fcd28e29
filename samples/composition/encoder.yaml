# The first of two programs: it joins audio frames in fours.
symbols:
  frames: {max: 3000}
inputs:
  audio: f32[batch, frames, 80]
  w: f32[256, 320]
body: |
  hidden = F.linear(audio.view(batch, frames // 4, 320), w)
outputs: [hidden]
