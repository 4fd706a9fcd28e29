# Factories called with `out=`, which then decides the dtype and the device.
ops:
  - each:
      - {name: empty, options: "MemoryFormat? memory_format=None,",
         arguments: "size, memory_format=memory_format", sample: 3}
      - {name: zeros, sample: 3}
      - {name: ones, sample: 3}
      - {name: rand, sample: 3}
      - {name: randn, sample: 3}
      - {name: full, parameters: "SymInt[] size, Scalar fill_value", arguments: "size, fill_value",
         sample: "[3], 1"}
      - {name: randperm, parameters: SymInt n, arguments: n, sample: 3}
      - {name: randint, parameters: "SymInt high, SymInt[] size", arguments: "high, size", sample: "9, [3]"}
      - name: randint
        overload: low_out
        parameters: "SymInt low, SymInt high, SymInt[] size"
        arguments: "low, high, size"
        sample: "1, 9, [3]"
      - name: normal
        overload: float_float_out
        parameters: float mean, float std, SymInt[] size
        options: Generator? generator=None,
        arguments: mean, std, size
        sample: 0, 1, [3]
      - {name: arange, parameters: Scalar end, arguments: end, sample: 3}
      - name: arange
        overload: start_out
        parameters: "Scalar start, Scalar end, Scalar step=1"
        arguments: "start, end, step"
        sample: "1, 4"
      - {name: linspace, parameters: "Scalar start, Scalar end, SymInt steps", arguments: "start, end, steps",
         sample: "0, 1, 3"}
      - name: logspace
        parameters: "Scalar start, Scalar end, SymInt steps, float base=10"
        arguments: "start, end, steps"
        sample: "0, 1, 3"
      - {name: eye, parameters: SymInt n, arguments: n, sample: 3, count: 9}
      - {name: eye, overload: m_out, parameters: "SymInt n, SymInt m", arguments: "n, m", sample: "3, 1"}
    defaults: {overload: out, parameters: "SymInt[] size", arguments: size, options: "", count: 3}
    schema:
      - aten::$name.$overload($parameters, *, $options Tensor(a!) out) -> Tensor(a!)
      - python::$name.$overload($parameters, *, Tensor(a!) out, ScalarType? dtype=None, Layout? layout=None,
          Device? device=None, Generator? generator=None) -> Tensor(a!)
    python: [torch.$name]
    meta: |
      result = torch.$name($arguments, dtype=dtype or out.dtype, layout=layout, device=device or out.device)
      common_device(out, result)
      out_form(out, result, [], apart=False, casts=False)
      return out
    examples:
      - torch.$name($sample, out=f64[0]).flatten() -> f64[$count]
      - torch.$name($sample, out=f64[0], dtype=torch.float32) -> dtype-mismatch

  - each: [{name: fftfreq, count: n}, {name: rfftfreq, count: n // 2 + 1}]
    schema: aten::fft_$name.out(int n, float d=1.0, *, Tensor(a!) out) -> Tensor(a!)
    python: [torch.fft.$name]
    meta: |
      out_form(out, aten.fft_$name(n, d, dtype=out.dtype, device=out.device), [], casts=False)
      return out
    examples:
      - torch.fft.$name(n, out=f64[0]) -> f64[$count]
      - torch.fft.$name(n, out=i64[0]) -> dtype-mismatch
