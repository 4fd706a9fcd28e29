# Fourier transforms. Each takes a signal that is real or complex ("r" or "c") to one that is, and a real
# signal's spectrum is stored by half along the last transformed dimension.
helpers: |
  def require_dims_from_front(dims):
      """The kernels do not wrap dimensions, and read stray memory for a negative one."""
      require_argument(all(dim >= 0 for dim in dims), f"the dimensions {dims} must be counted from the front")

  def dims_by_stride(strides, shape):
      """The dimensions from the outermost in memory to the innermost."""
      long = [dim for dim, size in enumerate(shape) if not known(size == 1)]
      order = []
      for dim in long:
          order.insert(
              len([other for other in order if not layout_choice(strides[other] < strides[dim], shape)]), dim
          )
      return [dim for dim in range(len(shape)) if dim not in long] + order

  def order_after_passes(order, passes):
      """Each pass of the FFT library moves the dimensions that it transforms innermost."""
      for dims in passes:
          order = [dim for dim in order if dim not in dims] + [dim for dim in order if dim in dims]
      return order

  def fft_passes(kind, dims):
      if kind == "c2c":
          return [dims]
      return {"r2c": [dims, dims[-1:]], "c2r": [dims[:-1], dims[-1:]], "ihfft": [dims[-1:], dims[:-1]]}[kind]

  def new_spectrum(signal, shape, dtype, order):
      require(signal.device.type != "cpu" or math.prod(shape) > 0,
              f"the transform of {signal} would be empty, which the CPU's FFT library refuses")
      return make_tensor(shape, dtype, signal.device, strides_in_order(shape, order[::-1]))

  def fft_dtype(signal, kind, lengths):
      """The result's dtype. Integers are transformed as floats."""
      dtype = float_type(signal.dtype)
      if kind in ("r2c", "ihfft"):
          require(not dtype.is_complex, f"this transform takes a real signal, not {signal}", "dtype-mismatch")
      require_kernel(dtype, signal.device, FULL_FLOATS + COMPLEX, on_gpu=(torch.float16, torch.complex32))
      if dtype.to_real() == torch.float16:
          for length in map(concrete, lengths):
              require(length & (length - 1) == 0,
                      f"in half precision, a length must be a power of 2, not {length}")
      return dtype.to_real() if kind == "c2r" else dtype.to_complex()

  def fft_lengths(signal, kind, dims, sizes):
      """The length of the full signal along each transformed dimension."""
      lengths = []
      for dim, size in zip(dims, sizes):
          if size is None:
              size = 2 * (signal.shape[dim] - 1) if kind == "c2r" and dim == dims[-1] else signal.shape[dim]
          require(size >= 1,
                  f"a transform of {size} points along dimension {dim} of {signal} is not possible")
          lengths.append(size)
      return lengths

  def fourier_transform(signal, kind, dims, sizes, norm):
      """`sizes` holds, for each of `dims`, the length to trim or pad the signal to, or None."""
      require_choice(norm, (None, "backward", "forward", "ortho"), "norm")
      require(not dims or signal.ndim, f"{signal} has no dimension to transform", raises="IndexError")
      require_argument(dims or kind == "c2c", "there must be a dimension to transform")
      dims = wrap_dims(dims, signal.ndim)
      lengths = fft_lengths(signal, kind, dims, sizes)
      dtype = fft_dtype(signal, kind, lengths)
      if not dims:
          return new_preserving(signal, dtype)
      full = [lengths[dims.index(dim)] if dim in dims else size for dim, size in enumerate(signal.shape)]
      half = replaced(full, dims[-1], lengths[-1] // 2 + 1)
      read, shape = (half, full) if kind == "c2r" else (full, full if kind == "c2c" else half)
      passes = fft_passes(kind, dims)
      order = order_after_passes(dims_by_stride(preserved_strides(signal), signal.shape), passes)
      if any(size is not None for size in sizes):
          # Padding copies the signal, which forgets its strides; trimming does not.
          padded = order_after_passes(
              dims_by_stride(strides_for(read, suggested_format(signal)), read), passes
          )
          if padded != order and layout_choice(any(new > old for new, old in zip(read, signal.shape))):
              order = padded
      return new_spectrum(signal, shape, dtype, order)

  def fft_kernel(signal, kind, dims, shape):
      """The kernels behind `torch.fft`, which neither resize nor convert their input."""
      dims = wrap_dims(dims, signal.ndim)
      require_argument(signal.ndim and dims, f"there must be a dimension of {signal} to transform")
      require_dtype(signal, FLOATS if kind == "r2c" else COMPLEX + COMPLEX32)
      require(signal.numel() > 0, f"{signal} has no points to transform")
      dtype = fft_dtype(signal, kind, [(shape if kind == "c2r" else signal.shape)[dim] for dim in dims])
      order = order_after_passes(dims_by_stride(signal.stride(), signal.shape), fft_passes(kind, dims))
      return new_spectrum(signal, shape, dtype, order)

  def fft_questions(signal, kind, dims, sizes):
      """A pass that has other than one dimension left over resizes its result, and asks if that is empty."""
      if dims is None:
          dims = range(0 if sizes is None else signal.ndim - len(sizes), signal.ndim)
      dims = wrap_dims(dims, signal.ndim)
      lengths = [signal.shape[dim] >= 1 + (kind == "c2r" and dim == dims[-1]) for dim in dims]
      passes = [dims] if kind == "r2c" else fft_passes(kind, dims)
      return lengths + [signal.numel() > 0 for some in passes if some and len(some) != signal.ndim - 1]

  def transformed_reals(signal, kind, dims, sizes, is_several=False):
      """What autograd saves of a real signal: itself, or its copy if it had to be padded."""
      if signal.dtype.is_complex or kind == "c2r" or (kind == "c2c" and is_several):
          return None
      sizes = sizes or []
      pairs = zip(range(-len(sizes), 0) if dims is None else dims, sizes)
      return ... if any(size is not None and size > signal.shape[dim] for dim, size in pairs) else signal

ops:
  - each:
      - {name: fft, kind: c2c, result: "c64[a, n]"}
      - {name: ifft, kind: c2c, result: "c64[a, n]"}
      - {name: rfft, kind: r2c, result: "c64[a, n // 2 + 1]"}
      - {name: ihfft, kind: ihfft, result: "c64[a, n // 2 + 1]"}
      - {name: irfft, kind: c2r, result: "f32[a, 2 * n - 2] if n >= 2"}
      - {name: hfft, kind: c2r, result: "f32[a, 2 * n - 2] if n >= 2"}
    schema: aten::fft_$name(Tensor self, SymInt? n=None, int dim=-1, str? norm=None) -> Tensor
    python: [torch.fft.$name]
    out: true
    saves: transformed_reals(self, "$kind", [dim], [n])
    untraceable: asks(fft_questions(self, "$kind", [dim], [n]))
    meta: |
      return fourier_transform(self, "$kind", [dim], [n], norm)
    examples:
      - torch.fft.$name(i64[a, n]) -> $result
      - torch.fft.$name(f32[4, 3, 2], dim=1).stride(1) -> 1
      - torch.fft.$name(f32[a, n], n=0) -> shape-mismatch
      - torch.fft.$name(bf16[a, n], n=8) -> dtype-mismatch
      - torch.fft.$name(f32[a, n], norm="unit") -> invalid-argument

  - each:
      - {name: fft2, dim: "int[1] dim=[-2, -1]"}
      - {name: ifft2, dim: "int[1] dim=[-2, -1]"}
      - {name: rfft2, dim: "int[1] dim=[-2, -1]", kind: r2c, result: "c128[a, m, 5]"}
      - {name: ihfft2, dim: "int[1] dim=[-2, -1]", out: {default: none}, kind: ihfft, result: "c128[a, m, 5]"}
      - {name: irfft2, dim: "int[1] dim=[-2, -1]", kind: c2r, result: "f64[a, m, 8]"}
      - {name: hfft2, dim: "int[1] dim=[-2, -1]", kind: c2r, result: "f64[a, m, 8]"}
      - {name: fftn}
      - {name: ifftn}
      - {name: rfftn, kind: r2c, result: "c128[a, m, 5]"}
      - {name: ihfftn, out: {default: none}, kind: ihfft, result: "c128[a, m, 5]"}
      - {name: irfftn, kind: c2r, result: "f64[a, m, 8]"}
      - {name: hfftn, kind: c2r, result: "f64[a, m, 8]"}
    defaults: {dim: "int[1]? dim=None", kind: c2c, result: "c128[a, m, 8]"}
    schema: aten::fft_$name(Tensor self, SymInt[1]? s=None, $dim, str? norm=None) -> Tensor
    python: [torch.fft.$name]
    out: true
    saves: transformed_reals(self, "$kind", dim, s, is_several=True)
    untraceable: asks(fft_questions(self, "$kind", dim, s))
    meta: |
      if dim is None:
          require(s is None or len(s) <= self.ndim, f"{self} has too few dimensions for the sizes {s}")
          dim = list(range(0 if s is None else self.ndim - len(s), self.ndim))
      require_argument(s is None or len(s) == len(dim),
                       f"the sizes {s} and the dimensions {dim} must be equally many")
      sizes = [None] * len(dim) if s is None else [None if known(size == -1) else size for size in s]
      return fourier_transform(self, "$kind", dim, sizes, norm)
    examples:
      - torch.fft.$name(f64[a, m, n], s=(-1, 8)) -> $result
      - torch.fft.$name(f32[m, n], dim=(0, -2)) -> invalid-argument
      - torch.fft.$name(f32[m, n], s=(4,), dim=(0, 1)) -> invalid-argument

  - schema: aten::_fft_c2c(Tensor self, SymInt[] dim, int normalization, bool forward) -> Tensor
    python: [torch._fft_c2c]
    out: true
    meta: |
      require_dtype(self, COMPLEX + COMPLEX32)
      require_dims_from_front(dim)
      return fft_kernel(self, "c2c", dim, self.shape) if dim else new_preserving(self)
    examples:
      - aten._fft_c2c(c64[a, n], [1], 0, True) -> c64[a, n]
      - aten._fft_c2c(f32[a, n], [1], 0, True) -> dtype-mismatch

  - schema: aten::_fft_r2c(Tensor self, int[] dim, int normalization, bool onesided) -> Tensor
    python: [torch._fft_r2c]
    out: true
    saves: self
    meta: |
      require_dims_from_front(dim)
      last = wrap_dim(dim[-1], self.ndim)
      return fft_kernel(
          self, "r2c", dim, replaced(self.shape, last, self.shape[last] // 2 + 1) if onesided else self.shape
      )
    examples:
      - aten._fft_r2c(f32[m, n], [1, 0], 0, True) -> c64[m // 2 + 1, n]
      - aten._fft_r2c(c64[m, n], [1], 0, True) -> dtype-mismatch

  - schema: aten::_fft_c2r(Tensor self, int[] dim, int normalization, SymInt last_dim_size) -> Tensor
    python: [torch._fft_c2r]
    out: true
    meta: |
      require_dims_from_front(dim)
      last = wrap_dim(dim[-1], self.ndim)
      given, half = self.shape[last], last_dim_size // 2 + 1
      require(given == half or given == last_dim_size,
              f"{last_dim_size} points have {half} frequencies, but {self} has {given}")
      return fft_kernel(self, "c2r", dim, replaced(self.shape, last, last_dim_size))
    examples:
      - aten._fft_c2r(c128[a, 5], [1], 0, 9) -> f64[a, 9]
      - aten._fft_c2r(c128[a, 5], [-1], 0, 9) -> invalid-argument
      - aten._fft_c2r(c64[a, 10], [1], 0, 8) -> shape-mismatch
      - aten._fft_c2r(c64[a, 5], [1], 0, 16) -> shape-mismatch

  - each: [fftshift, ifftshift]
    schema: aten::fft_$name(Tensor self, int[1]? dim=None) -> Tensor
    python: [torch.fft.$name]
    untraceable: asks(self.numel() > 0)
    meta: |
      dims = list(range(self.ndim)) if dim is None else dim
      return torch.roll(self, [self.size(d) // 2 for d in dims], dims)
    examples:
      - torch.fft.$name(i64[m, n], dim=-1) -> i64[m, n]
      - torch.fft.$name(f32[m, n], dim=2) -> invalid-argument

  - each: [{name: fftfreq, count: n}, {name: rfftfreq, count: n // 2 + 1}]
    schema: aten::fft_$name(int n, float d=1.0, *, ScalarType? dtype=None, Layout? layout=None,
      Device? device=None, bool? pin_memory=None) -> Tensor
    python: [torch.fft.$name]
    meta: |
      require_argument(n >= 0, f"the signal cannot have {n} points")
      result = torch.empty($count, dtype=dtype, layout=layout, device=device)
      require_dtype(result, FLOATS, "dtype")
      return result
    examples:
      - torch.fft.$name(n, dtype=torch.float64) -> f64[$count]
      - torch.fft.$name(n, dtype=torch.int64) -> dtype-mismatch
