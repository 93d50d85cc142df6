format: 1

define:
  scatter_groups:
    doc: The axes before `axis`, and those after it.
    value: "[range(axis % x.rank), range(axis % x.rank + 1, x.rank)]"

rules:
  - id: relay/negative-indices
    ops: &unwrapped [GatherND, ScatterND]
    when: input('indices').frozen
    require: not surely(min(indices) < 0)
    otherwise: miscompiled
    some_inputs: true
    message: a negative index is not counted from the end
    why: The converter hands the indices to TVM as they are, which then reads or writes outside the tensor.
    rewrite: wrap-indices
    source: &importer https://github.com/apache/tvm/blob/v0.19.0/python/tvm/relay/frontend/onnx.py
    examples:
      pass: ['(float[3,4] x) => (y) <int64[2,1] i = {2,0}> { y = GatherND(x, i) }']
      fail: ['(float[3,4] x) => (y) <int64[2,1] i = {-1,0}> { y = GatherND(x, i) }']

  - id: relay/gather-negative-axis
    ops: &wrapped [Gather, GatherElements]
    versions: ">=0.8"
    when: axis < 0 and input('indices').frozen and surely(min(indices) < 0)
    require: x.shape[0] == x.shape[axis] or op == 'Gather' and min(indices) == -1 and x.shape[0] > x.shape[axis]
    otherwise: miscompiled
    message: along axis {axis}, a negative index is counted back from {x.shape[0]} instead of {x.shape[axis]}
    why: &first_size >-
      The converter looks the axis up in the shape with a take, which clips a negative one to 0. Gather clips its
      indices too, which can hide the fault for -1.
    advice: Export with an axis or indices that are not negative.
    rewrite: wrap-indices
    source: *importer
    examples:
      pass:
        - '(float[3,5] x) => (y) <int64[1] i = {-1}> { y = Gather<axis=1>(x, i) }'
        - '(float[5,3] x) => (y) <int64[1] i = {-1}> { y = Gather<axis=-1>(x, i) }'
      fail:
        - '(float[3,5] x) => (y) <int64[1] i = {-1}> { y = Gather<axis=-1>(x, i) }'
        - '(float[2,5] x) => (y) <int64[2,1] i = {-1,-2}> { y = GatherElements<axis=-1>(x, i) }'

  - id: relay/gather-negative-axis-at-run-time
    ops: *wrapped
    versions: ">=0.8"
    when: axis < 0 and not input('indices').frozen and not surely(x.shape[0] == x.shape[axis])
    require: input('indices').nonnegative
    otherwise: risk
    message: along axis {axis}, the result is wrong whenever an index in {input('indices').name} is negative
    why: *first_size
    advice: Feed no negative index, or export with an axis that is not negative.
    source: *importer
    examples:
      pass: ['(float[3,5] x, int64[1] i) => (y) { y = Gather<axis=1>(x, i) }']
      fail: ['(float[3,5] x, int64[1] i) => (y) { y = Gather<axis=-1>(x, i) }']

  - id: relay/run-time-indices
    ops: *unwrapped
    when: not input('indices').frozen
    require: input('indices').nonnegative
    otherwise: risk
    message: the result is wrong whenever an index in {input('indices').name} is negative
    why: The converter hands the indices to TVM as they are, so a negative one is not counted from the end.
    advice: Feed no negative index, or force the rewrite wrap-indices.
    rewrite: wrap-indices
    source: *importer
    examples:
      pass: ['(float[3,4] x, int64[2,1] i) => (y) { a = Abs(i) y = GatherND(x, a) }']
      fail: ['(float[3,4] x, int64[2,1] i) => (y) { y = GatherND(x, i) }']

  - id: relay/scatter-reduction-none
    ops: [ScatterElements, ScatterND]
    versions: ">=0.12"
    when: has('reduction')
    require: reduction != 'none'
    otherwise: rejected
    message: the default reduction "none" is written out
    why: The converter calls that mode `update`, and does not know its ONNX name.
    rewrite: omit-defaults
    source: *importer
    examples:
      pass: ['(float[3] x, float[1] U) => (y) <int64[1,1] i = {1}> { y = ScatterND(x, i, U) }']
      fail: ['(float[3] x, float[1] U) => (y) <int64[1,1] i = {1}> { y = ScatterND<reduction="none">(x, i, U) }']

  - id: relay/scatter-short-indices
    ops: [ScatterElements, Scatter]
    versions: ">=0.12"
    when: x.static and input('indices').static
    require: >-
      not any(any(input('indices').shape[i] != x.shape[i] and any(input('indices').shape[j] != 1 for j in group if j < i)
      for i in group) for group in scatter_groups)
    otherwise: miscompiled
    message: indices of shape {input('indices').shape} into data of shape {x.shape} write to the wrong places
    why: TVM flattens the axes on each side of `axis`, and takes a position among the indices for one in the data.
    rewrite: scatter-nd
    source: https://github.com/apache/tvm/blob/v0.19.0/python/tvm/topi/scatter_elements.py
    examples:
      pass: ['(float[2,2,2] x, float[1,2,2] U) => (y) <int64[1,2,2] i = {1,0,1,0}> { y = ScatterElements(x, i, U) }']
      fail: ['(float[2,2,3] x, float[1,2,2] U) => (y) <int64[1,2,2] i = {1,0,1,0}> { y = ScatterElements(x, i, U) }']

  - id: relay/eyelike-outside
    ops: [EyeLike]
    when: x.static
    require: k >= 0 and x.shape[0] + k <= x.shape[1]
    otherwise: risk
    message: the diagonal {k} of {x.shape} does not cross every row, so ones land in other rows or outside the tensor
    why: The converter writes a one in each row, without looking whether its column exists.
    rewrite: eyelike-constant
    source: *importer
    examples:
      pass: ['(float[3,4] x) => (y) { y = EyeLike<k=1>(x) }']
      fail: ['(float[3,3] x) => (y) { y = EyeLike<k=1>(x) }']

  - id: relay/topk-attribute
    ops: [TopK]
    require: opset >= 10
    otherwise: rejected
    message: k is an attribute
    why: The converter expects k as an input, as it is from opset 10.
    advice: Export with opset 10 or later.
    source: *importer
    examples:
      pass: ['(float[4] x) => (y, i) <int64[1] k = {2}> { y, i = TopK(x, k) }']
      fail: [{opset: 9, graph: '(float[4] x) => (y, i) { y, i = TopK<k=2>(x) }'}]

  - id: relay/topk-smallest
    ops: [TopK]
    versions: ">=0.8"
    when: largest == 0
    require: x.rank == 1
    otherwise: rejected
    message: largest=0 does not import for an input of rank {x.rank}
    why: The converter sorts, and slices the other axes up to the largest int64, which has to fit in an int32.
    advice: Negate the input, take the largest values, and negate those.
    source: *importer
    examples:
      pass: ['(float[4] x) => (y, i) <int64[1] k = {2}> { y, i = TopK<largest=0>(x, k) }']
      fail: ['(float[3,4] x) => (y, i) <int64[1] k = {2}> { y, i = TopK<largest=0>(x, k) }']

  - id: relay/gather-elements-shape
    ops: [GatherElements]
    when: x.static and input('indices').static
    require: all(input('indices').shape[i] == x.shape[i] for i in range(x.rank) if i != axis % x.rank)
    otherwise: rejected
    message: needs indices as large as the data {x.shape} on every axis but {axis}, got {input('indices').shape}
    why: Relay's gather is stricter than ONNX, which allows smaller indices.
    advice: Slice the data to the size of the indices on the other axes first.
    source: https://github.com/apache/tvm/blob/v0.19.0/src/relay/op/tensor/transform.cc
    examples:
      pass: ['(float[2,2] x) => (y) <int64[1,2] i = {1,0}> { y = GatherElements(x, i) }']
      fail: ['(float[2,4] x) => (y) <int64[1,2] i = {1,0}> { y = GatherElements(x, i) }']
