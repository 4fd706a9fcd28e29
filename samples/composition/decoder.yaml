# The second program takes the first one's output, with its symbols and its guard.
inputs:
  memory: {from: encoder.yaml, output: hidden}
  queries: f32[batch, words, 256]
body: |
  alignment = (queries @ memory.transpose(1, 2)).softmax(dim=-1)
  context = alignment @ memory
outputs: [alignment, context]
