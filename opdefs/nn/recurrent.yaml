# Recurrent cells, and stacks of them over whole sequences.
uses:
  nn/recurrent_parts: [cell_in_parts, layers_in_parts]
  nn/sequences: [packed_batch, require_batch_sizes]

helpers: |
  def require_gate_weights(input, gates, inputs, cells, outputs, w_ih, w_hh, *biases):
      """One cell's weights: each gate has `cells` rows, and reads the input and the cell's last output."""
      require_same_dtype(input, w_ih, w_hh, *biases)
      require_shape(w_ih, [gates * cells, inputs], f"for {inputs} input features, the input weight")
      require_shape(w_hh, [gates * cells, outputs], f"for a hidden state of {outputs}, the hidden weight")
      for bias in biases:
          if bias is not None:
              require_shape(bias, [gates * cells], "a bias")

  def stepped_cell(gates, input, states, *weights):
      require_rank(input, 2)
      require_rank(states[0], 2, "the hidden state")
      require_same_dtype(input, *states)
      shape = [input.shape[0], states[0].shape[1]]
      for state in states:
          require_shape(state, shape, f"for the input {input}, the state")
      require_gate_weights(input, gates, input.shape[1], shape[1], shape[1], *weights)
      return [new_like(input, shape) for state in states]

  def stacked_cells(gates, input, batch, states, params, has_biases, num_layers, bidirectional):
      """Checks all layers, and returns the width of the output. `states` holds h, and for an LSTM c."""
      require_same_dtype(input, *states)
      directions = 2 if bidirectional else 1
      for state in states:
          require_rank(state, 3, "a state")
          require_shape(state, [num_layers * directions, batch, state.shape[2]], "a state")
      outputs, cells = states[0].shape[2], states[-1].shape[2]
      plain = 4 if has_biases else 2
      each = len(params) // max(num_layers * directions, 1)
      projects = len(states) == 2 and each == plain + 1
      require_argument(num_layers > 0 and len(params) == (plain + projects) * num_layers * directions,
                       f"{num_layers} layers in {directions} directions need {plain} parameters each, "
                       f"but there are {len(params)}")
      require(projects != (outputs == cells),
              f"h and c, here {outputs} and {cells} wide, differ only with a projection")
      for start in range(0, len(params), each):
          inputs = input.shape[-1] if start < each * directions else outputs * directions
          require_gate_weights(input, gates, inputs, cells, outputs, *params[start:start + plain])
          if projects:
              require_shape(params[start + plain], [outputs, cells], "the projection")
              require_same_dtype(input, params[start + plain])
      return outputs * directions

  def recurred(gates, input, states, layers, batch_first):
      require_rank(input, 3)
      steps, batch = (input.shape[1], input.shape[0]) if batch_first else input.shape[:2]
      require(steps > 0, f"the sequence {input} must not be empty")
      output = new_like(input, [steps, batch, stacked_cells(gates, input, batch, states, *layers)])
      return output.transpose(0, 1) if batch_first else output, *[new_like(state) for state in states]

  def recurred_packed(gates, data, batch_sizes, states, layers):
      require_rank(data, 2, "the packed data")
      require_rank(states[0], 3, "a state")
      require_batch_sizes(batch_sizes)
      if counts := known_values(batch_sizes):
          require_argument(all(earlier >= later for earlier, later in zip(counts, [*counts[1:], 0])),
                           f"batch_sizes may neither grow nor be negative, but it is {list(counts)}")
          require(sum(counts) <= data.shape[0], f"batch_sizes counts {sum(counts)} rows, more than {data}")
          data = data[:sum(counts)]
      width = stacked_cells(
          gates, data, packed_batch(batch_sizes, lambda: states[0].shape[1]), states, *layers
      )
      return new_like(data, [data.shape[0], width]), *[new_like(state) for state in states]

  def fits_onednn(input, hx):
      """A tracer then has one op for all steps, and otherwise unrolls them."""
      is_projected = not known(hx[0].shape[-1] == hx[1].shape[-1])
      is_plain = input.is_cpu and input.dtype in (torch.float32, torch.bfloat16)
      return is_plain and not is_projected and not input.requires_grad

  def require_lstm_states(hx):
      require_argument(len(hx) == 2, f"an LSTM has the two states h and c, not {len(hx)}")

ops:
  - each:
      - {name: rnn_tanh, gates: 1, dtypes: NUMBERS, output: state.tanh()}
      - {name: rnn_relu, gates: 1, dtypes: REALS, output: state}
      - {name: gru, gates: 3, dtypes: INEXACT, output: hx - state}  # a blend, in the old state's layout
    schema: aten::${name}_cell(Tensor input, Tensor hx, Tensor w_ih, Tensor w_hh, Tensor? b_ih=None,
      Tensor? b_hh=None) -> Tensor
    python: ["torch.${name}_cell"]
    composite: |
      return cell_in_parts("$name", input, [hx], w_ih, w_hh, b_ih, b_hh)[0]
    meta: |
      require_dtype(input, $dtypes)
      (state,) = stepped_cell($gates, input, [hx], w_ih, w_hh, b_ih, b_hh)
      return $output
    examples:
      - torch.${name}_cell(f32[b, 4], f32[b, 8], f32[$gates * 8, 4], f32[$gates * 8, 8]) -> f32[b, 8]
      - torch.${name}_cell(f32[b, 5], f32[b, 8], f32[$gates * 8, 4], f32[$gates * 8, 8]) -> shape-mismatch

  - schema: aten::lstm_cell(Tensor input, Tensor[] hx, Tensor w_ih, Tensor w_hh, Tensor? b_ih=None,
      Tensor? b_hh=None) -> (Tensor, Tensor)
    python: [torch.lstm_cell]
    composite: |
      return cell_in_parts("lstm", input, hx, w_ih, w_hh, b_ih, b_hh)
    meta: |
      require_lstm_states(hx)
      require_dtype(input, INEXACT)
      # No product reads c, so its dtype is promoted rather than checked.
      states = stepped_cell(4, input, [hx[0], hx[1].to(input.dtype)], w_ih, w_hh, b_ih, b_hh)
      return [state.to(result_type(input, hx[1])) for state in states]
    examples:
      - torch.lstm_cell(f32[b, 4], [f32[b, 8], f32[b, 8]], f32[32, 4], f32[32, 8], f32[32], f32[32])
          -> (f32[b, 8], f32[b, 8])
      - torch.lstm_cell(f32[2, 4], [f32[3, 8], f32[3, 8]], f32[32, 4], f32[32, 8]) -> shape-mismatch

  - each: [{name: rnn_tanh, gates: 1}, {name: rnn_relu, gates: 1, dtypes: REALS}, {name: gru, gates: 3}]
    defaults: {dtypes: INEXACT}
    schema:
      - aten::$name.input(Tensor input, Tensor hx, Tensor[] params, bool has_biases, int num_layers,
          float dropout, bool train, bool bidirectional, bool batch_first) -> (Tensor, Tensor)
      - aten::$name.data(Tensor data, Tensor batch_sizes, Tensor hx, Tensor[] params, bool has_biases,
          int num_layers, float dropout, bool train, bool bidirectional) -> (Tensor, Tensor)
    python: [torch.$name]
    mixed_devices: true
    composite: |
      return layers_in_parts("$name", input, data, [hx], params, has_biases, num_layers, batch_first)
    untraceable: |
      if data is None and input.ndim == 3:
          needs_plain(input.shape[1 if batch_first else 0])
    flops: rows_through(data if input is None else input, params)
    backward_flops: recurrent_backward_flops(data if input is None else input, hx, params, num_layers,
      bidirectional)
    meta: |
      require_dtype(hx, $dtypes, "the state")
      common_device(input, data, hx, *params)
      layers = (params, has_biases, num_layers, bidirectional)
      if data is None:
          return recurred($gates, input, [hx], layers, batch_first)
      return recurred_packed($gates, data, batch_sizes, [hx], layers)
    examples:
      - torch.$name(f32[b, t, 4], f32[2, b, 8], [f32[$gates * 8, 4], f32[$gates * 8, 8]] * 2, False, 1, 0.0,
          False, True, True) -> (f32[b, t, 16], f32[2, b, 8])
      - torch.$name(f32[5, 4], torch.tensor([2, 2, 1]), f32[1, 2, 8],
          [f32[$gates * 8, 4], f32[$gates * 8, 8]], False, 1, 0.0, False, False) -> (f32[5, 8], f32[1, 2, 8])
      - torch.$name(f32[4, 4], torch.tensor([2, 2, 1]), f32[1, 2, 8],
          [f32[$gates * 8, 4], f32[$gates * 8, 8]], False, 1, 0.0, False, False) -> shape-mismatch
      - torch.$name(f32[t, 3, 4], f32[1, 2, 8], [f32[$gates * 8, 4], f32[$gates * 8, 8]], False, 1, 0.0,
          False, False, False) -> shape-mismatch

  - schema:
      - aten::lstm.input(Tensor input, Tensor[] hx, Tensor[] params, bool has_biases, int num_layers,
          float dropout, bool train, bool bidirectional, bool batch_first) -> (Tensor, Tensor, Tensor)
      - aten::lstm.data(Tensor data, Tensor batch_sizes, Tensor[] hx, Tensor[] params, bool has_biases,
          int num_layers, float dropout, bool train, bool bidirectional) -> (Tensor, Tensor, Tensor)
    python: [torch.lstm]
    mixed_devices: true
    composite: |
      return layers_in_parts("lstm", input, data, hx, params, has_biases, num_layers, batch_first)
    untraceable:
      compile: |
        if data is None and input.ndim == 3 and not fits_onednn(input, hx):
            needs_plain(input.shape[1 if batch_first else 0])
      export-2.13: needs_plain(data is None and input.ndim == 3 and input.shape[1 if batch_first else 0])
    flops: rows_through(data if input is None else input, params)
    backward_flops: recurrent_backward_flops(data if input is None else input, hx[0], params, num_layers,
      bidirectional)
    meta: |
      require_lstm_states(hx)
      require_dtype(hx[0], INEXACT, "the state")
      common_device(input, data, *hx, *params)
      layers = (params, has_biases, num_layers, bidirectional)
      if data is None:
          return recurred(4, input, hx, layers, batch_first)
      return recurred_packed(4, data, batch_sizes, hx, layers)
    examples:
      - torch.lstm(f32[t, b, 4], [f32[1, b, 8]] * 2, [f32[32, 4], f32[32, 8], f32[32], f32[32]],
          True, 1, 0.0, False, False, False) -> (f32[t, b, 8], f32[1, b, 8], f32[1, b, 8]);
          stricter in dtype-mismatch because only the oneDNN kernel takes a bias of another dtype
      - torch.lstm(f32[t, b, 4], [f32[1, b, 2], f32[1, b, 8]], [f32[32, 4], f32[32, 2], f32[2, 8]],
          False, 1, 0.0, False, False, False) -> (f32[t, b, 2], f32[1, b, 2], f32[1, b, 8]);
          stricter in dtype-mismatch because the oneDNN kernel refuses a c of another dtype;
          other costs because the first step counts in full where only a projection learns
      - torch.lstm(f32[t, b, 5], [f32[1, b, 8]] * 2, [f32[32, 4], f32[32, 8]],
          False, 1, 0.0, False, False, False) -> shape-mismatch;
          stricter in shape-mismatch because the oneDNN kernel reads past the end of the weight
