# Faults after the import that were fixed before 0.25, read from the legalization and kernels at each release tag.
define:
  whole_factors:
    doc: The whole numbers by which a Resize or Upsample enlarges its spatial axes, where there is a choice of pixels.
    value: >-
      [out // size for size, out in zip(x.shape[2:], y.shape[2:]) if surely(size > 1 and out % size == 0)]
  rounds_up_from:
    doc: The least whole factor at which the nearest_mode picks a pixel that a floor does not.
    cases:
      - {when: nearest_mode == 'round_prefer_floor', value: 3}
    value: 2

rules:
  - id: relax/ceil-mode-extra-window
    ops: [$pools]
    versions: "<0.23"
    when: ceil_mode and not same_padding
    require: >-
      not any(surely(left > 0 and exact < given) for left, exact, given in zip(remainders, exact_pads_end, pads_end))
    otherwise: miscompiled
    message: a last window that starts in the padding is kept, so the output is larger than {output_size}
    why: Relax's pools rounded the output size up without dropping such a window, as runtimes do.
    rewrite: explicit-pads
    source: https://github.com/apache/tvm/pull/18641
    evidence: source
    examples:
      pass: ['(float[1,1,5] x) => (y) { y = MaxPool<kernel_shape=[2], strides=[2], ceil_mode=1>(x) }']
      fail: ['(float[1,1,5] x) => (y) { y = MaxPool<kernel_shape=[2], strides=[2], pads=[1,1], ceil_mode=1>(x) }']

  - id: relax/ceil-mode-1d
    ops: [$pools]
    versions: "<0.21"
    when: spatial_rank == 1
    require: not ceil_mode
    otherwise: rejected
    message: a 1-D pool with ceil_mode does not import
    why: Shape inference reads the stride of a second axis, which is not there.
    rewrite: [explicit-pads, lift-to-2d]
    source: https://github.com/apache/tvm/pull/17919
    evidence: source
    examples:
      pass: ['(float[1,1,5,5] x) => (y) { y = MaxPool<kernel_shape=[2,2], strides=[2,2], ceil_mode=1>(x) }']
      fail: ['(float[1,1,5] x) => (y) { y = MaxPool<kernel_shape=[2], strides=[2], ceil_mode=1>(x) }']

  - id: relax/gather-negative-indices
    ops: [Gather]
    versions: "<0.25"
    when: y.form == 'tensor'
    require: not negative_index
    otherwise: miscompiled
    some_inputs: true
    message: a negative index in {index_tensor.name} is not counted from the end, and gives wrong values
    why: The converter hands it to TVM's take, which clips it to 0 before 0.18, and then reads outside the tensor.
    rewrite: wrap-indices
    source: https://github.com/apache/tvm/pull/19525
    evidence: source
    examples:
      pass: ['(float[4] x) => (y) <int64 i = {3}> { y = Gather(x, i) }']
      fail: ['(float[4] x) => (y) <int64 i = {-1}> { y = Gather(x, i) }']

  - id: relax/prelu-channel-axis
    ops: [PRelu]
    versions: "==0.22"
    require: slope.rank == 1
    otherwise: rejected
    message: cannot take a slope of shape {slope.shape}
    why: This release hands the slope to its kernel as it is, and that takes a list.
    source: https://github.com/apache/tvm/pull/18658
    evidence: source
    examples:
      pass: ['(float[2,3] x, float[3] S) => (y) { y = PRelu(x, S) }']
      fail: ['(float[1,3,4,4] x, float[3,1,1] S) => (y) { y = PRelu(x, S) }']

  - id: relax/prelu-first-slope
    ops: [PRelu]
    versions: "==0.22"
    when: slope.rank == 1
    require: slope.size == 1
    otherwise: miscompiled
    message: the first of the {slope.size} slopes is used everywhere
    why: The kernel of this release spreads the first slope over all channels.
    source: https://github.com/apache/tvm/issues/18598
    evidence: source
    examples:
      pass: ['(float[2,3] x, float[1] S) => (y) { y = PRelu(x, S) }']
      fail: ['(float[2,3] x, float[3] S) => (y) { y = PRelu(x, S) }']

  - id: relax/resize-rounding-ignored
    ops: [Resize]
    versions: "<0.24"
    when: x.rank == 4 and mode == 'nearest' and coordinate_transformation_mode == 'asymmetric' and not torch_nearest
    require: not any(factor >= rounds_up_from for factor in whole_factors)
    otherwise: miscompiled
    message: the nearest_mode {nearest_mode} is ignored, and each coordinate is rounded down
    why: Where an axis grows by a whole factor, the kernel finds the source pixel by integer division.
    rewrite: resize-by-matrices
    source: https://github.com/apache/tvm/pull/18838
    evidence: source
    examples:
      pass:
        - '(float[1,1,4,4] x) => (y) <float[4] s = {1, 1, 2, 2}>
           { y = Resize<coordinate_transformation_mode="asymmetric">(x, , s) }'
      fail:
        - '(float[1,1,4,4] x) => (y) <float[4] s = {1, 1, 3, 3}>
           { y = Resize<coordinate_transformation_mode="asymmetric">(x, , s) }'

  - id: relax/not-lowered
    ops: [IsNaN, IsInf]
    versions: "<0.24"
    then: rejected
    message: "{op} imports, and then fails to compile"
    why: Relax has the op, but nothing to lower it with.
    advice:
      - {ops: [IsNaN], text: "Write it as Not(Equal(x, x))."}
      - {text: Compare the absolute value with the largest number of its type.}
    source: https://github.com/apache/tvm/pull/19492
    evidence: source
    examples:
      pass: [{target: relax@0.24, graph: &isnan '(float[4] x) => (y) { y = IsNaN(x) }'}]
      fail: [*isnan]

  - id: relax/split-uneven
    ops: [Split]
    versions: "<0.20"
    when: not has('split')
    require: not surely(x.shape[axis] % len(outputs) != 0)
    otherwise: rejected
    message: cannot split an axis of {x.shape[axis]} into {len(outputs)} parts
    why: Without a list of lengths, TVM's split insists on equal parts.
    source: https://github.com/apache/tvm/pull/17757
    evidence: source
    examples:
      pass: ['(float[6] x) => (a, b) { a, b = Split<num_outputs=2>(x) }']
      fail: ['(float[7] x) => (a, b) { a, b = Split<num_outputs=2>(x) }']

  - id: relax/reduce-scalar
    ops: [$reductions]
    versions: "<0.25"
    when: not noop_with_empty_axes
    require: not surely(x.rank == 0)
    otherwise: rejected
    message: cannot reduce a scalar
    why: TVM's reductions insist on an axis.
    rewrite: fold-constants
    source: https://github.com/apache/tvm/pull/19683
    evidence: source
    examples:
      pass: ['(float[1] x) => (y) { y = ReduceMax(x) }']
      fail: ['(float x) => (y) { y = ReduceMax(x) }']

  - id: relax/layernorm-whole-tensor
    ops: [LayerNormalization]
    versions: "<0.21"
    require: not surely(x.rank == 1)
    otherwise: rejected
    message: cannot normalize a 1-D input
    why: The kernel indexes its sums by the remaining axes, and raises when there are none.
    advice: Give the input a leading axis of 1.
    rewrite: decompose-normalization
    source: https://github.com/apache/tvm/pull/18063
    evidence: source
    examples:
      pass: ['(float[1,4] x, float[4] S) => (y) { y = LayerNormalization(x, S, S) }']
      fail: ['(float[4] x, float[4] S) => (y) { y = LayerNormalization(x, S, S) }']

  - id: relax/batchnorm-needs-pass
    ops: [BatchNormalization]
    versions: ">=0.20,<0.24"
    then: risk
    once: true
    message: batch normalization uses the batch's own statistics, unless you run DecomposeOpsForInference
    why: Relax's batch_norm is in training mode by default, and the converter does not say otherwise.
    advice: Apply relax.transform.DecomposeOpsForInference before you build.
    rewrite: fold-batchnorm
    source: https://github.com/apache/tvm/pull/18704
    evidence: source
    examples:
      pass:
        - target: relax@0.24
          graph: &norm '(float[2,3,4] x, float[3] S) => (y) { y = BatchNormalization(x, S, S, S, S) }'
      fail: [*norm]

  - id: relax/nms-padded-result
    ops: [NonMaxSuppression]
    versions: "==0.22"
    then: miscompiled
    some_inputs: true
    message: the result has as many rows as the limit allows, even when fewer boxes are selected
    why: This release does not trim the result.
    source: https://github.com/apache/tvm/pull/18676
    evidence: source
    examples:
      pass:
        - target: relax@0.23
          graph: &nms '(float[1,4,4] b, float[1,1,4] s) => (y) <int64 n = {4}> { y = NonMaxSuppression(b, s, n) }'
      fail: [*nms]

  - id: relax/inverse-sine-series
    ops: [Asin, Acos, Atan]
    versions: ">=0.21,<0.25"
    then: miscompiled
    message: "{op} comes from a series with wrong coefficients, and is off by 0.001 or more for ordinary inputs"
    why: The code generator for the CPU writes a short series for the inverse sine, and the other two from that.
    source: https://github.com/apache/tvm/pull/19567
    evidence: source
    examples:
      pass: [{target: relax@0.25, graph: &asin '(float[4] x) => (y) { y = Asin(x) }'}]
      fail: [*asin]

  - id: relax/round-ties
    ops: [Round]
    versions: "<0.24"
    then: miscompiled
    some_inputs: true
    message: a value halfway between two integers is rounded away from zero, and not to the even one
    why: The op is lowered to C's round.
    source: https://github.com/apache/tvm/pull/19367
    evidence: source
    examples:
      pass: [{target: relax@0.24, graph: &round '(float[4] x) => (y) { y = Round(x) }'}]
      fail: [*round]
