define:
  # The output of a ConvTranspose as its pads, auto_pad and output_padding give it.
  transposed_size: >-
    [input_size[i] * strides[i] if same_padding else (input_size[i] - 1) * strides[i] + kernel_extent[i]
    + (output_padding[i] or 0) - (attr('pads')[i] or 0) - (attr('pads')[i + spatial_rank] or 0)
    for i in range(spatial_rank)]

rules:
  - id: relax/conv-same-symbolic
    ops: [Conv]
    versions: ">=0.19"
    when: same_padding and not x.lost and known(x.rank)
    require: all(stride == 1 or surely(is_number(size)) for size, stride in zip(x.dims[2:], strides))
    otherwise: rejected
    message: "{auto_pad} with strides {strides} needs static spatial sizes, got {x.dims[2:]}"
    why: The padding depends on the size modulo the stride, which the converter works out with numpy.
    advice: Pin the input shapes, or export with explicit pads.
    rewrite: explicit-pads
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/common.py
    evidence: run
    examples:
      pass: ['(float[1,1,N] x, float[1,1,3] W) => (y) { y = Conv<auto_pad="SAME_UPPER">(x, W) }']
      fail: ['(float[1,1,N] x, float[1,1,3] W) => (y) { y = Conv<auto_pad="SAME_UPPER", strides=[2]>(x, W) }']

  - id: relax/convtranspose-output-shape
    ops: [ConvTranspose]
    when: has('output_shape')
    require: output_size == transposed_size
    otherwise: miscompiled
    message: output_shape is ignored, so the output is {transposed_size} instead of {output_size}
    why: The converter never reads output_shape.
    rewrite: explicit-output-shape
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L1974
    evidence: run
    examples:
      pass: ['(float[1,1,4] x, float[1,1,3] W) => (y) { y = ConvTranspose<strides=[2], output_shape=[9]>(x, W) }']
      fail: ['(float[1,1,4] x, float[1,1,3] W) => (y) { y = ConvTranspose<strides=[2], output_shape=[8]>(x, W) }']

  - id: relax/convtranspose-dilation
    ops: [ConvTranspose]
    versions: "<0.26"
    require: max(dilations) == 1
    otherwise: rejected
    message: needs dilations of 1, got {dilations}
    why: A dilated transposed convolution is left unlowered, and compilation fails.
    rewrite: spread-kernel
    source: https://github.com/apache/tvm/blob/v0.25.0/python/tvm/relax/transform/legalize_ops/nn.py
    evidence: run
    examples:
      pass: ['(float[1,1,4,4] x, float[1,1,2,2] W) => (y) { y = ConvTranspose<strides=[2,2]>(x, W) }']
      fail: ['(float[1,1,4,4] x, float[1,1,2,2] W) => (y) { y = ConvTranspose<dilations=[2,2]>(x, W) }']

  - id: relax/prelu-slope
    ops: [PRelu]
    versions: ">=0.23,<0.27"
    require: w.rank > 0 and (w.rank == 1 or not slope_axes or (w.rank == x.rank and len(slope_axes) == 1))
    otherwise: rejected
    message: needs a 1-D slope, or one of rank {x.rank} that varies along one axis, got shape {w.shape}
    why: The converter maps the slope to a single axis and handles no other broadcast.
    rewrite: full-rank-slope
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L1748
    evidence: run
    examples:
      pass: ['(float[1,3,4,4] x, float[1,3,1,1] S) => (y) { y = PRelu(x, S) }']
      fail:
        - '(float[1,3,4,4] x, float[3,1,1] S) => (y) { y = PRelu(x, S) }'
        - '(float[1,3,4,4] x, float[1,3,4,1] S) => (y) { y = PRelu(x, S) }'
        - '(float[1,3,4,4] x, float S) => (y) { y = PRelu(x, S) }'
