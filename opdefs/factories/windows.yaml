# Window functions for signal processing.
uses:
  factories/filled: [created]

helpers: |
  def window(length, dtype, layout, device, dtypes):
      require_not_below(length, 0, "the length")
      result = created([length], dtype, layout, device)
      require_dtype(result, dtypes, "the dtype")
      return result

ops:
  - each:
      - bartlett
      - blackman
      - hann
      - hamming
      - kaiser
    schema:
      - aten::${name}_window(SymInt window_length, *, ScalarType? dtype=None, Layout? layout=None,
          Device? device=None, bool? pin_memory=None) -> Tensor
      - aten::${name}_window.periodic(SymInt window_length, bool periodic, *, ScalarType? dtype=None,
          Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
    python: ["torch.${name}_window"]
    meta: |
      return window(window_length, dtype, layout, device, FLOATS)
    examples:
      - torch.${name}_window(n, periodic=False) -> f32[n]
      - torch.${name}_window(4, dtype=torch.int64) -> dtype-mismatch

  - each:
      - {name: hamming_window, overload: periodic_alpha, parameters: float alpha, sample: 0.5}
      - {name: hamming_window, overload: periodic_alpha_beta, parameters: "float alpha, float beta",
         sample: "0.5, 0.5"}
      - {name: kaiser_window, overload: beta, parameters: float beta, sample: 12}
    schema: aten::$name.$overload(SymInt window_length, bool periodic, $parameters,
      *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
    python: [torch.$name]
    meta: |
      return window(window_length, dtype, layout, device, FLOATS)
    examples:
      - torch.$name(n, True, $sample) -> f32[n]
      - torch.$name(-1, True, $sample) -> invalid-argument

  - each:
      - bartlett
      - blackman
      - cosine
      - hamming
      - hann
      - nuttall
      - {name: general_hamming, parameters: "float alpha=0.54,"}
      - {name: gaussian, parameters: "float std=1.0,", check: 'require_above(std, 0, "std")'}
      - {name: kaiser, parameters: "float beta=12.0,", check: 'require_not_below(beta, 0, "beta")'}
      - name: general_cosine
        parameters: "float[] a,"
        sample: "a=[0.5]"
        check: 'require_argument(len(a) > 0 or M <= 1, "a must not be empty")'
    defaults: {parameters: "", check: "", sample: ""}
    schema: python::signal_$name(SymInt M, *, $parameters bool sym=True, ScalarType? dtype=None,
      Layout? layout=None, Device? device=None) -> Tensor
    python: [torch.signal.windows.$name]
    raises: ValueError
    meta: |
      $check
      return window(M, dtype, layout, device, FULL_FLOATS)
    examples:
      - torch.signal.windows.$name(n, sym=False, $sample) -> f32[n]
      - torch.signal.windows.$name(4, dtype=torch.float16, $sample) -> dtype-mismatch

  - schema: python::signal_exponential(SymInt M, *, float? center=None, float tau=1.0, bool sym=True,
      ScalarType? dtype=None, Layout? layout=None, Device? device=None) -> Tensor
    python: [torch.signal.windows.exponential]
    raises: ValueError
    meta: |
      require_above(tau, 0, "tau")
      require_argument(center is None or not sym, f"a symmetric window cannot have the center {center}",
                       raises="ValueError")
      return window(M, dtype, layout, device, FULL_FLOATS)
    examples:
      - torch.signal.windows.exponential(n, center=2, sym=False) -> f32[n]
      - torch.signal.windows.exponential(n, center=2) -> invalid-argument
