inputs:
  audio: f32[batch, frames, 8]
body: |
  hidden = audio.view(batch, frames // 4, 32)
outputs: [hidden]
