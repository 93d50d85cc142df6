# What the importer refuses, or gets wrong without a word.
format: 1

sets:
  first_axis_reductions: [ReduceMax, ReduceMin, ReduceSum, ReduceMean, ReduceProd, ReduceLogSumExp]

define:
  clip_is_dropped: input('min').frozen and not has('max') or input('max').frozen and not has('min') or
    input('min').frozen and not input('max').frozen
  loses_axes: >-
    input('axes').frozen and len(axes) > 1 and not (keepdims and all(x.shape[a] == 1 for a in axes[1:]))

flows:
  # Larger than it should be, because a reduction upstream kept some of its axes.
  oversized:
    cases:
      - {ops: [$first_axis_reductions], versions: ">=0.8", value: surely(loses_axes)}
      - ops: [Add, Sub, Mul, Div]
        value: any(t.oversized for t in operands) and not any(surely(t.shape == y.shape) and not t.oversized for t in operands)
      - {ops: [Flatten, Identity, Dropout, Relu, Clip, Sigmoid, HardSigmoid, HardSwish, Cast, Conv], value: x.oversized}

rules:
  - id: relay/maxpool-indices
    ops: [MaxPool]
    require: len(outputs) == 1
    otherwise: rejected
    message: the Indices output is declared
    why: The converter gives one result, and the importer raises on the missing second, used or not.
    rewrite: drop-unused-indices
    source: &importer https://github.com/apache/tvm/blob/v0.19.0/python/tvm/relay/frontend/onnx.py
    examples:
      pass: ['(float[1,2,4,4] x) => (y) { y = MaxPool<kernel_shape=[2,2]>(x) }']
      fail: ['(float[1,2,4,4] x) => (y) { y, i = MaxPool<kernel_shape=[2,2]>(x) }']

  - id: relay/maxpool-storage-order
    ops: [MaxPool]
    versions: ">=0.8"
    require: not storage_order
    otherwise: miscompiled
    message: with storage_order=1 the pool slides over the wrong axes
    why: The importer reads storage_order as the data layout and treats the input as channels-last, so the shape is wrong.
    advice: Remove the attribute; it concerns only the Indices output.
    source: *importer
    examples:
      pass: ['(float[1,2,4,4] x) => (y) { y = MaxPool<kernel_shape=[2,2], storage_order=0>(x) }']
      fail: ['(float[1,2,4,4] x) => (y) { y = MaxPool<kernel_shape=[2,2], storage_order=1>(x) }']

  - id: relay/pool-dilation-ignored
    ops: [MaxPool, AveragePool]
    versions: "<0.8"
    require: max(dilations) == 1
    otherwise: miscompiled
    message: dilations {dilations} are dropped, so the windows and the output shape are wrong
    why: Relay's pools have no dilation before 0.8, and the importer ignores the attribute.
    rewrite: undilate-pool
    source: https://github.com/apache/tvm/blob/v0.7.0/python/tvm/relay/frontend/onnx.py
    evidence: source
    examples:
      pass: ['(float[1,2,6,6] x) => (y) { y = MaxPool<kernel_shape=[2,2]>(x) }']
      fail: ['(float[1,2,6,6] x) => (y) { y = MaxPool<kernel_shape=[2,2], dilations=[2,2]>(x) }']

  - id: relay/lppool-dilations
    ops: [LpPool]
    require: not has('dilations')
    otherwise: rejected
    message: the dilations attribute is present
    why: The converter passes the attribute to an op that does not know it, whatever its value.
    source: *importer
    examples:
      pass: ['(float[1,2,6,6] x) => (y) { y = LpPool<kernel_shape=[2,2]>(x) }']
      fail: ['(float[1,2,6,6] x) => (y) { y = LpPool<kernel_shape=[2,2], dilations=[2,2]>(x) }']

  - id: relay/clip-one-bound
    ops: [Clip]
    versions: ">=0.8"
    when: input('min').frozen or input('max').frozen
    require: input('min').frozen and input('max').frozen
    otherwise: miscompiled
    message: only one bound is a constant, and it is dropped, so values pass unclipped
    why: The converter takes a constant bound off the inputs, but uses it only if the other is a constant too.
    rewrite: bound-clip
    source: *importer
    examples:
      pass: ['(float[4] x, float Low, float High) => (y) { y = Clip(x, Low, High) }']
      fail:
        - '(float[4] x, float Low) => (y) { y = Clip(x, Low) }'
        - '(float[4] x, float High) => (y) { y = Clip(x, , High) }'

  - id: relay/reduce-several-axes
    ops: [$first_axis_reductions]
    versions: ">=0.8"
    require: not loses_axes
    otherwise: miscompiled
    message: of the axes {axes} only {axes[0]} is reduced, so the shape and the values are wrong
    why: Where axes is an input, the converter reads only its first element.
    rewrite: [mean-to-global-pool, single-axis-reduce]
    source: *importer
    examples:
      pass:
        - '(float[1,2,4,4] x) => (y) <int64[1] a = {2}> { y = ReduceMean(x, a) }'
        - {opset: 17, graph: '(float[1,2,4,4] x) => (y) { y = ReduceMean<axes=[2,3]>(x) }'}
      fail: ['(float[1,2,4,4] x) => (y) <int64[2] a = {2,3}> { y = ReduceMean(x, a) }']

  - id: relay/after-wrong-reduce
    ops: [Reshape, Gemm]
    when: x.oversized
    require: op == 'Reshape' and -1 in shape
    otherwise: rejected
    message: its input is too large, because a reduction before it kept some of its axes
    why: The wrong shape that relay/reduce-several-axes leaves no longer fits here, so the import raises.
    advice: Mend that reduction, and this goes with it.
    source: *importer
    examples:
      pass: ['(float[1,2,4,1] x) => (y) <int64[1] a = {2}, int64[2] s = {1,2}> { m = ReduceMean(x, a) y = Reshape(m, s) }']
      fail: ['(float[1,2,4,4] x) => (y) <int64[2] a = {2,3}, int64[2] s = {1,2}> { m = ReduceMean(x, a) y = Reshape(m, s) }']

  - id: relay/reduce-run-time-axes
    ops: [$first_axis_reductions]
    when: input('axes').size > 0
    require: input('axes').frozen
    otherwise: rejected
    message: the axes are known only at run time
    why: Relay's reductions take their axes as an attribute.
    source: *importer
    evidence: source
    examples:
      pass: ['(float[2,4] x) => (y) <int64[1] a = {1}> { y = ReduceSum(x, a) }']
      fail: ['(float[2,4] x, int64[1] a) => (y) { y = ReduceSum(x, a) }']

  - id: relay/reduce-axes-input
    ops: [ReduceL1, ReduceL2, ReduceSumSquare, ReduceLogSum]
    require: not input('axes')
    otherwise: unknown
    message: the axes are an input
    why: The converters of these ops read axes only as an attribute, so the import either raises or reduces every axis.
    advice: Export with opset 17 or older, where axes is an attribute.
    source: *importer
    evidence: source
    examples:
      pass: [{opset: 17, graph: '(float[2,4] x) => (y) { y = ReduceL2<axes=[1]>(x) }'}]
      fail: ['(float[2,4] x) => (y) <int64[1] a = {1}> { y = ReduceL2(x, a) }']

  - id: relay/float32-constants
    ops: [HardSigmoid, HardSwish, Elu, Selu, Softsign, ThresholdedRelu, MeanVarianceNormalization]
    require: x.dtype == 'float32'
    otherwise: rejected
    why: The converter mixes in float32 constants, which fails type checking. Seen for HardSigmoid; read for the others.
    rewrite: compute-in-float32
    source: *importer
    examples:
      pass: ['(float[4] x) => (y) { y = HardSigmoid(x) }']
      fail: ['(float16[4] x) => (y) { y = HardSigmoid(x) }']

  - id: relay/pad-mode
    ops: [Pad]
    require: mode in ['constant', 'edge', 'reflect']
    otherwise: rejected
    why: The converter knows no other mode.
    source: *importer
    evidence: source
    examples:
      pass: ['(float[4] x) => (y) <int64[2] p = {1,1}> { y = Pad<mode="edge">(x, p) }']
      fail: ['(float[4] x) => (y) <int64[2] p = {1,1}> { y = Pad<mode="wrap">(x, p) }']

  - id: relay/pad-axes
    ops: [Pad]
    require: not has('axes')
    otherwise: unknown
    message: the axes input is given
    why: The converter never reads axes, and beside it ignores the constant value, so it either raises or pads wrongly.
    rewrite: full-length-pads
    source: *importer
    evidence: source
    examples:
      pass: ['(float[4] x) => (y) <int64[2] p = {1,1}> { y = Pad(x, p) }']
      fail: ['(float[2,4] x) => (y) <int64[2] p = {1,1}, int64[1] a = {1}> { y = Pad(x, p, , a) }']
