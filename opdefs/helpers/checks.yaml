# Preconditions and small calculations that rules of every family share.
helpers: |
  BOOL = (torch.bool,)
  INTEGERS = (torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64)
  INDICES = (torch.int32, torch.int64)
  HALVES = (torch.float16, torch.bfloat16)
  FULL_FLOATS = (torch.float32, torch.float64)
  FLOATS = HALVES + FULL_FLOATS
  COMPLEX = (torch.complex64, torch.complex128)
  COMPLEX32 = (torch.complex32,)
  INEXACT = FLOATS + COMPLEX
  REALS = INTEGERS + FLOATS
  NUMBERS = REALS + COMPLEX
  ALL_DTYPES = BOOL + NUMBERS + COMPLEX32

  def is_tensor(value):
      return isinstance(value, torch.Tensor)

  def dtype_list(dtypes):
      names = [f"{dtype}" for dtype in dtypes if dtype not in COMPLEX32]
      return " or ".join([", ".join(names[:-1]), names[-1]] if len(names) > 1 else names)

  def require_kernel(dtype, device, allowed, what="the input", on_gpu=()):
      """`on_gpu` lists the dtypes that only the CPU kernel lacks."""
      if dtype in allowed or (dtype in on_gpu and device.type != "cpu"):
          return
      if dtype not in ALL_DTYPES:
          unsupported(f"it is not known whether this op takes {dtype}")
      where = " on the CPU" if dtype in on_gpu else ""
      require(False, f"{what} must be {dtype_list(allowed)}{where}, not {dtype}", "dtype-mismatch")

  def require_dtype(tensor, allowed, what="the input", on_gpu=()):
      if tensor.dtype not in allowed:
          require_kernel(tensor.dtype, tensor.device, allowed, what, on_gpu)

  def require_kernel_unless(skipped, self, allowed, dtype=None, on_gpu=()):
      """Many ops look at the dtype only in a kernel, which they skip when there is nothing to compute."""
      dtype = dtype or self.dtype
      if dtype not in allowed and not known(skipped):
          require_kernel(dtype, self.device, allowed, "the input" if dtype == self.dtype else "dtype", on_gpu)

  def require_same_dtype(first, *others):
      """Tensors that are None are skipped."""
      for other in others:
          if other is not None:
              require(other.dtype == first.dtype,
                      f"{first} and {other} must have the same dtype", "dtype-mismatch")

  def require_castable(source, target):
      require(can_cast(source, target), f"a {source} result cannot be stored as {target}", "dtype-mismatch")

  def require_choice(value, choices, what, raises=""):
      require_argument(value in choices, f"{what} must be one of {choices}, not {value!r}", raises=raises)

  def require_rank(tensor, ranks, what="the input", raises=""):
      """`ranks` is one rank or several. Many ops trip over a 0-d tensor before they check its rank."""
      ranks = [ranks] if isinstance(ranks, int) else ranks
      require(tensor.ndim in ranks, f"{what} must be {' or '.join(f'{n}-d' for n in ranks)}, not {tensor}",
              raises=raises if raises or tensor.ndim else "RuntimeError IndexError ValueError")

  def require_min_rank(tensor, rank, what="the input", raises=""):
      require(tensor.ndim >= rank, f"{what} must be at least {rank}-d, not {tensor}",
              raises=raises if raises or tensor.ndim else "RuntimeError IndexError ValueError")

  def require_shape(tensor, shape, what, raises=""):
      require(tensor.shape == tuple(shape), f"{what} must have the shape {list(shape)}, not {tensor}",
              raises=raises)

  def require_expandable(tensor, shape):
      expanded_strides(tensor, shape)

  def require_contiguous(tensor, what):
      message = f"{what} must be contiguous, but {tensor} has strides {list(tensor.stride())}"
      require_of_layout(contiguity(tensor), message, "invalid-argument")

  def require_not_expanded(tensor, what):
      """For kernels that ignore the strides of an operand, and so would read past its storage."""
      require_of_layout(not self_overlap(tensor),
                        f"{what} {tensor} must not be expanded", "invalid-argument", "use `.contiguous()`")

  def require_indices(index, count, what="an index", negative=False, unread=False, raises=""):
      """Checks what is known of an integer tensor's values against a dimension of `count` elements.

      `unread` is the condition under which the op never looks at the values.
      """
      empty = index.numel() == 0
      require_argument(empty or count > 0, f"{what} of {index} cannot point into a dimension of size {count}",
                       raises=raises)
      bounds = value_range(index)
      if bounds is not None:
          low, high = bounds
          least, empty = -count if negative else 0, empty | unread
          require_argument(empty or high < count, f"{what} reaches {high}, but the size is {count}",
                           raises=raises)
          require_argument(empty or low >= least, f"{what} reaches {low}, but the least is {least}",
                           raises=raises)

  def wrap_dims(dims, rank):
      wrapped = [wrap_dim(dim, rank) for dim in dims]
      require_argument(len(set(wrapped)) == len(wrapped), f"a dimension appears twice in {list(dims)}")
      return wrapped

  def dims_or_all(dim, rank):
      """The wrapped dimensions that an argument names: one, a list, or all for None."""
      return range(rank) if dim is None else wrap_dims(dim if isinstance(dim, list) else [dim], rank)

  def size_at(tensor, dim):
      """The size of a wrapped dimension; a 0-d tensor counts as one element long."""
      return tensor.shape[dim] if tensor.ndim else 1

  def replaced(sizes, dim, *new):
      """`sizes` with the entry at the wrapped `dim` replaced by any number of new ones."""
      return (*sizes[:dim], *new, *sizes[dim + 1:])

  def inserted(sizes, dim, *new):
      return (*sizes[:dim], *new, *sizes[dim:])

  def ceil_div(a, b):
      return (a + b - 1) // b

  def float_type(dtype):
      """The dtype in which an op that needs floats computes on `dtype`."""
      return dtype if dtype.is_floating_point or dtype.is_complex else default_dtype()

  def new_like(like, shape=None, dtype=None, format=None):
      """A new tensor on the device of `like`, contiguous unless a memory format is given."""
      shape = like.shape if shape is None else shape
      return make_tensor(shape, dtype or like.dtype, like.device, format and strides_for(shape, format))

  def new_preserving(like, dtype=None):
      """A new tensor whose dimensions lie in memory in the same order as those of `like`."""
      return make_tensor(like.shape, dtype or like.dtype, like.device, preserved_strides(like))

  def with_same_range(result, source):
      return with_range(result, value_range(source))

  def strides_in_format(like, format):
      """The strides that a `memory_format` argument asks for; None preserves those of `like`."""
      if format is None or format == torch.preserve_format:
          return preserved_strides(like)
      return strides_for(like.shape, format)

  def require_strided(layout):
      if layout is not None and layout != torch.strided:
          unsupported(f"tensors with the layout {layout} are not supported")
