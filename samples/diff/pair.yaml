# Two inputs share `n`. A fresh environment forgets that: compare pair.yaml@shared with pair.yaml@fresh.
inputs:
  x: f32[n, 8]
  y: f32[n, 8]
body: |
  both = torch.cat([x, y])
outputs: [both]
