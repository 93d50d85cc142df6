format: 1

sets:
  first_axis_reductions: [ReduceMax, ReduceMin, ReduceSum, ReduceMean, ReduceProd, ReduceLogSumExp]
  attribute_reductions: [ReduceL1, ReduceL2, ReduceSumSquare, ReduceLogSum]

define:
  loses_axes:
    doc: The axes are a constant input, and those after the first matter.
    value: input('axes').frozen and len(axes) > 1 and not (keepdims and all(x.shape[a] == 1 for a in axes[1:]))
  summed_terms:
    doc: How many terms are added up for one value of the result.
    cases:
      - {ops: [MatMul], value: "x.shape[-1]"}
      - {ops: [Gemm], value: "x.shape[0 if transA else 1]"}
      - {ops: [Conv], value: "prod(w.shape[1:])"}
      - {ops: [AveragePool, GlobalAveragePool], value: prod(kernel_shape)}
    value: x.size // max(y.size, 1)
  terms_may_cancel:
    doc: The op usually adds up terms of both signs, and the graph does not show that these have one.
    cases: [{ops: [ReduceMean, Conv, AveragePool], value: "not all(t.nonnegative for t in operands[:2])"}]

flows:
  oversized:
    doc: The tensor is larger in Relay than it should be, because a reduction upstream kept some of its axes.
    cases:
      - {ops: [$first_axis_reductions], versions: ">=0.8", value: surely(loses_axes)}
      - ops: [Add, Sub, Mul, Div]
        value: any(t.oversized for t in operands) and not any(surely(t.shape == y.shape) and not t.oversized for t in operands)
      - {ops: [Flatten, Identity, Dropout, Relu, Clip, Sigmoid, HardSigmoid, HardSwish, Cast, Conv], value: x.oversized}

rules:
  - id: relay/reduce-several-axes
    ops: [$first_axis_reductions]
    versions: ">=0.8"
    require: not loses_axes
    otherwise: miscompiled
    message: of the axes {axes} only {axes[0]} is reduced, so the shape and the values are wrong
    why: Where axes is an input, the converter reads only its first element.
    rewrite: [mean-to-global-pool, single-axis-reduce]
    source: &importer https://github.com/apache/tvm/blob/v0.19.0/python/tvm/relay/frontend/onnx.py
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
    advice: Fix that reduction, and this goes with it.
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
    ops: [$attribute_reductions]
    require: len(inputs) == 1
    otherwise: rejected
    message: the axes are an input
    why: The converters of these ops read axes only as an attribute, and pass every input on to a sum.
    advice: Export with opset 17 or older, where axes is an attribute.
    rewrite: expand-definition
    source: *importer
    examples:
      pass: [{opset: 17, graph: '(float[2,4] x) => (y) { y = ReduceL2<axes=[1]>(x) }'}]
      fail: ['(float[2,4] x) => (y) <int64[1] a = {1}> { y = ReduceL2(x, a) }']

  - id: relay/reduce-empty-axes
    ops: [$first_axis_reductions]
    when: input('axes').size == 0 and input('axes').frozen
    require: noop_with_empty_axes
    otherwise: rejected
    message: the axes input is empty
    why: The converter reads the first of the axes without looking whether there is one.
    advice: Leave the input out.
    source: *importer
    examples:
      pass: ['(float[2,4] x) => (y) { y = ReduceSum(x) }']
      fail: ['(float[2,4] x) => (y) <int64[0] a = {}> { y = ReduceSum(x, a) }']

  - id: relay/reduce-noop
    ops: [$attribute_reductions]
    when: not has('axes')
    require: not noop_with_empty_axes or surely(x.size == 1 and keepdims)
    otherwise: miscompiled
    message: noop_with_empty_axes is ignored, so every axis is reduced
    why: The converters of these ops are older than the attribute.
    rewrite: expand-noop-reduce
    source: *importer
    examples:
      pass: ['(float[2,4] x) => (y) { y = ReduceL1(x) }']
      fail: ['(float[2,4] x) => (y) { y = ReduceL1<noop_with_empty_axes=1>(x) }']

  - id: relay/reduce-scalar
    ops: [$reductions]
    when: x.rank == 0
    require: not keepdims and not noop_with_empty_axes
    otherwise: miscompiled
    message: the result has the shape [1] instead of none
    why: The converter gives a scalar an axis before it reduces it.
    source: *importer
    examples:
      pass: ['(float x) => (y) { y = ReduceSum<keepdims=0>(x) }']
      fail: ['(float x) => (y) { y = ReduceSum(x) }']

  - id: relay/reduce-integers
    ops: [ReduceL2, ReduceLogSum, ReduceLogSumExp]
    require: "'float' in x.dtype"
    otherwise: rejected
    message: needs floats, got {x.dtype}
    why: The converter takes a root or a logarithm in the input's type, for which LLVM has no function.
    rewrite: widen-reduce
    source: *importer
    examples:
      opset: 17
      pass: ['(float[2,4] x) => (y) { y = ReduceL2(x) }']
      fail: ['(int32[2,4] x) => (y) { y = ReduceL2(x) }']

  - id: relay/float16-sum
    ops: [MatMul, Gemm, Conv, AveragePool, GlobalAveragePool, ReduceSum, ReduceMean, ReduceL1, ReduceL2, ReduceSumSquare]
    when: x.dtype == 'float16' and x.static and not terms_may_cancel
    require: summed_terms < 2048
    otherwise: miscompiled
    some_inputs: true
    message: "{summed_terms} terms are added up in float16, and the sum falls short if they mostly share a sign"
    why: The accumulator has the type of the data, so adding a term of average size no longer changes it.
    rewrite: compute-in-float32
    source: https://github.com/apache/tvm/blob/v0.19.0/include/tvm/topi/reduction.h
    examples:
      pass: ['(float16[1,256] x) => (y) { a = Abs(x) y = ReduceSum(a) }']
      fail:
        - '(float16[1,4096] x) => (y) { a = Abs(x) y = ReduceSum(a) }'
        - '(float16[1,1,64,64] x) => (y) { a = Abs(x) y = GlobalAveragePool(a) }'
        - '(float16[1,4096] x) => (y) { a = Abs(x) t = Transpose(a) y = MatMul(a, t) }'
