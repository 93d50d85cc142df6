define:
  index_tensor:
    doc: The `indices` input, also of com.microsoft's GatherND.
    value: input('indices') or inputs[1]
  negative_index:
    doc: Some index is negative for certain, as a constant or because it is a negated size.
    value: surely(min(index_tensor.value, 0) < 0 or index_tensor.negated and not index_tensor.nonnegative)
  flattened_axes:
    doc: The two groups of axes that TVM's scatter flattens, those before `axis` and those after it.
    value: "[range(axis % x.rank), range(axis % x.rank + 1, x.rank)]"
  shorter_on:
    doc: For each axis, whether the indices are shorter than the data.
    value: "[count != size for count, size in zip(index_tensor.shape, x.shape)]"
  positions_differ:
    doc: In a group, the indices are shorter on an axis that follows one on which they have several rows.
    value: >-
      any(any(shorter_on[i] and any(index_tensor.shape[j] != 1 for j in together if j < i) for i in together)
      for together in flattened_axes)
  scatters_by_position:
    doc: The op becomes TVM's scatter_elements, and not a ScatterND.
    cases:
      - {ops: [Scatter], versions: ">=0.27", value: false}
    value: true

rules:
  - id: relax/negative-indices
    ops: &unwrapped [GatherElements, GatherND, ScatterND, OneHot]
    versions: "<0.27"
    require: not negative_index
    otherwise: miscompiled
    some_inputs: true
    message: a negative index in {index_tensor.name} is not counted from the end, and gives wrong values
    why: The converter hands the indices to TVM as they are. Only Gather and ScatterElements wrap them.
    advice: Add the axis's size to negative indices, or use TVM 0.27.
    rewrite: wrap-indices
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L1375
    evidence: run
    examples:
      pass:
        - '(float[4] x) => (y) <int64[2] i = {3, 0}> { y = GatherElements(x, i) }'
        - &fed '(float[4] x, int64[2] i) => (y) { y = GatherElements(x, i) }'
      fail:
        - &negative '(float[4] x) => (y) <int64[2] i = {-1, 0}> { y = GatherElements(x, i) }'
        - '(float[4] x, int64[2] n) => (y) { i = Neg(n) y = GatherElements(x, i) }'

  # A warning, because indices that a caller feeds are seldom negative. A negative start of a Slice and a 1 in the
  # target of an Expand are ordinary, so those rules give errors.
  - id: relax/run-time-indices
    ops: *unwrapped
    versions: "<0.27"
    when: not negative_index
    require: surely(index_tensor.nonnegative)
    otherwise: risk
    message: the result is wrong whenever an index in {index_tensor.name} is negative
    why: The converter hands the indices to TVM as they are, so a negative one is not counted from the end.
    advice: Feed no negative index, force the rewrite wrap-indices, or use TVM 0.27.
    rewrite: wrap-indices
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L1375
    evidence: run
    examples:
      pass: ['(float[4] x) => (y) { i = ArgMax(x) y = GatherElements(x, i) }', *negative]
      fail: [*fed, '(int64[3] i) => (y) <int64 d = {4}, int64[2] v = {0, 1}> { y = OneHot(i, d, v) }']

  - id: relax/onehot-depth
    ops: [OneHot]
    require: input('depth').rank == 0 and 'int' in input('depth').dtype
    otherwise: rejected
    message: cannot take a depth of type {input('depth').dtype} and shape {input('depth').shape}
    why: The converter passes the depth on as it finds it, and Relax's one_hot takes an integer scalar.
    rewrite: scalar-depth
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L4882
    evidence: run
    examples:
      pass: ['(int64[3] i) => (y) <int64 d = {4}, int64[2] v = {0, 1}> { y = OneHot(i, d, v) }']
      fail:
        - '(int64[3] i) => (y) <int64[1] d = {4}, int64[2] v = {0, 1}> { y = OneHot(i, d, v) }'
        - '(int64[3] i) => (y) <float d = {4}, int64[2] v = {0, 1}> { y = OneHot(i, d, v) }'

  - id: relax/onehot-form
    ops: [OneHot]
    require: "'int' in index_tensor.dtype and axis >= -1"
    otherwise: rejected
    message: cannot take {index_tensor.dtype} indices with axis {axis}
    why: Relax's one_hot takes integer indices, and the only negative axis that it knows is the last.
    advice: Cast the indices to int64, and count the axis from the front.
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L4882
    evidence: run
    examples:
      pass: ['(int64[3] i) => (y) <int64 d = {4}, int64[2] v = {0, 1}> { y = OneHot<axis=0>(i, d, v) }']
      fail:
        - '(int64[3] i) => (y) <int64 d = {4}, int64[2] v = {0, 1}> { y = OneHot<axis=-2>(i, d, v) }'
        - '(float[3] i) => (y) <int64 d = {4}, int64[2] v = {0, 1}> { y = OneHot(i, d, v) }'

  - id: relax/unique-inverse
    ops: [Unique]
    when: not has('axis') and any(t.position > 1 for t in outputs)
    require: x.rank == 1
    otherwise: rejected
    message: without an axis, cannot give the inverse indices or counts of an input of rank {x.rank}
    why: numpy returns the inverse indices in the input's shape, and the run raises because the importer declared a list.
    advice: Flatten the input first.
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L4903
    evidence: run
    examples:
      pass: ['(float[6] x) => (y, a, b) { y, a, b = Unique(x) }']
      fail: ['(float[2,3] x) => (y, a, b) { y, a, b = Unique(x) }']

  - id: relax/scatter-short-indices
    ops: [ScatterElements, Scatter]
    when: x.rank > 2 and scatters_by_position
    require: not positions_differ
    otherwise: miscompiled
    message: indices of shape {index_tensor.shape} into data of shape {x.shape} write to the wrong places
    why: TVM flattens the axes on each side of `axis`, and takes a position among the indices for one in the data.
    rewrite: scatter-nd
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/topi/scatter_elements.py
    evidence: run
    examples:
      pass: ['(float[3,3,2] x, int64[1,2,2] i, float[1,2,2] u) => (y) { y = ScatterElements(x, i, u) }']
      fail: ['(float[3,3,2] x, int64[1,3,1] i, float[1,3,1] u) => (y) { y = ScatterElements(x, i, u) }']

  - id: relax/scatter-negative-indices
    ops: [Scatter]
    versions: ">=0.27"
    when: not surely(index_tensor.dims == x.dims)
    require: not negative_index
    otherwise: miscompiled
    some_inputs: true
    message: a negative index in {index_tensor.name} writes outside the tensor, which can crash the process
    why: Unless the indices have the data's shape, the converter makes a ScatterND of them without wrapping them.
    advice: Add the axis's size to negative indices, or export with opset 11 or later.
    source: https://pypi.org/project/apache-tvm/0.27.0.post1/
    evidence: run
    examples:
      opset: 9
      pass: ['(float[3,3] x, float[1,2] u) => (y) <int64[1,2] i = {2, 0}> { y = Scatter(x, i, u) }']
      fail: ['(float[3,3] x, float[1,2] u) => (y) <int64[1,2] i = {-1, 0}> { y = Scatter(x, i, u) }']

  - id: relax/scatter-symbolic-indices
    ops: [Scatter]
    versions: ">=0.27"
    require: index_tensor.fixed or surely(index_tensor.dims == x.dims)
    otherwise: rejected
    message: needs indices of a static shape, or of the data's shape {x.dims}, got {index_tensor.dims}
    why: For other indices the converter builds a constant list of coordinates.
    advice: Pin the input shapes, or export with opset 11 or later.
    source: https://pypi.org/project/apache-tvm/0.27.0.post1/
    evidence: run
    examples:
      opset: 9
      pass: ['(float[N,4] x, int64[N,4] i) => (y) { y = Scatter(x, i, x) }']
      fail: ['(float[5,4] x, int64[N,1] i, float[N,1] u) => (y) { y = Scatter(x, i, u) }']
