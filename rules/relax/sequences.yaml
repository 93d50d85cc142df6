rules:
  - id: relax/sequence-insert-negative
    ops: [SequenceInsert]
    when: has('position') and not late_arguments
    require: attr('position') >= 0
    otherwise: miscompiled
    message: at position {attr('position')} the tensor is inserted one place too late
    why: The converter takes -1 to mean after the last tensor, where ONNX means before it.
    rewrite: positive-sequence-position
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L5186
    evidence: run
    examples:
      pass:
        - '(float[2] a, float[2] b) => (y) <int64 p = {0}>
           { s = SequenceConstruct(a) t = SequenceInsert(s, b, p) y = ConcatFromSequence<axis=0>(t) }'
      fail:
        - '(float[2] a, float[2] b) => (y) <int64 p = {-1}>
           { s = SequenceConstruct(a) t = SequenceInsert(s, b, p) y = ConcatFromSequence<axis=0>(t) }'

  - id: relax/split-sequence-uneven
    ops: [SplitToSequence]
    versions: ">=0.24"
    when: w.rank == 0 and not late_arguments and known(x.shape[axis])
    require: x.shape[axis] <= split or ceil(x.shape[axis] / ceil(x.shape[axis] / split)) == split
    otherwise: miscompiled
    message: the axis of {x.shape[axis]} is split evenly instead of into parts of {split} and a shorter last one
    why: The converter keeps only the number of parts.
    rewrite: list-split-lengths
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L5245
    evidence: run
    examples:
      pass: ['(float[6] x) => (y) <int64 n = {3}, int64 i = {0}> { s = SplitToSequence(x, n) y = SequenceAt(s, i) }']
      fail: ['(float[4] x) => (y) <int64 n = {3}, int64 i = {0}> { s = SplitToSequence(x, n) y = SequenceAt(s, i) }']

  - id: relax/split-sequence-one-part
    ops: [SplitToSequence]
    require: w.shape != [1]
    otherwise: rejected
    message: a list of one length does not import
    why: The converter takes it for a scalar, which numpy refuses.
    advice: Use SequenceConstruct.
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L5245
    evidence: run
    examples:
      pass: ['(float[4] x) => (y) <int64[2] n = {1, 3}> { s = SplitToSequence(x, n) y = ConcatFromSequence<axis=0>(s) }']
      fail: ['(float[4] x) => (y) <int64[1] n = {4}> { s = SplitToSequence(x, n) y = ConcatFromSequence<axis=0>(s) }']
