# `out=` forms that differ from what `out: true` derives.
uses:
  pointwise/operands: [pointwise]

ops:
  # These copy their result, so an `out` that has to be resized is contiguous whatever the result's strides.
  - each:
      - {name: cholesky, parameters: bool upper=False, arguments: upper, sample: "f32[2, 3, 3]",
         strides: "9, 3, 1"}
      - name: cholesky_solve
        parameters: Tensor input2, bool upper=False
        arguments: input2, upper
        sample: "f32[3, 4], f32[3, 3]"
        strides: 4, 1
      - name: linalg_tensorinv
        python: [torch.linalg.tensorinv]
        parameters: int ind=2
        arguments: ind
        sample: "f32[2, 2, 4]"
        strides: 4, 2, 1
    schema: aten::$name.out(Tensor self, $parameters, *, Tensor(a!) out) -> Tensor(a!)
    python: [torch.$name]
    flops: ...
    meta: |
      out_form(out, new_like(aten.$name(self, $arguments)), [], casts=True)
      return out
    examples:
      - aten.$name($sample, out=f64[0]).stride() -> ($strides);
          other gradients because PyTorch copies into the `out` of `tensorinv`, and so allows them
      - aten.$name($sample, out=i64[0]) -> dtype-mismatch

  - each: [quantile, nanquantile]
    schema:
      - aten::$name.out(Tensor self, Tensor q, int? dim=None, bool keepdim=False,
          *, str interpolation="linear", Tensor(a!) out) -> Tensor(a!)
      - aten::$name.scalar_out(Tensor self, float q, int? dim=None, bool keepdim=False,
          *, str interpolation="linear", Tensor(a!) out) -> Tensor(a!)
    python: [torch.$name]
    meta: |
      out_form(out, new_like(aten.$name(self, q, dim, keepdim, interpolation=interpolation)), [], casts=False)
      return out
    examples:
      - torch.$name(f32[3, 4], torch.rand(2), 1, out=f32[0]).stride() -> (3, 1);
          other gradients because PyTorch copies into this `out`, and so allows them
      - torch.$name(f32[3], 0.5, out=f64[0]) -> dtype-mismatch

  - each: [{name: ihfft2, dim: "int[1] dim=[-2, -1]"}, {name: ihfftn, dim: "int[1]? dim=None"}]
    schema: aten::fft_$name.out(Tensor self, SymInt[1]? s=None, $dim, str? norm=None,
      *, Tensor(a!) out) -> Tensor(a!)
    python: [torch.fft.$name]
    meta: |
      result = aten.fft_$name(self, s, dim, norm)
      is_single = len(dim or s or self.shape) == 1
      if is_single:
          require_shape(out, result.shape, "for one dimension PyTorch does not resize out, so it")
      out_form(out, new_like(result), [], casts=not is_single)
      return out
    examples:
      - torch.fft.$name(f32[4, 5], out=c128[0]).stride() -> (3, 1)
      - torch.fft.$name(f32[4, 5], out=f32[0]) -> dtype-mismatch
      - torch.fft.$name(f32[4, 5], dim=[1], out=c64[4, 3]) -> c64[4, 3];
          stricter in overlapping-write because the kernel overwrites the shared elements of an expanded out;
          other gradients because PyTorch copies into this `out`, and so allows them

  - schema: aten::angle.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
    python: [torch.angle]
    tags: [pointwise]
    meta: |
      result = aten.angle(self)
      # Only a real `out` needs the copy that makes the angles of complex numbers contiguous.
      out_form(out, pointwise([self], to_float=True) if out.dtype.is_complex else result, [self], casts=True)
      return out
    examples:
      - torch.angle(c64[3, 4].t(), out=f64[0]).stride() -> (3, 1)
      - torch.angle(c64[3, 4].t(), out=c64[0]).stride() -> (1, 4)
      - torch.angle(f32[a], out=i64[a]) -> dtype-mismatch

  - schema: aten::logical_not.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
    python: [torch.logical_not]
    tags: [pointwise]
    no_gradient: result
    meta: |
      require_dtype(out, BOOL + NUMBERS, "out")
      out_form(out, aten.logical_not(self), [self], casts=True)
      return out
    examples:
      - torch.logical_not(f32[a], out=i64[0]) -> i64[a]
      - torch.logical_not(f32[a], out=c32[a]) -> dtype-mismatch

  - schema: aten::_int_mm.out(Tensor self, Tensor mat2, *, Tensor(a!) out) -> Tensor(a!)
    python: [torch._int_mm]
    meta: |
      require_dtype(out, (torch.int32,), "out")
      require_shape(out, aten._int_mm(self, mat2).shape, "out")
      require_contiguous(out, "out")
      return out
    examples:
      - torch._int_mm(i8[m, k], i8[k, n], out=i32[m, n]) -> i32[m, n]
      - torch._int_mm(i8[2, k], i8[k, 4], out=i32[0]) -> shape-mismatch
