define:
  by_scales:
    doc: The output size comes from a constant scale for every axis.
    value: has('scales') and not has('sizes') and input('scales').form == 'constant' and len(scales) == x.rank
  samples_by_scale:
    doc: ONNX finds each sample's place from the scale itself, and not from the ratio of the two sizes.
    cases:
      - {ops: [Upsample], value: opset < 9 and mode != 'nearest'}
    value: by_scales and coordinate_transformation_mode in ['half_pixel', 'pytorch_half_pixel', 'asymmetric']
  fractional_axes:
    doc: The size, scale and output size of each spatial axis whose scaled size is or may be a fraction.
    value: >-
      [[size, factor, out] for size, factor, out in zip(x.shape[2:], scales[2:], y.shape[2:])
      if (size > 1 and abs(size * factor - out) > 0.0001 if known(size) else factor != round(factor))]
  sampled_axes:
    doc: Those on which the scale matters. A single output is the first pixel, except with half_pixel coordinates.
    value: >-
      [[size, factor, out] for size, factor, out in fractional_axes
      if not known(size) or out > 1 or coordinate_transformation_mode == 'half_pixel']
  pixel_shift:
    doc: Where a pixel's centre lies, in pixels from its edge.
    value: 0 if coordinate_transformation_mode in ['asymmetric', none] else 0.5
  nearest_offset:
    doc: The nearest_mode is a floor after adding this much.
    cases:
      - {when: nearest_mode == 'floor', value: 0.00001}
      - {when: nearest_mode == 'ceil', value: 0.99999}
      - {when: nearest_mode == 'round_prefer_ceil', value: 0.50001}
    value: 0.49999
  picks_other_pixels:
    doc: For some output, the pixel that the scale picks is not the one that the ratio of the sizes picks.
    value: >-
      any(any(min(max(floor((i + pixel_shift) / factor - pixel_shift + nearest_offset), 0), size - 1)
      != min(max(floor((i + pixel_shift) * size / out - pixel_shift + nearest_offset), 0), size - 1)
      for i in range(out)) for size, factor, out in sampled_axes)
  samples_moved:
    doc: Sampling by the ratio of the sizes gives other values than sampling by the scale, or may do so.
    cases:
      - {when: not sampled_axes, value: false}
      - {when: mode != 'nearest' or not known(sampled_axes), value: true}
    value: picks_other_pixels
  torch_nearest:
    doc: A nearest Resize with the coordinates and rounding that PyTorch exports.
    value: mode == 'nearest' and coordinate_transformation_mode == 'asymmetric' and nearest_mode == 'floor'
  floors_whole_scales:
    doc: TVM's kernel rounds down whatever it is told, on an axis that grows by a whole factor.
    cases:
      - {versions: "<0.24", value: true}
  keeps_leading_axes:
    doc: The first two sizes stay. A symbolic one that becomes a number is left to relax/resize-symbolic-leading-axes.
    value: >-
      all(surely(before == after) or (known(after) and not known(before))
      for before, after in zip(x.shape[:2], y.shape[:2]))
  only_enlarges:
    doc: No axis shrinks.
    value: min(scales) >= 1 if by_scales else all(after >= before for before, after in zip(x.shape, y.shape))
  right_as_written:
    doc: Applying the sizes or scales to the axes in their order gives the output's shape.
    cases:
      - {when: has('sizes'), value: "sizes[2:] == y.shape[2:]"}
    value: all(scales[i] == scales[axes[i]] for i in range(len(axes)) if len(axes) == x.rank)

rules:
  - id: relax/resize-old-opset
    ops: [Resize, Upsample]
    require: opset > 10 if op == 'Resize' else opset < 9
    otherwise: rejected
    message: "{op} of opset {opset} does not import"
    why: The converters expect the inputs of Resize-11 and the scales attribute of Upsample-7.
    rewrite: modern-resize
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L3446
    evidence: run
    examples:
      pass: [{opset: 13, graph: '(float[1,1,2,2] x) => (y) <float[4] s = {1, 1, 2, 2}> { y = Resize(x, , s) }'}]
      fail:
        - {opset: 10, graph: '(float[1,1,2,2] x) => (y) <float[4] s = {1, 1, 2, 2}> { y = Resize(x, s) }'}
        - {opset: 9, graph: '(float[1,1,2,2] x) => (y) <float[4] s = {1, 1, 2, 2}> { y = Upsample(x, s) }'}

  - id: relax/resize-scales-and-sizes
    ops: [Resize]
    require: not (has('scales') and has('sizes'))
    otherwise: rejected
    message: both scales and sizes are named, although one is empty
    why: The converter asserts that one of the two inputs is left out. Opset 11 requires an empty scales beside sizes.
    rewrite: modern-resize
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L3446
    evidence: run
    examples:
      pass: ['(float[1,1,2,2] x) => (y) <int64[4] s = {1, 1, 4, 4}> { y = Resize(x, , , s) }']
      fail:
        - opset: 11
          graph: '(float[1,1,2,2] x) => (y) <float[0] e = {}, int64[4] s = {1, 1, 4, 4}> { y = Resize(x, e, e, s) }'

  - id: relax/resize-rank
    ops: [Resize]
    require: x.rank in [3, 4, 5]
    otherwise: rejected
    why: The converter has 1-D, 2-D and 3-D forms, each after a batch and a channel axis.
    rewrite: [modern-resize, resize-channels-first, resize-by-matrices]
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L3446
    evidence: run
    examples:
      pass: ['(float[1,1,2] x) => (y) <float[3] s = {1, 1, 2}> { y = Resize(x, , s) }']
      fail: ['(float[2,2] x) => (y) <float[2] s = {2, 2}> { y = Resize(x, , s) }']

  - id: relax/resize-some-axes
    ops: [Resize]
    when: has('axes')
    require: len(axes) == x.rank
    otherwise: rejected
    message: needs a scale or size for each of the {x.rank} axes, got axes {axes}
    why: The converter never reads `axes`, and indexes the scales or sizes by the input's rank.
    rewrite: modern-resize
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L3446
    evidence: run
    examples:
      pass: ['(float[1,1,2] x) => (y) <float[3] s = {1, 1, 2}> { y = Resize<axes=[0,1,2]>(x, , s) }']
      fail: ['(float[1,1,2] x) => (y) <float[1] s = {2}> { y = Resize<axes=[2]>(x, , s) }']

  - id: relax/resize-symbolic-sizes
    ops: [Resize]
    when: input('sizes').form == 'shape'
    require: input('sizes').numeric
    otherwise: rejected
    message: needs static sizes, batch included, got {input('sizes').entries}
    why: The converter reads every entry of a shape value as a number.
    advice: Pin the input shapes, or export with a scale factor.
    rewrite: resize-by-scales
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L3446
    evidence: run
    examples:
      pass: ['(float[1,1,2] x, float[1,1,4] z) => (y) { s = Shape(z) y = Resize(x, , , s) }']
      fail: ['(float[N,1,2] x, float[N,1,4] z) => (y) { s = Shape(z) y = Resize(x, , , s) }']

  - id: relax/resize-nearest-symbolic
    ops: [Resize]
    when: x.rank == 4 and torch_nearest and has('sizes')
    require: all(surely(is_number(d)) for d in x.dims[2:])
    otherwise: rejected
    message: a 2-D nearest resize to fixed sizes needs a static height and width, got {x.dims[2:]}
    why: With asymmetric coordinates and floor, as PyTorch exports, TVM reads the ratio of the two sizes as a number.
    advice: Pin the input shapes, or export with a scale factor.
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/topi/image/resize.py
    evidence: run
    examples:
      pass:
        - '(float[N,1,4,4] x) => (y) <int64[4] s = {1, 1, 8, 8}>
           { y = Resize<coordinate_transformation_mode="asymmetric", nearest_mode="floor">(x, , , s) }'
      fail:
        - '(float[1,1,4,W] x) => (y) <int64[4] s = {1, 1, 8, 8}>
           { y = Resize<coordinate_transformation_mode="asymmetric", nearest_mode="floor">(x, , , s) }'

  - id: relax/resize-symbolic-unit-scale
    ops: [Resize]
    when: by_scales and mode != 'nearest' and coordinate_transformation_mode in ['asymmetric', 'align_corners']
    require: all(scale != 1 or surely(is_number(size)) for scale, size in zip(scales[2:], x.dims[2:]))
    otherwise: rejected
    message: a symbolic axis of {x.dims[2:]} has a scale of 1 in {scales[2:]}, which fails to compile
    why: With these coordinates, TVM's simplifier makes an integer constant of a float type there, and raises.
    advice: Pin the input shapes.
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/topi/image/resize.py
    evidence: run
    examples:
      pass:
        - '(float[1,1,4,W] x) => (y) <float[4] s = {1, 1, 1, 2}>
           { y = Resize<mode="linear", coordinate_transformation_mode="align_corners">(x, , s) }'
      fail:
        - '(float[1,1,H,W] x) => (y) <float[4] s = {1, 1, 1, 2}>
           { y = Resize<mode="linear", coordinate_transformation_mode="align_corners">(x, , s) }'

  - id: relax/resize-coordinates
    ops: [Resize]
    require: coordinate_transformation_mode != 'half_pixel_symmetric'
    otherwise: rejected
    message: the coordinates half_pixel_symmetric are not implemented
    why: TVM's resize predates this mode of opset 19.
    rewrite: [modern-resize, resize-by-matrices]
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/topi/image/resize.py
    evidence: run
    examples:
      pass: ['(float[1,1,2] x) => (y) <float[3] s = {1, 1, 2}> { y = Resize(x, , s) }']
      fail:
        - '(float[1,1,2] x) => (y) <float[3] s = {1, 1, 2}>
           { y = Resize<coordinate_transformation_mode="half_pixel_symmetric">(x, , s) }'

  - id: relax/resize-corners-to-one
    ops: [Resize]
    when: coordinate_transformation_mode in ['align_corners', 'tf_crop_and_resize']
    require: not surely(1 in y.shape[2:])
    otherwise: rejected
    message: "{coordinate_transformation_mode} cannot resize to {y.shape[2:]}"
    why: The coordinate formula divides by the output size minus 1.
    rewrite: resize-by-matrices
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/topi/image/resize.py
    evidence: run
    examples:
      pass:
        - '(float[1,1,4,4] x) => (y) <int64[4] s = {1, 1, 2, 3}>
           { y = Resize<mode="linear", coordinate_transformation_mode="align_corners">(x, , , s) }'
      fail:
        - '(float[1,1,4,4] x) => (y) <int64[4] s = {1, 1, 1, 3}>
           { y = Resize<mode="linear", coordinate_transformation_mode="align_corners">(x, , , s) }'

  - id: relax/resize-corners-may-reach-one
    ops: [Resize]
    when: by_scales and mode != 'nearest' and coordinate_transformation_mode == 'align_corners'
    require: all(scale >= 1 or known(size) for scale, size in zip(scales[2:], y.shape[2:]))
    otherwise: risk
    message: the values are wrong for an input so small that an axis of {y.shape[2:]} comes to 1
    why: The coordinate formula divides by the output size minus 1.
    advice: Pin the input shapes, unless every input that you feed is large enough.
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/topi/image/resize.py
    evidence: run
    examples:
      pass:
        - '(float[1,1,4,W] x) => (y) <float[4] s = {1, 1, 1, 2}>
           { y = Resize<mode="linear", coordinate_transformation_mode="align_corners">(x, , s) }'
      fail:
        - '(float[1,1,4,W] x) => (y) <float[4] s = {1, 1, 1, 0.5}>
           { y = Resize<mode="linear", coordinate_transformation_mode="align_corners">(x, , s) }'

  - id: relax/resize-fractional-scale
    ops: [Resize, Upsample]
    when: samples_by_scale
    require: not samples_moved
    otherwise: miscompiled
    some_inputs: true
    message: >-
      the input is sampled at the wrong places {'because' if known(x.shape[2:]) else 'whenever'} its size {x.shape[2:]}
      times the scales {scales[2:]} is not a whole number
    why: The converter rounds the output size down and drops the scales, so TVM samples with output size / input size.
    advice: Export with `sizes`, or with scales that give whole sizes.
    rewrite: resize-by-matrices
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L3446
    evidence: run
    examples:
      pass:
        - '(float[1,1,4] x) => (y) <float[3] s = {1, 1, 1.5}> { y = Resize<mode="linear">(x, , s) }'
        - '(float[1,1,5] x) => (y) <float[3] s = {1, 1, 1.5}>
           { y = Resize<coordinate_transformation_mode="asymmetric", nearest_mode="floor">(x, , s) }'
      fail:
        - '(float[1,1,5] x) => (y) <float[3] s = {1, 1, 1.5}> { y = Resize<mode="linear">(x, , s) }'
        - '(float[1,1,5] x) => (y) <float[3] s = {1, 1, 1.5}> { y = Resize(x, , s) }'
        - '(float[1,1,N] x) => (y) <float[3] s = {1, 1, 1.5}> { y = Resize<mode="linear">(x, , s) }'

  - id: relax/resize-leading-axes
    ops: [Resize]
    when: not late_arguments and known(sizes or scales)
    require: keeps_leading_axes
    otherwise: miscompiled
    message: axes 0 and 1 keep their sizes {x.shape[:2]} instead of becoming {y.shape[:2]}
    why: The converter assumes channels-first data and drops the first two scales or sizes.
    rewrite: [resize-channels-first, resize-by-matrices]
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L3446
    evidence: run
    examples:
      pass: ['(float[1,2,4,4] x) => (y) <float[4] s = {1, 1, 2, 2}> { y = Resize(x, , s) }']
      fail: ['(float[1,4,4,2] x) => (y) <float[4] s = {1, 2, 2, 1}> { y = Resize(x, , s) }']

  - id: relax/resize-symbolic-leading-axes
    ops: [Resize]
    when: input('sizes').form == 'constant'
    require: known(x.shape[:2])
    otherwise: risk
    message: axes 0 and 1 keep their sizes {x.shape[:2]}, which is wrong unless they are fed as {y.shape[:2]}
    why: The converter assumes channels-first data and drops the first two sizes.
    advice: Pin the input shapes, or export with a scale factor.
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L3446
    evidence: run
    examples:
      pass: ['(float[1,2,H,W] x) => (y) <int64[4] s = {1, 2, 8, 8}> { y = Resize(x, , , s) }']
      fail: ['(float[1,H,W,2] x) => (y) <int64[4] s = {1, 8, 8, 2}> { y = Resize(x, , , s) }']

  - id: relax/resize-antialias
    ops: [Resize]
    when: antialias and mode != 'nearest' and not late_arguments
    require: only_enlarges
    otherwise: miscompiled
    message: antialias is ignored, so shrinking {x.shape} to {y.shape} skips the filter
    why: The converter never reads the attribute.
    rewrite: resize-by-matrices
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L3446
    evidence: run
    examples:
      pass: ['(float[1,1,4,4] x) => (y) <int64[4] s = {1,1,8,8}> { y = Resize<mode="linear", antialias=1>(x, , , s) }']
      fail: ['(float[1,1,8,8] x) => (y) <int64[4] s = {1,1,4,4}> { y = Resize<mode="linear", antialias=1>(x, , , s) }']

  - id: relax/resize-sizes-as-written
    ops: [Resize]
    when: (has('axes') or keep_aspect_ratio_policy not in ['stretch', none]) and not late_arguments
    require: right_as_written
    otherwise: miscompiled
    message: axes and keep_aspect_ratio_policy are ignored, so the output does not get the shape {y.shape}
    why: The converter applies the scales or sizes to the axes in order, exactly as they are written.
    rewrite: modern-resize
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L3446
    evidence: run
    examples:
      pass: ['(float[1,1,2,3] x) => (y) <int64[4] s = {1, 1, 6, 4}> { y = Resize<axes=[0,1,2,3]>(x, , , s) }']
      fail:
        - '(float[1,1,2,3] x) => (y) <int64[4] s = {1, 1, 6, 4}> { y = Resize<axes=[0,1,3,2]>(x, , , s) }'
        - '(float[1,1,4,8] x) => (y) <int64[4] s = {1, 1, 8, 8}>
           { y = Resize<keep_aspect_ratio_policy="not_larger">(x, , , s) }'

  - id: relax/upsample-layout
    ops: [Upsample]
    when: opset < 9
    require: len(scales) == 4 and scales[:2] == [1, 1]
    otherwise: rejected
    message: cannot take the scales {scales}
    why: The converter handles 2-D channels-first data alone.
    rewrite: [modern-resize, resize-channels-first]
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L4982
    evidence: run
    examples:
      opset: 7
      pass: ['(float[1,1,2,2] x) => (y) { y = Upsample<mode="linear", scales=[1.0, 1.0, 2.0, 2.0]>(x) }']
      fail: ['(float[1,1,2] x) => (y) { y = Upsample<scales=[1.0, 1.0, 2.0]>(x) }']

  - id: relax/upsample-nearest
    ops: [Upsample]
    when: opset < 9 and mode == 'nearest'
    require: >-
      all(scale == 1 or size == 1 or (floors_whole_scales and scale == round(scale))
      for scale, size in zip(scales, x.shape))
    otherwise: miscompiled
    message: the wrong source pixels are picked for the scales {scales}
    why: The converter leaves TVM to round each coordinate to the nearest pixel, where Upsample rounds down.
    rewrite: modern-resize
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L4982
    evidence: run
    examples:
      opset: 7
      pass: ['(float[1,1,4,4] x) => (y) { y = Upsample<mode="linear", scales=[1.0, 1.0, 2.0, 2.0]>(x) }']
      fail: ['(float[1,1,4,4] x) => (y) { y = Upsample<scales=[1.0, 1.0, 2.0, 2.0]>(x) }']
