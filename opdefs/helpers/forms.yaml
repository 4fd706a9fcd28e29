# What the in-place, `out=` and `_copy` forms of an op do with the result of its rule.
helpers: |
  def require_no_self_overlap(target):
      shared = self_overlap(target)
      if shared is not False:
          require_of_layout(not shared,
                            f"cannot write to {target} with strides {list(target.stride())}: "
                            "several elements share one place in memory", "overlapping-write",
                            "write to a `.clone()` of it, or use the op that returns a new tensor")

  def require_no_overlap(target, source, identical=False):
      """With `identical`, even reading exactly the elements that are written is refused."""
      shared = overlap(target, source, identical)
      if shared is not False:
          require_of_layout(not shared,
                            f"cannot write to {target} while reading {source}: they overlap in memory",
                            "overlapping-write", "read from a `.clone()`")

  def require_writable(target, *sources, apart=False):
      require_no_self_overlap(target)
      for source in sources:
          require_no_overlap(target, source, apart)

  def inplace_form(target, result, others, apart=False):
      require(target.shape == result.shape,
              f"a result of shape {list(result.shape)} cannot be written into {target}")
      require(result.device == target.device,
              f"a result on {result.device} cannot be written into {target} on {target.device}",
              "device-mismatch")
      require_castable(result.dtype, target.dtype)
      require_writable(target, *others, apart=apart)
      keep_range(target, result)
      return target

  def inplace_view_form(target, result, others, apart):
      return become(target, result)

  def out_form(out, result, inputs, casts, apart=False):
      if casts:
          require_castable(result.dtype, out.dtype)
      else:
          require(out.dtype == result.dtype, f"out must be {result.dtype}, not {out}", "dtype-mismatch")
      require_writable(out, *inputs, apart=apart)
      # An `out` of another shape is resized, so its present shape decides only its strides.
      keeps_strides = layout_choice(out.shape == result.shape)
      if not known(out.shape == result.shape):
          resize(out, result.shape, out.stride() if keeps_strides else result.stride())

  def copy_form(source, result, others, apart):
      if is_tensor(result):
          return with_values_of(new_like(result), result)
      return [new_like(part) for part in result]
