# What recurrent layers are made of, as autograd sees it. The rules have already checked the operands.
helpers: |
  def cell_in_parts(kind, input, states, w_ih, w_hh, b_ih=None, b_hh=None, w_hr=None):
      """The next states."""
      of_input, of_state = F.linear(input, w_ih, b_ih), F.linear(states[0], w_hh, b_hh)
      if kind == "gru":
          inputs, olds = of_input.unsafe_chunk(3, 1), of_state.unsafe_chunk(3, 1)
          reset, update = [olds[gate].add_(inputs[gate]).sigmoid_() for gate in (0, 1)]
          new = (inputs[2] + olds[2].mul_(reset)).tanh_()
          return [(states[0] - new).mul_(update) + new]
      if kind != "lstm":
          return [(of_input + of_state).tanh() if kind == "rnn_tanh" else (of_input + of_state).relu()]
      entering, forgetting, new, leaving = of_state.add_(of_input).unsafe_chunk(4, 1)
      cell = forgetting.sigmoid_() * states[1] + entering.sigmoid_() * new.tanh_()
      output = leaving.sigmoid_() * cell.tanh()
      return [output if w_hr is None else F.linear(output, w_hr), cell]

  def layers_in_parts(kind, input, data, states, params, has_biases, num_layers, batch_first):
      """The output and the last states. Two steps save all the operands that any number does."""
      count = states[0].shape[0]
      each, directions = len(params) // count, count // num_layers
      projects = each % 2 == 1
      steps = data[None] if input is None else input.transpose(0, 1) if batch_first else input
      is_fused = not steps.is_cpu or (kind == "lstm" and data is None and not projects and steps.itemsize < 8)
      lasts = []
      for first in range(0, count, directions):
          outputs = []
          for index in range(first, first + directions):
              own = [state[index] for state in states]
              weights = params[index * each:(index + 1) * each]
              if is_fused:
                  kept = [tensor.contiguous() for tensor in (steps, *own)] + weights
                  output = new_like(steps, [*steps.shape[:2], own[0].shape[1]])
                  output = torch.ops.shapecli.keeping(output, kept, True)
                  own = [output] * len(own)
              else:
                  biases = weights[2:4] if has_biases else [None, None]
                  rows = steps.flatten(0, 1)[:own[0].shape[0]]
                  for _ in range(1 if data is None and known(steps.shape[0] == 1) else 2):
                      own = cell_in_parts(kind, rows, own, *weights[:2], *biases, *weights[-1:] * projects)
                  output = torch.ops.shapecli.keeping(own[0].expand(steps.shape[0], -1, -1))
              outputs.append(output)
              lasts.append([state.sum() for state in own])
          steps = outputs[0] if directions == 1 else torch.cat(outputs, 2)
      return steps, *[torch.stack(states) for states in zip(*lasts)]
