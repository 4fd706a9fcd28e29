# A program that calls a custom op. The rule's `require` becomes a guard of the program.
opdefs: [kernels.yaml]
inputs:
  x: bf16[tokens, 512]
  w_up: bf16[hidden, 512]
body: |
  out = torch.ops.kernels.swiglu(F.linear(x, w_up))
outputs: [out]
