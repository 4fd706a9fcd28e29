# Batches of sequences that differ in length: padded to the longest, or packed step by step.
uses:
  nn/windows: [require_filled]

helpers: |
  def require_batch_sizes(counts, what="batch_sizes"):
      require_rank(counts, 1, what)
      require_dtype(counts, (torch.int64,), what)
      require(counts.device.type == "cpu",
              f"{what} must be on the CPU, not on {counts.device}", "device-mismatch")
      require(counts.shape[0] > 0, f"{what} must not be empty")

  def packed_batch(batch_sizes, otherwise):
      """How many sequences were packed: the first element of `batch_sizes`, which packing remembers."""
      counts = known_values(batch_sizes)
      return counts[0] if counts else remembered(batch_sizes, "sequences", otherwise)

ops:
  - schema: aten::pad_sequence(Tensor[] sequences, bool batch_first=False, float padding_value=0.0,
      str padding_side="right") -> Tensor
    saves: ...
    untraceable:
      compile: asks([sequences[0].shape[0] >= other.shape[0] for other in sequences[1:]])
    meta: |
      require_argument(len(sequences) > 0, "there are no sequences to pad")
      require_choice(padding_side, ("left", "right"), "padding_side")
      features = sequences[0].shape[1:]
      for sequence in sequences:
          require_min_rank(sequence, 1, "a sequence")
          require_expandable(sequence, [sequence.shape[0], *features])
      sizes = [max(sequence.shape[0] for sequence in sequences), len(sequences)]
      return new_like(sequences[0], [*(sizes[::-1] if batch_first else sizes), *features])
    examples:
      - aten.pad_sequence([f32[a, 8], f32[b, 8]], True) -> f32[2, max(a, b), 8]
      - aten.pad_sequence([f32[a, 8], f32[b, 4]]) -> shape-mismatch

  - schema: aten::_pack_padded_sequence(Tensor input, Tensor lengths, bool batch_first) -> (Tensor, Tensor)
    python: [torch._pack_padded_sequence]
    mixed_devices: true
    saves: result[1]
    meta: |
      require_min_rank(input, 2)
      require_filled(input, 0)
      require_batch_sizes(lengths, "lengths")
      steps, batch = (input.shape[1], input.shape[0]) if batch_first else input.shape[:2]
      require_shape(lengths, [batch], "lengths")
      counts = known_values(lengths)
      if counts:
          for longer, shorter in zip([steps, *counts], [*counts, 1]):
              require_argument(longer >= shorter,
                               f"the lengths {counts} must descend, from at most {steps} to at least 1")
          total, longest = sum(counts), counts[0]
      else:
          total, longest = new_dynamic_size(batch, batch * steps), new_dynamic_size(1, steps)
      batch_sizes = new_like(lengths, [longest])
      packed_batch(batch_sizes, lambda: batch)
      return new_like(input, [total, *input.shape[2:]]), batch_sizes
    examples:
      - torch._pack_padded_sequence(f32[t, b, 8], i64[b], False) -> (f32[_, 8], i64[_])
      - torch._pack_padded_sequence(f32[2, 5, 8], torch.tensor([4, 3]), True) -> (f32[7, 8], i64[4])
      - torch._pack_padded_sequence(f32[2, 5, 8], torch.tensor([3, 4]), True) -> invalid-argument

  - schema: aten::_pad_packed_sequence(Tensor data, Tensor batch_sizes, bool batch_first,
      Scalar padding_value, int total_length) -> (Tensor, Tensor)
    python: [torch._pad_packed_sequence]
    mixed_devices: true
    saves: ...
    meta: |
      require_min_rank(data, 1, "the packed data")
      require_batch_sizes(batch_sizes)
      longest = batch_sizes.shape[0]
      require(total_length <= 0 or total_length >= longest,
              f"total_length is {total_length}, but a sequence is {longest} long")
      batch = packed_batch(batch_sizes, lambda: new_dynamic_size(1, data.shape[0]))
      padded = new_like(data, [max(total_length, longest), batch, *data.shape[1:]])
      return padded.transpose(0, 1) if batch_first else padded, new_like(batch_sizes, [batch])
    examples:
      - torch._pad_packed_sequence(*torch._pack_padded_sequence(f32[t, b, 8], i64[b], False), True, 0.0, t)
          -> (f32[b, t, 8], i64[b])
      - torch._pad_packed_sequence(f32[9, 8], i64[5], False, 0.0, 4) -> shape-mismatch
