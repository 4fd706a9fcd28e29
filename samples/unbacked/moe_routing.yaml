# Each token goes to its best expert, so the number of rows that an expert sees is an unbacked symbol.
# Every one is bound by a size, and none reaches the output.
inputs:
  tokens: f32[n, 64]
  router: f32[4, 64]
  experts: f32[4, 64, 64]
body: |
  choice = F.linear(tokens, router).argmax(-1)
  mixed = torch.zeros_like(tokens)
  for number, weight in enumerate(experts):
      (rows,) = torch.where(choice == number)
      mixed.index_add_(0, rows, F.gelu(tokens[rows] @ weight))
outputs: [mixed]
