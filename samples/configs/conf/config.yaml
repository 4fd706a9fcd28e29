defaults:
  - model: mlp
  - _self_

data:
  input_size: 784
  classes: 10
epochs: 10
