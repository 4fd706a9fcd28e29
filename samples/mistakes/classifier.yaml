# Finding: shape-mismatch.
symbols:
  side: {hint: 32}
inputs:
  images: f32[batch, 3, side, side]
body: |
  from classifier import Classifier
  scores = Classifier()(images)
outputs: [scores]
