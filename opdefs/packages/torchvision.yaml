# The compiled ops of torchvision. `ops verify packages/torchvision --import torchvision` tries them.
uses:
  nn/windows: [require_at_least, require_gradient, window_count]

helpers: |
  VISION_FLOATS = (torch.float16, *FULL_FLOATS)

  def require_boxes(boxes, columns, what):
      require_rank(boxes, 2, what)
      require(boxes.shape[1] == columns, f"{what} must have {columns} numbers in a row, not {boxes}")

  def kept_boxes(boxes, scores, dtypes):
      """The best box is always kept."""
      require_boxes(boxes, 4, "the boxes")
      require_shape(scores, boxes.shape[:1], f"the scores of {boxes}")
      require_dtype(boxes, dtypes, "the boxes", on_gpu=(torch.float16,))
      if boxes.is_cpu:
          require_same_dtype(boxes, scores)
      count = boxes.shape[0]
      if not known(count <= 1):
          count = new_dynamic_size(min(count, 1), count, "the number of boxes that are kept")
      return new_like(boxes, [count], torch.int64)

  def pooled_regions(input, rois, height, width, dtypes=VISION_FLOATS, channels_per_cell=False):
      """One feature map for each row of `rois`: an image's position in the batch, and a box."""
      require_rank(input, 4)
      require_boxes(rois, 5, "the regions")
      require_same_dtype(input, rois)
      channels = input.shape[1]
      if channels_per_cell:
          require_at_least([height, width], 1, "the output size")
          require(channels % (height * width) == 0,
                  f"the {channels} channels of {input} do not split evenly among {height} x {width} cells")
          channels //= height * width
      result = new_like(input, [rois.shape[0], channels, height, width])
      require_kernel_unless(result.numel() == 0, input, dtypes)
      require(input.numel() > 0 or result.numel() == 0, f"regions cannot be taken from the empty {input}")
      return result

  def gradient_of_regions(grad, rois, shape):
      require_boxes(rois, 5, "the regions")
      require_rank(grad, 4, "the gradient")
      require(grad.shape[0] == rois.shape[0], f"the gradient {grad} must have a row for each of {rois}")
      require_same_dtype(grad, rois)
      require_kernel_unless(grad.numel() == 0, grad, VISION_FLOATS)
      return new_like(grad, shape)

ops:
  - each: [{name: nms, dtypes: FULL_FLOATS, t: f32}, {name: qnms, dtypes: INTEGERS, t: u8}]
    schema: torchvision::$name(Tensor dets, Tensor scores, float iou_threshold) -> Tensor
    meta: |
      return kept_boxes(dets, scores, $dtypes)
    examples:
      - torch.ops.torchvision.$name($t[n, 4], $t[n], 0.5) -> i64[u0]
      - 1 <= torch.ops.torchvision.$name($t[n, 4], $t[n], 0.5).shape[0] <= n -> True
      - torch.ops.torchvision.$name($t[0, 4], $t[0], 0.5) -> i64[0]
      - torch.ops.torchvision.$name($t[n, 5], $t[n], 0.5) -> shape-mismatch
      - torch.ops.torchvision.$name($t[n, 4], $t[n, 1], 0.5) -> shape-mismatch

  - schema: torchvision::box_iou_rotated(Tensor boxes1, Tensor boxes2) -> Tensor
    no_gradient: boxes1, boxes2
    meta: |
      require_boxes(boxes1, 5, "boxes1")
      require_boxes(boxes2, 5, "boxes2")
      require_same_dtype(boxes1, boxes2)
      shape = [boxes1.shape[0], boxes2.shape[0]]
      require_kernel_unless(math.prod(shape) == 0, boxes1, FULL_FLOATS)
      return new_like(boxes1, shape, torch.float32)
    examples:
      - torch.ops.torchvision.box_iou_rotated(f64[n, 5], f64[m, 5]) -> f32[n, m]
      - torch.ops.torchvision.box_iou_rotated(f32[n, 4], f32[m, 4]) -> shape-mismatch

  - schema: torchvision::roi_align(Tensor input, Tensor rois, float spatial_scale, SymInt pooled_height,
      SymInt pooled_width, int sampling_ratio, bool aligned) -> Tensor
    saves: rois
    no_gradient: rois
    once_differentiable: true
    meta: |
      return pooled_regions(input, rois, pooled_height, pooled_width)
    examples:
      - torch.ops.torchvision.roi_align(f32[b, c, h, w], f32[n, 5], 0.25, 7, 5, 2, True) -> f32[n, c, 7, 5]
      - torch.ops.torchvision.roi_align(f32[b, c, h, w], f32[n, 4], 0.25, 7, 7, 2, True) -> shape-mismatch
      - torch.ops.torchvision.roi_align(f16[b, c, h, w], f32[n, 5], 0.25, 7, 7, 2, True) -> dtype-mismatch

  - schema: torchvision::qroi_align(Tensor input, Tensor rois, float input_scale, int input_zero_point,
      float rois_scale, int rois_zero_point, float spatial_scale, SymInt pooled_height, SymInt pooled_width,
      int sampling_ratio, bool aligned) -> Tensor
    meta: |
      result = pooled_regions(input, rois, pooled_height, pooled_width, INTEGERS)
      require(input.shape[0] == 1, f"a quantised input must be one image, not {input}")
      return result
    examples:
      - torch.ops.torchvision.qroi_align(u8[1, c, h, w], u8[n, 5], 1.0, 0, 1.0, 0, 1.0, 7, 5, 2, True)
          -> u8[n, c, 7, 5]

  - schema: torchvision::roi_pool(Tensor input, Tensor rois, float spatial_scale, SymInt pooled_height,
      SymInt pooled_width) -> (Tensor, Tensor)
    saves: rois, result[1]
    no_gradient: rois
    once_differentiable: true
    meta: |
      result = pooled_regions(input, rois, pooled_height, pooled_width)
      return result, new_like(result, dtype=torch.int32)
    examples:
      - torch.ops.torchvision.roi_pool(f32[b, c, h, w], f32[n, 5], 0.25, 7, 5)
          -> (f32[n, c, 7, 5], i32[n, c, 7, 5]);
          stricter in shape-mismatch because the kernel fills in zeros for an image with no pixels

  - each:
      - {name: ps_roi_align, more: ", int sampling_ratio", given: ", 2", map: "b, c, h, w"}
      - {name: ps_roi_pool, more: "", given: "", map: "b, c, 9, 8"}
    schema: torchvision::$name(Tensor input, Tensor rois, float spatial_scale, SymInt pooled_height,
      SymInt pooled_width$more) -> (Tensor, Tensor)
    saves: rois, result[1]
    no_gradient: rois
    once_differentiable: true
    meta: |
      result = pooled_regions(input, rois, pooled_height, pooled_width, channels_per_cell=True)
      return result, new_like(result, dtype=torch.int32)
    examples:
      - torch.ops.torchvision.$name(f32[$map], f32[n, 5], 0.25, 3, 2$given)
          -> (f32[n, c // 6, 3, 2], i32[n, c // 6, 3, 2]) if c % 6 == 0
      - torch.ops.torchvision.$name(f32[b, 8, h, w], f32[n, 5], 0.25, 3, 3$given) -> shape-mismatch

  - schema:
      - torchvision::_roi_align_backward(Tensor grad, Tensor rois, float spatial_scale, SymInt pooled_height,
        SymInt pooled_width, SymInt batch_size, SymInt channels, SymInt height, SymInt width,
        int sampling_ratio, bool aligned) -> Tensor
      - torchvision::_roi_pool_backward(Tensor grad, Tensor rois, Tensor argmax, float spatial_scale,
        SymInt pooled_height, SymInt pooled_width, SymInt batch_size, SymInt channels, SymInt height,
        SymInt width) -> Tensor
      - torchvision::_ps_roi_align_backward(Tensor grad, Tensor rois, Tensor channel_mapping,
        float spatial_scale, SymInt pooled_height, SymInt pooled_width, int sampling_ratio, SymInt batch_size,
        SymInt channels, SymInt height, SymInt width) -> Tensor
      - torchvision::_ps_roi_pool_backward(Tensor grad, Tensor rois, Tensor channel_mapping,
        float spatial_scale, SymInt pooled_height, SymInt pooled_width, SymInt batch_size, SymInt channels,
        SymInt height, SymInt width) -> Tensor
    no_derivative: true
    meta: |
      for positions in (argmax, channel_mapping):
          if positions is not None:
              require_kernel_unless(grad.numel() == 0, positions, (torch.int32,))
      return gradient_of_regions(grad, rois, [batch_size, channels, height, width])
    examples:
      - torch.ops.torchvision._roi_align_backward(f32[n, c, 3, 3], f32[n, 5], 1.0, 3, 3, 2, c, 9, 8, 2, True)
          -> f32[2, c, 9, 8]
      - torch.ops.torchvision._roi_pool_backward(f32[n, c, 3, 3], f32[n, 5], i32[n, c, 3, 3], 1.0, 3, 3,
          2, c, 9, 8) -> f32[2, c, 9, 8]
      - torch.ops.torchvision._ps_roi_align_backward(f32[n, 1, 2, 2], f32[n, 5], i32[n, 1, 2, 2], 1.0, 2, 2,
          2, 2, 4, 9, 8) -> f32[2, 4, 9, 8]
      - torch.ops.torchvision._ps_roi_pool_backward(f32[n, 1, 2, 2], f32[n, 5], i32[n, 1, 2, 2], 1.0, 2, 2,
          2, 4, 9, 8) -> f32[2, 4, 9, 8]

  - schema: torchvision::deform_conv2d(Tensor input, Tensor weight, Tensor offset, Tensor mask, Tensor bias,
      SymInt stride_h, SymInt stride_w, SymInt pad_h, SymInt pad_w, SymInt dilation_h, SymInt dilation_w,
      SymInt groups, SymInt offset_groups, bool use_mask) -> Tensor
    saves: input, weight, offset, mask, bias
    once_differentiable: true
    flops: convolution_flops(input, weight, result, False)
    backward_flops: input, weight
    meta: |
      require_rank(input, 4)
      require_rank(weight, 4, "the weight")
      require_dtype(input, VISION_FLOATS)
      require_dtype(bias, NUMBERS, "the bias")
      require_same_dtype(input, weight, offset, mask)
      require_at_least([stride_h, stride_w, dilation_h, dilation_w], 1, "the stride and the dilation")
      require_at_least([groups, offset_groups, *weight.shape[2:]], 1, "the groups and the kernel size")
      require_at_least([pad_h, pad_w], 0, "the padding")
      (batch, channels, height, width), (filters, per_group, kernel_h, kernel_w) = input.shape, weight.shape
      require(channels == per_group * groups,
              f"the weight {weight} takes {per_group * groups} channels, but {input} has {channels}")
      require(filters % groups == 0, f"the {filters} filters of {weight} do not split into {groups} groups")
      require(channels % offset_groups == 0,
              f"the {channels} channels of {input} do not split into {offset_groups} groups of offsets")
      height = window_count(height, kernel_h, stride_h, pad_h, dilation_h)
      width = window_count(width, kernel_w, stride_w, pad_w, dilation_w)
      points = offset_groups * kernel_h * kernel_w
      require_shape(offset, [batch, 2 * points, height, width], "the offset")
      require_shape(mask, [batch, *([points, height, width] if use_mask else mask.shape[1:])], "the mask")
      return new_like(input, [batch, filters, height, width]) + bias.view(1, filters, 1, 1)
    examples:
      - torch.ops.torchvision.deform_conv2d(f32[b, 4, h, w], f32[6, 2, 3, 3], f32[b, 18, h, w],
          f32[b, 9, h, w], f32[6], 1, 1, 1, 1, 1, 1, 2, 1, True) -> f32[b, 6, h, w]
      - torch.ops.torchvision.deform_conv2d(f32[b, 4, 9, 9], f32[6, 4, 3, 3], f32[b, 36, 4, 5], f32[b, 1],
          f32[6], 2, 1, 0, 0, 1, 2, 1, 2, False) -> f32[b, 6, 4, 5]
      - torch.ops.torchvision.deform_conv2d(f32[b, 4, 9, 9], f32[6, 4, 3, 3], f32[b, 18, 9, 9], f32[b, 1],
          f32[6], 1, 1, 0, 0, 1, 1, 1, 1, False) -> shape-mismatch

  - schema: torchvision::_deform_conv2d_backward(Tensor grad, Tensor input, Tensor weight, Tensor offset,
      Tensor mask, Tensor bias, SymInt stride_h, SymInt stride_w, SymInt pad_h, SymInt pad_w,
      SymInt dilation_h, SymInt dilation_w, SymInt groups, SymInt offset_groups, bool use_mask)
      -> (Tensor, Tensor, Tensor, Tensor, Tensor)
    no_derivative: true
    meta: |
      tensors = input, weight, offset, mask, bias
      numbers = stride_h, stride_w, pad_h, pad_w, dilation_h, dilation_w, groups, offset_groups
      require_gradient(grad, torch.ops.torchvision.deform_conv2d(*tensors, *numbers, use_mask).type_as(input))
      return [new_like(tensor) for tensor in tensors]
    examples:
      - torch.ops.torchvision._deform_conv2d_backward(f32[b, 6, 5, 5], f32[b, 4, 5, 5], f32[6, 4, 3, 3],
          f32[b, 18, 5, 5], f32[b, 9, 5, 5], f32[6], 1, 1, 1, 1, 1, 1, 1, 1, True)[2] -> f32[b, 18, 5, 5]

  - schema: torchvision::_cuda_version() -> int
    meta: |
      return -1  # as a build without CUDA says
    examples:
      - isinstance(torch.ops.torchvision._cuda_version(), int) -> True
