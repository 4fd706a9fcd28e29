# A small image classifier. Its last layer has a fixed width, so only some image sizes fit: see the guard.
inputs:
  images: f32[batch, 3, side, side]
  conv1: f32[16, 3, 3, 3]
  conv2: f32[32, 16, 3, 3]
  head: f32[10, 2048]
body: |
  x = F.max_pool2d(F.conv2d(images, conv1, padding=1).relu(), 2)
  features = F.max_pool2d(F.conv2d(x, conv2, padding=1).relu(), 2)
  logits = F.linear(features.flatten(1), head)
outputs: [features, logits]
