sets:
  summing: [MatMul, Gemm, Conv, ReduceSum, ReduceMean, ReduceL1, ReduceL2, ReduceSumSquare, GlobalAveragePool,
            AveragePool, InstanceNormalization, ReduceLogSumExp, Softmax, LogSoftmax, CumSum]
  cancelling: [ReduceMean, Conv, AveragePool, CumSum]

define:
  summed_terms:
    doc: How many terms are added up for one value of the result.
    cases:
      - {ops: [MatMul], value: "left.shape[-1]"}
      - {ops: [Gemm], value: "x.shape[0 if transA else 1]"}
      - {ops: [Conv], value: "prod(w.shape[1:])"}
      - {ops: [AveragePool], value: prod(kernel_shape)}
      - {ops: [InstanceNormalization], value: "prod(x.shape[2:])"}
      - {ops: [Softmax, LogSoftmax], value: "prod(x.shape[axis:]) if opset < 13 else x.shape[axis]"}
      - {ops: [CumSum], value: "x.shape[flat(axis)[0]]"}
    value: prod([x.shape[i] for i in reduced_axes])
  sum_stalls:
    doc: >-
      There are so many terms that adding one of average size no longer changes a float16 sum. The terms of the
      `cancelling` ops count only where the graph shows that they cannot cancel. The error in a Softmax stays small.
    value: >-
      surely(summed_terms >= 2048 and op != 'Softmax'
      and (op not in cancelling or all(t.nonnegative for t in peers[:2])))
  reduces_type:
    doc: Relax can do this reduction in the input's type.
    cases:
      - {ops: [ReduceMax, ReduceMin], value: x.dtype != 'bool'}
    value: "'float' in x.dtype"

rules:
  - id: relax/float16-sum
    ops: [$summing]
    when: x.dtype == 'float16'
    require: not sum_stalls
    otherwise: miscompiled
    some_inputs: true
    message: "{summed_terms} terms are added up in float16, and the sum falls short if they mostly share a sign"
    why: The accumulator has the type of the data. Sums of 4096 positive terms were off by 8 to 33%.
    rewrite: compute-in-float32
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/transform/legalize_ops/statistical.py
    evidence: run
    examples:
      pass: ['(float16[1,256] x) => (y) { a = Abs(x) y = ReduceSum(a) }']
      fail:
        - '(float16[1,4096] x) => (y) { a = Abs(x) y = ReduceSum(a) }'
        - '(float16[1,2,64,64] x, float16[2] S) => (y) { y = InstanceNormalization(x, S, S) }'
        - '(float16[1,8192] x) => (y) { y = LogSoftmax(x) }'

  - id: relax/float16-rounding
    ops: [$summing]
    when: x.dtype == 'float16' and not sum_stalls
    require: surely(summed_terms <= 1024)
    otherwise: risk
    message: "{summed_terms} terms are added up in float16, which loses accuracy unless they cancel"
    why: The accumulator has the type of the data, so the error grows with the size of the running sum.
    rewrite: compute-in-float32
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/transform/legalize_ops/statistical.py
    evidence: run
    examples:
      pass: ['(float16[1,256] x) => (y) { y = ReduceMean(x) }']
      fail: ['(float16[1,4096] x) => (y) { y = ReduceMean(x) }']

  - id: relax/reduce-noop
    ops: [ReduceL1, ReduceL2, ReduceSumSquare, ReduceLogSum]
    versions: ">=0.21"
    when: noop_with_empty_axes and input('axes').form != 'tensor'
    require: axes
    otherwise: miscompiled
    message: the input comes back unchanged, without the absolute value, square or logarithm of {op}
    why: With noop_with_empty_axes and no axes the converter skips the whole op, not only the sum.
    rewrite: expand-noop-reduce
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L4623
    evidence: run
    examples:
      pass: ['(float[2,3] x) => (y) { y = ReduceL1(x) }']
      fail: ['(float[2,3] x) => (y) { y = ReduceL1<noop_with_empty_axes=1>(x) }']

  - id: relax/reduce-type
    ops: [ReduceL2, ReduceLogSum, ReduceLogSumExp, ReduceMax, ReduceMin]
    when: axes or not noop_with_empty_axes
    require: reduces_type
    otherwise: rejected
    message: "{op} cannot reduce {x.dtype}"
    why: Relax's square root and logarithm take floats only, and its max and min have no starting value for bool.
    advice: Cast the input to float32, and the result back.
    rewrite: widen-reduce
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L4657
    evidence: run
    examples:
      pass: ['(int32[2,3] x) => (y) { y = ReduceMax(x) }']
      fail: ['(bool[2,3] x) => (y) { y = ReduceMax(x) }', '(int32[2,3] x) => (y) { y = ReduceL2(x) }']

  - id: relax/topk-unsorted
    ops: [TopK]
    require: attr('sorted') != 0
    otherwise: rejected
    message: an unsorted result does not import
    why: The converter refuses sorted=0, although a sorted result would satisfy it.
    rewrite: sorted-topk
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L4785
    evidence: run
    examples:
      pass: ['(float[4] x) => (y) <int64[1] k = {2}> { y, i = TopK(x, k) }']
      fail: ['(float[4] x) => (y) <int64[1] k = {2}> { y, i = TopK<sorted=0>(x, k) }']

  - id: relax/topk-type
    ops: [TopK]
    require: x.dtype != 'int16'
    otherwise: rejected
    message: the run raises for {x.dtype}
    why: TVM's sorting routine for the CPU has no form for this type.
    advice: Cast the input to int32, and the values back.
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/topi/sort.py
    evidence: run
    examples:
      pass: ['(int32[4] x) => (y) <int64[1] k = {2}> { y, i = TopK(x, k) }']
      fail: ['(int16[4] x) => (y) <int64[1] k = {2}> { y, i = TopK(x, k) }']

  - id: relax/empty-reduction
    ops: [ReduceMax, ReduceMin, ReduceMean, ReduceLogSum, ReduceLogSumExp, $global_pools]
    versions: ">=0.27"
    when: surely(x.size == 0)
    require: not any(x.shape[i] == 0 for i in reduced_axes)
    otherwise: risk
    message: it reduces an empty axis of {x.shape}
    why: A mean of no values fails with a division by zero, and a maximum is not the infinity that ONNX asks for.
    advice: Leave the empty tensor out of the export.
    source: https://pypi.org/project/apache-tvm/0.27.0.post1/
    evidence: run
    examples:
      pass: ['(float[2,0,4] x) => (y) <int64[1] a = {0}> { y = ReduceMax(x, a) }']
      fail: ['(float[2,0,4] x) => (y) <int64[1] a = {1}> { y = ReduceMean(x, a) }']
