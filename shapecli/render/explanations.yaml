shape-mismatch:
  summary: An op cannot work with the sizes of its operands.
  text: >
    The sizes fail for every value of the symbols, or for the hints that you wrote. Where only some
    values fail, shapecli records a guard instead.

    The finding points at where each operand came from. The fault is often there, and not in the line
    that stops: a weight laid out the other way round, or a missing transpose.
  failing: |
    inputs:
      x: f32[batch, 768]
      w: f32[1024, 768]
    body: |
      out = x @ w
    outputs: [out]
  mended: |
    inputs:
      x: f32[batch, 768]
      w: f32[1024, 768]
    body: |
      out = x @ w.T
    outputs: [out]

dtype-mismatch:
  summary: An op does not accept the dtypes of its operands.
  text: >
    Elementwise ops promote mixed dtypes. Matrix products, convolutions and most other ops do not,
    indices must be integers, and an in-place op cannot change the kind of its target.
  failing: |
    inputs:
      x: f32[batch, 64]
      w: bf16[64, 64]
    body: |
      out = x @ w
    outputs: [out]
  mended: |
    inputs:
      x: f32[batch, 64]
      w: bf16[64, 64]
    body: |
      out = x.to(w.dtype) @ w
    outputs: [out]

device-mismatch:
  summary: The operands of an op are on different devices.
  text: >
    A tensor that the program makes is on the CPU unless it says otherwise, so this fault hides until
    the model first runs on a GPU. Give an input `device: cuda` to find it without one.
  failing: |
    inputs:
      x: {dtype: f32, shape: [batch, seq], device: cuda}
    body: |
      out = x + torch.arange(seq)
    outputs: [out]
  mended: |
    inputs:
      x: {dtype: f32, shape: [batch, seq], device: cuda}
    body: |
      out = x + torch.arange(seq, device=x.device)
    outputs: [out]

invalid-argument:
  summary: A call is wrong whatever the sizes, or the code raises an exception.
  text: >
    This covers a dimension that does not exist, arguments that fit no overload, a failed `assert` or
    `torch._check`, a `raise`, and Python's own errors, such as a division by zero.
  failing: |
    inputs:
      scores: f32[batch, 10]
    body: |
      out = scores.softmax(dim=2)
    outputs: [out]
  mended: |
    inputs:
      scores: f32[batch, 10]
    body: |
      out = scores.softmax(dim=-1)
    outputs: [out]

invalid-view:
  summary: The strides of a tensor do not allow this view of it.
  text: >
    `view` never copies, so the dimensions that it merges must lie next to each other in memory. After
    `transpose` or `permute` they often do not. `reshape` copies when it has to.
  failing: |
    inputs:
      heads: f32[batch, 12, 128, 64]
    body: |
      out = heads.transpose(1, 2).view(batch, 128, 768)
    outputs: [out]
  mended: |
    inputs:
      heads: f32[batch, 12, 128, 64]
    body: |
      out = heads.transpose(1, 2).reshape(batch, 128, 768)
    outputs: [out]

overlapping-write:
  summary: A write would reach one memory location more than once.
  text: >
    The rows of an expanded tensor are all the same memory, so PyTorch refuses to write to it. It also
    refuses to write to a tensor that partly overlaps an operand. Clone one of them first.
  failing: |
    inputs:
      bias: f32[1, 64]
      x: f32[8, 64]
    body: |
      out = bias.expand(8, 64)
      out += x
    outputs: [out]
  mended: |
    inputs:
      bias: f32[1, 64]
      x: f32[8, 64]
    body: |
      out = bias.expand(8, 64).clone()
      out += x
    outputs: [out]

autograd:
  summary: PyTorch would refuse this because of gradients.
  text: >
    Ops save tensors for the backward pass: `relu` its result, a product its factors. A later write to one is
    noticed only by `backward`, far from its cause, so shapecli points at the write and labels the other two
    places. The code also covers a second pass through a freed graph, a write to a parameter or to one result
    of `chunk`, a loss that is no scalar or has lost its history, `numpy()` or `deepcopy` of a tensor in a
    graph, an op without a derivative, and a custom `backward` that gives the wrong gradients. A fix is shown
    only if the program was run again with it. Gradients are on with `grad: true` or `--grad`, within
    `enable_grad`, and in a program that reaches `backward`.
  failing: |
    inputs:
      x: f32[batch, 8]
    body: |
      h = F.relu(nn.Linear(8, 8)(x))
      h += x
      h.sum().backward()
    outputs: [h]
  mended: |
    inputs:
      x: f32[batch, 8]
    body: |
      h = F.relu(nn.Linear(8, 8)(x))
      h = h + x
      h.sum().backward()
    outputs: [h]

data-dependent:
  summary: A choice depends on a value that is known only at run time.
  text: >
    `item`, `nonzero`, a boolean mask and the like give an unbacked symbol: a size or a number that
    comes from a tensor's data. It has no hint to follow, so neither shapecli nor `torch.compile` can
    choose a branch by it.

    If you know the answer, state it with `torch._check`. Otherwise rewrite the choice with
    `torch.where` or `torch.cond`.
  failing: |
    inputs:
      x: f32[batch, 64]
      count: i32[]
    body: |
      n = count.item()
      out = x / n if n > 0 else x
    outputs: [out]
  mended: |
    inputs:
      x: f32[batch, 64]
      count: i32[]
    body: |
      n = count.item()
      torch._check(n > 0)
      out = x / n if n > 0 else x
    outputs: [out]

untraceable:
  summary: The target's tracer refuses a line that eager PyTorch runs.
  text: >
    Some ops ask a question about a size, or want a plain number or a real bool. That is no trouble in
    eager PyTorch, but a tracer has no answer where the data decides. A few ops cannot be traced at all.

    It is reported only under a `target` that names a tracer. The help says what to state with
    `torch._check`, or how else to write the call.
  failing: |
    target: torch-2.13
    inputs:
      cache: f32[8, 128, 64]
      step: i32[]
    body: |
      pos = step.item()
      out = cache[:, pos]
    outputs: [out]
  mended: |
    target: torch-2.13
    inputs:
      cache: f32[8, 128, 64]
      step: i32[]
    body: |
      pos = step.item()
      out = cache.select(1, pos)
    outputs: [out]

unbacked-leak:
  summary: A step makes an unbacked symbol that nothing in its result defines.
  text: >
    The tracer of `torch.compile` must be able to read each new unbacked symbol back from the result of
    the step that made it. If it cannot, it stops with `PendingUnbackedSymbolNotFound`.

    Indexing by a number of unknown sign makes such a symbol for the offset, and a write through that
    index returns nothing that holds it. Once `torch._check` gives the sign, no symbol is needed.

    With no `target`, a leak that only older PyTorch versions have is a warning.
  failing: |
    target: torch-2.9
    inputs:
      cache: f32[16, 64]
      row: f32[64]
      position: i32[]
    body: |
      at = position.item()
      cache[at] += row
    outputs: [cache]
  mended: |
    target: torch-2.9
    inputs:
      cache: f32[16, 64]
      row: f32[64]
      position: i32[]
    body: |
      at = position.item()
      torch._check(at >= 0)
      cache[at] += row
    outputs: [cache]

narrowed:
  summary: The program accepts fewer sizes than it declares.
  text: >
    Its guards fix a symbol to one value, make two symbols equal, or cut into a `min` or `max` that you
    wrote. A size that was meant to vary no longer does, and `torch.export` would refuse the declared
    range. A guard that only asks for divisibility does not count.

    Remove the constant that causes it, or declare the narrower size. This is a warning;
    `check --strict` fails on it.
  failing: |
    inputs:
      x: f32[batch, 64]
    body: |
      out = x + torch.zeros(32, 64)
    outputs: [out]
  mended: |
    inputs:
      x: f32[batch, 64]
    body: |
      out = x + torch.zeros(batch, 64)
    outputs: [out]

silent-broadcast:
  summary: Broadcasting pairs elements that were not meant to meet, and nothing raises.
  text: >
    Shapes are lined up from the right, so `[n, 1]` with `[n]` gives `[n, n]`: every prediction meets
    every target. A mean then hides the extra axis, and the model learns the average.

    This warning is given where a loss gets a target of another shape, and where broadcasting crosses a
    symbol with itself. If you mean all pairs, give the operand its axis yourself, as in `x[:, None] - x`.
  failing: |
    inputs:
      x: f32[batch, 8]
      y: f32[batch]
    body: |
      out = F.mse_loss(nn.Linear(8, 1)(x), y)
    outputs: [out]
  mended: |
    inputs:
      x: f32[batch, 8]
      y: f32[batch]
    body: |
      out = F.mse_loss(nn.Linear(8, 1)(x).squeeze(1), y)
    outputs: [out]

scrambled-axes:
  summary: A view or reshape names the axes in another order than the elements have.
  text: >
    `view` and `reshape` keep the elements in their order, so they can only split an axis or merge
    neighbours. Asked for the same axes in another order, they give the right shape with the wrong
    values. Move axes with `transpose` or `permute`.

    A merged axis is followed to where it is split again: `batch * seq` must become `batch, seq`.
  failing: |
    inputs:
      heads: f32[batch, 12, seq, 64]
    body: |
      out = heads.reshape(batch, seq, 768)
    outputs: [out]
  mended: |
    inputs:
      heads: f32[batch, 12, seq, 64]
    body: |
      out = heads.transpose(1, 2).reshape(batch, seq, 768)
    outputs: [out]

contract:
  summary: An output or a guard is not what the file promises.
  text: >
    A shape under `outputs` must provably be the output's, and `guards` must imply every guard that the
    program needs, apart from those checked at run time. A jaxtyping annotation is a contract too: a result
    must fit it at all sizes, unless an `assert` before it rules them out.

    Mend the body if the change is a mistake. If it is intended, `shapecli check --update` rewrites the
    contract, and the diff shows the change to whoever reviews it.
  failing: |
    inputs:
      x: f32[batch, seq, 64]
    body: |
      pooled = x.mean(dim=0)
    outputs:
      pooled: f32[batch, 64]
  mended: |
    inputs:
      x: f32[batch, seq, 64]
    body: |
      pooled = x.mean(dim=1)
    outputs:
      pooled: f32[batch, 64]

unknown-op:
  summary: No rule says what this op returns.
  text: >
    Check the spelling first. For an op of your own, or one that shapecli lacks, write a rule under
    `ops`, or in a file named under `opdefs`. The finding gives a skeleton, and the body of a
    `register_fake` function serves as the rule.
  failing: |
    inputs:
      x: f32[batch, 128]
    body: |
      out = torch.ops.mylib.gate(x)
    outputs: [out]
  mended: |
    inputs:
      x: f32[batch, 128]
    body: |
      out = torch.ops.mylib.gate(x)
    outputs: [out]
    ops:
      - schema: mylib::gate(Tensor x) -> Tensor
        meta: |
          return x.new_empty([*x.shape[:-1], x.shape[-1] // 2])

unsupported:
  summary: shapecli does not know what this does, and will not guess.
  text: >
    The program may well be right. The usual cause is a value from a package whose source is not on
    `path`, which then reaches a size, a branch or an output. An entry under `stubs` stands in for it.
  failing: |
    inputs:
      x: f32[batch, 64]
    body: |
      from fused_kernels import rms_norm
      out = rms_norm(x)
    outputs: [out]
  mended: |
    inputs:
      x: f32[batch, 64]
    stubs:
      fused_kernels.rms_norm: "lambda x: torch.empty_like(x)"
    body: |
      from fused_kernels import rms_norm
      out = rms_norm(x)
    outputs: [out]

limit:
  summary: The file is too large, too deeply nested, or takes too many steps.
  text: >
    Every run has a budget, so that no file can hang a hook or exhaust its memory. Real models stay far
    below it. Look for a loop or a recursion that does not end, or for a Python list that could be a
    tensor: a tensor of any size costs nothing here.
  failing: |
    body: |
      out = torch.tensor([0.0] * 10**9)
    outputs: [out]
  mended: |
    body: |
      out = torch.zeros(10**9)
    outputs: [out]

invalid-program:
  summary: The file is not a valid program.
  text: >
    It cannot be read, its YAML or Python has a syntax error, or a key, shape or name is wrong. The exit
    status is 2. With the schema that `shapecli schema` prints, an editor finds many of these faults.
  failing: |
    inputs:
      x: f32[-1, 64]
    body: |
      out = x.relu()
    outputs: [out]
  mended: |
    inputs:
      x: f32[batch, 64]
    body: |
      out = x.relu()
    outputs: [out]

invalid-opdef:
  summary: An op definition is malformed, or its rule contradicts its schema.
  text: >
    A rule must return the types that its schema names. It may return a view of an argument only where
    the schema has alias marks, as in `Tensor(a) x` and `-> Tensor(a)`. The exit status is 2.
  failing: |
    inputs:
      x: f32[batch, 64]
    body: |
      out = torch.ops.mylib.scale(x)
    outputs: [out]
    ops:
      - schema: mylib::scale(Tensor x) -> Tensor
        meta: return x
  mended: |
    inputs:
      x: f32[batch, 64]
    body: |
      out = torch.ops.mylib.scale(x)
    outputs: [out]
    ops:
      - schema: mylib::scale(Tensor x) -> Tensor
        meta: return torch.empty_like(x)

unused-ignore:
  summary: An ignore comment silences nothing.
  text: >
    The finding that it was written for is gone, or it is on another line, or the code is misspelt. Left
    in place, the comment would hide the next such finding. Only `shapecli check` reads these comments.
  failing: |
    inputs:
      x: f32[batch, 64]
    body: |
      out = x + 1  # shapecli: ignore[narrowed]
    outputs: [out]
  mended: |
    inputs:
      x: f32[batch, 64]
    body: |
      out = x + 1
    outputs: [out]

internal:
  summary: shapecli itself failed.
  text: >
    This is never the file's fault, so no program is known to cause it. The file was not checked; the
    other files of the call were. Please report it with the finding's notes, the file, and the output of
    `shapecli --version`.
