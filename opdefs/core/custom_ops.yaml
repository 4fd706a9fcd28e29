# A call of an op that Python code defined with `torch.library`.
ops:
  - schema: library::custom_op(Any fake, Any args, Any kwargs, Tensor(a!)[] written, str? name=None) -> Any
    mixed_devices: true
    meta: |
      if name:
          rename_running_op(name)
      return fake(*args, **kwargs)
    examples:
      - "torch.ops.library.custom_op(lambda x: x.new_empty(x.shape[1:]), [f32[a, b]], {}, []) -> f32[b]"
      - "torch.ops.library.custom_op(lambda x: x.new_empty(x.nonzero().shape[0] + 1), [f32[a]], {}, [])
          -> unbacked-leak"
