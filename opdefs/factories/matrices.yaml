# The identity matrix, and the indices of a matrix's triangles.
uses:
  factories/filled: [created]

helpers: |
  def triangular_number(n):
      return max(n, 0) * (max(n, 0) + 1) // 2

  def lower_triangle_size(rows, columns, offset):
      """Row `i` holds `i + offset + 1` elements, less those beyond the last column."""
      unclipped = triangular_number(rows + offset) - triangular_number(offset)
      return unclipped - triangular_number(rows + offset - columns) + triangular_number(offset - columns)

ops:
  - schema:
      - aten::eye(SymInt n, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None,
          bool? pin_memory=None) -> Tensor
      - aten::eye.m(SymInt n, SymInt m, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None,
          bool? pin_memory=None) -> Tensor
    python: [torch.eye]
    meta: |
      result = created([n, n if m is None else m], dtype, layout, device)
      require_dtype(result, BOOL + NUMBERS, "the dtype")
      return result
    examples:
      - torch.eye(n) -> f32[n, n]
      - torch.eye(n, 3, dtype=torch.bool) -> bool[n, 3]
      - torch.eye(2, -1) -> invalid-argument

  - each:
      - {name: tril, count: "lower_triangle_size(row, col, offset)", sample: 9}
      - {name: triu, count: "row * col - lower_triangle_size(row, col, offset - 1)", sample: 6}
    schema: aten::${name}_indices(SymInt row, SymInt col, SymInt offset=0,
      *, ScalarType? dtype=long, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
    python: ["torch.${name}_indices"]
    meta: |
      require_argument(row >= 0 and col >= 0, f"a matrix cannot have {row} rows and {col} columns")
      result = created([2, $count], dtype or torch.int64, layout, device)
      require_dtype(result, INDICES, "the dtype", on_gpu=REALS)
      return result
    examples:
      - torch.${name}_indices(4, 3) -> i64[2, $sample]
      - torch.${name}_indices(n, n) -> i64[2, n * (n + 1) // 2]
      - torch.${name}_indices(-1, 3) -> invalid-argument
