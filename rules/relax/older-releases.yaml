# Attributes and forms that the converters ignored or refused before 0.25, read at each release tag.
define:
  drops_reduce_axes:
    doc: The converter that is picked does not find the axes. Where none is as old as the opset, the newest is used.
    cases:
      - {ops: [ReduceSum], versions: ">=0.21", value: opset < 11}
      - {ops: [ReduceSum], value: false}
      - {versions: "<0.21", value: opset >= 18}
      - {ops: [ReduceMax, ReduceMin], value: opset < 11}
      - {value: opset < 13}
  lacks:
    doc: The form of the op for which the converter of this release raises, in words; otherwise none.
    cases:
      - {ops: [Pad], versions: "<0.18", when: opset < 11, value: "'pads in an attribute'"}
      - {ops: [Pad], versions: "<0.23", when: mode == 'edge', value: "'mode edge'"}
      - {ops: [Resize], versions: "<0.23", when: x.rank != 4, value: "'an input whose rank is not 4'"}
      - {ops: [ArgMax, ArgMin], versions: "<0.24", when: select_last_index, value: "'select_last_index'"}
      - {ops: [CumSum], when: exclusive, value: "'exclusive'"}
      - {ops: [CumSum], versions: "<0.22", when: reverse, value: "'reverse'"}
      - ops: [Trilu]
        versions: "<0.19"
        when: input('k').form == 'constant' and input('k').rank == 0
        value: "'a scalar k'"
      - {ops: [TopK], versions: ">=0.23", when: opset > 9, value: "'a K of shape [1], under current numpy'"}
      - {ops: [Split], versions: "<0.19", when: input('split').size > 1, value: "'its lengths as an input'"}
      - {ops: [FastGelu], versions: "<0.22", value: "'any input'"}
      - {ops: [PRelu], versions: "<0.22", when: x.dtype != 'float32', value: "text('an input of type ', x.dtype)"}
      - ops: [Squeeze]
        versions: "<0.19"
        when: x.form == 'constant' and input('axes')
        value: "'axes, on a constant'"
      - {ops: [ConstantOfShape], versions: "<0.24", when: not has('value'), value: "'no value attribute'"}
      - {ops: [ConcatFromSequence], versions: "<0.24", when: new_axis, value: "'new_axis'"}
      - ops: [SplitToSequence]
        versions: "<0.24"
        when: part_lengths.rank != 1 and (not keepdims or x.shape[axis] % (split or 1) != 0)
        value: "'keepdims 0, or a length that does not divide the axis'"
      - {ops: [Unique], versions: "<0.23", when: len(outputs) > 1, value: "'more than one output'"}
      - {ops: [Flatten], versions: "<0.19", when: not x.fixed, value: "'a symbolic size'"}
      - {ops: [Slice], versions: "<0.19", when: x.form == 'shape' and not x.numeric, value: "'a symbolic shape as data'"}
      - {ops: [LayerNormalization], versions: "<0.21", when: not bias, value: "'no bias'"}
      - ops: [LayerNormalization]
        when: not bias and not surely(norm_scale.shape == x.dims[1:2] and x.dtype == 'float32')
        value: "'no bias'"
      - {ops: [LayerNormalization], versions: "<0.22", when: norm_scale.rank > 1, value: "'a scale of several axes'"}
      - {ops: [Sum], versions: "<0.18", value: none}
      - ops: [$variadic]
        versions: "<0.24"
        when: not all_constant and not all(surely(t.shape == x.shape) for t in operands)
        value: "'inputs of different shapes'"
      - {ops: [BitwiseNot], versions: "<0.21", value: "'its one input'"}
  takes_roi:
    doc: The converter of this release can take the Resize's roi.
    cases:
      - {versions: "<0.22", value: false}
    value: input('roi').form == 'constant' and input('roi').size > 0

rules:
  - id: relax/conv-dilations-ignored
    ops: [Conv]
    versions: "<0.18"
    require: kernel_extent == kernel_shape
    otherwise: miscompiled
    message: the dilations {dilations} are ignored
    why: The converter misspells the attribute's name.
    source: https://github.com/apache/tvm/blob/v0.17.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L702
    evidence: source
    examples:
      pass: ['(float[1,1,8] x, float[1,1,3] W) => (y) { y = Conv(x, W) }']
      fail: ['(float[1,1,8] x, float[1,1,3] W) => (y) { y = Conv<dilations=[2]>(x, W) }']

  - id: relax/conv-auto-pad-ignored
    ops: [Conv]
    versions: "<0.19"
    when: same_padding
    require: max(pads) == 0
    otherwise: miscompiled
    message: "{auto_pad} is ignored, so the input is not padded by {pads}"
    why: The converter reads explicit pads alone.
    rewrite: explicit-pads
    source: https://github.com/apache/tvm/blob/v0.18.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L1037
    evidence: source
    examples:
      pass: ['(float[1,1,8] x, float[1,1,3] W) => (y) { y = Conv<pads=[1,1]>(x, W) }']
      fail: ['(float[1,1,8] x, float[1,1,3] W) => (y) { y = Conv<auto_pad="SAME_UPPER">(x, W) }']

  - id: relax/convtranspose-auto-pad-ignored
    ops: [ConvTranspose]
    versions: "<0.24"
    when: same_padding
    require: max(pads) == 0
    otherwise: miscompiled
    message: "{auto_pad} is ignored, so the output is not cropped by {pads}"
    why: The converter reads explicit pads alone.
    advice: Export with explicit pads.
    source: https://github.com/apache/tvm/blob/v0.23.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L1332
    evidence: source
    examples:
      pass: ['(float[1,1,4] x, float[1,1,3] W) => (y) { y = ConvTranspose<pads=[1,1]>(x, W) }']
      fail: ['(float[1,1,4] x, float[1,1,3] W) => (y) { y = ConvTranspose<auto_pad="SAME_UPPER">(x, W) }']

  - id: relax/output-padding-ignored
    ops: [ConvTranspose]
    versions: "<0.23"
    require: not any(flat(output_padding))
    otherwise: miscompiled
    message: output_padding {output_padding} is ignored, so the output is too small
    why: The converter never reads the attribute.
    source: https://github.com/apache/tvm/blob/v0.22.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L1284
    evidence: source
    examples:
      pass: ['(float[1,1,4] x, float[1,1,3] W) => (y) { y = ConvTranspose<strides=[2]>(x, W) }']
      fail: ['(float[1,1,4] x, float[1,1,3] W) => (y) { y = ConvTranspose<strides=[2], output_padding=[1]>(x, W) }']

  - id: relax/convtranspose-3d
    ops: [ConvTranspose]
    versions: "<0.24"
    require: spatial_rank < 3
    otherwise: rejected
    why: Relax had no conv3d_transpose.
    source: https://github.com/apache/tvm/blob/v0.23.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L1332
    evidence: source
    examples:
      pass: ['(float[1,1,2,2] x, float[1,1,2,2] W) => (y) { y = ConvTranspose(x, W) }']
      fail: ['(float[1,1,2,2,2] x, float[1,1,2,2,2] W) => (y) { y = ConvTranspose(x, W) }']

  - id: relax/count-include-pad-ignored
    ops: [AveragePool]
    versions: "<0.19"
    when: count_include_pad
    require: max(pads) == 0
    otherwise: miscompiled
    message: count_include_pad is ignored, so averages that touch the pads {pads} are too large
    why: The converter does not pass the attribute on.
    advice: Put a Pad in front of the pool instead.
    source: https://github.com/apache/tvm/blob/v0.18.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L2010
    evidence: source
    examples:
      pass: ['(float[1,1,8] x) => (y) { y = AveragePool<kernel_shape=[3], pads=[1,1]>(x) }']
      fail: ['(float[1,1,8] x) => (y) { y = AveragePool<kernel_shape=[3], pads=[1,1], count_include_pad=1>(x) }']

  - id: relax/reduce-axes-ignored
    ops: [$reductions]
    versions: "<0.24"
    when: drops_reduce_axes and not late_arguments
    require: len(reduced_axes) == x.rank
    otherwise: miscompiled
    message: the axes {axes} are ignored at opset {opset}, so every axis is reduced
    why: The converter that is picked looks for the axes in an attribute where they are an input, or the reverse.
    advice: Export with an opset from 13 to 17.
    source: https://github.com/apache/tvm/blob/v0.20.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L2539
    evidence: source
    examples:
      pass: [{opset: 13, graph: '(float[2,3] x) => (y) { y = ReduceMean<axes=[1]>(x) }'}]
      fail:
        - {opset: 11, graph: '(float[2,3] x) => (y) { y = ReduceMean<axes=[1]>(x) }'}
        - {target: relax@0.20, graph: '(float[2,3] x) => (y) <int64[1] a = {1}> { y = ReduceMean(x, a) }'}

  - id: relax/reducesum-without-axes
    ops: [ReduceSum]
    versions: "<0.21"
    when: opset not in [11, 12]
    require: len(operands) == 2
    otherwise: rejected
    message: needs its axes as an input
    why: The converter asserts that this optional input is a constant.
    advice: Export with opset 13 or later, and list every axis.
    source: https://github.com/apache/tvm/blob/v0.20.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L2519
    evidence: source
    examples:
      pass: ['(float[2,3] x) => (y) <int64[1] a = {1}> { y = ReduceSum(x, a) }']
      fail: ['(float[2,3] x) => (y) { y = ReduceSum(x) }']

  - id: relax/softmax-old-opset
    ops: [Softmax, LogSoftmax, Hardmax]
    versions: "<0.24"
    when: opset < 13
    require: prod(x.shape[axis:]) == x.shape[axis if has('axis') else -1]
    otherwise: miscompiled
    message: one axis is normalized, where opset {opset} means all from axis {axis} on
    why: The only converter has the meaning of opset 13.
    advice: Export with opset 13 or later.
    source: https://github.com/apache/tvm/blob/v0.23.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L608
    evidence: source
    examples:
      opset: 11
      pass: ['(float[2,3] x) => (y) { y = Softmax(x) }']
      fail: ['(float[2,3,4] x) => (y) { y = Softmax(x) }']

  - id: relax/clip-bounds-ignored
    ops: [Clip]
    versions: "<0.24"
    when: opset in [11, 12]
    require: len(operands) == 1
    otherwise: miscompiled
    some_inputs: true
    message: the bounds are ignored at opset {opset}, so nothing is clipped
    why: Below opset 13 the converter looks for the bounds in attributes, which opset 11 replaced by inputs.
    advice: Export with opset 13 or later.
    source: https://github.com/apache/tvm/blob/v0.23.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L1005
    evidence: source
    examples:
      pass: [{opset: 13, graph: '(float[4] x, float A) => (y) { y = Clip(x, A) }'}]
      fail: [{opset: 11, graph: '(float[4] x, float A) => (y) { y = Clip(x, A) }'}]

  - id: relax/gelu-tanh-ignored
    ops: [Gelu]
    versions: "<0.24"
    require: approximate != 'tanh'
    otherwise: note
    message: the exact Gelu is computed instead of the tanh approximation
    why: The converter never reads `approximate`. The two differ by less than 0.001.
    rewrite: decompose-activation
    source: https://github.com/apache/tvm/blob/v0.23.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L1182
    evidence: source
    examples:
      pass: ['(float[4] x) => (y) { y = Gelu(x) }']
      fail: ['(float[4] x) => (y) { y = Gelu<approximate="tanh">(x) }']

  - id: relax/scatter-reduction-ignored
    ops: [ScatterElements]
    versions: "<0.25"
    require: reduction in ['none', none]
    otherwise: miscompiled
    message: the reduction {reduction} is ignored, so the updates overwrite the data
    why: The converter predates this attribute of opset 16.
    rewrite: scatter-nd
    source: https://github.com/apache/tvm/blob/v0.24.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L1130
    evidence: source
    examples:
      pass: ['(float[4] x, int64[2] i, float[2] u) => (y) { y = ScatterElements(x, i, u) }']
      fail: ['(float[4] x, int64[2] i, float[2] u) => (y) { y = ScatterElements<reduction="add">(x, i, u) }']

  - id: relax/cumsum-misread
    ops: [CumSum]
    versions: "<0.24"
    require: input('axis').form == 'constant'
    otherwise: miscompiled
    some_inputs: true
    message: the sum runs along axis 0
    why: A run-time axis is taken to be 0.
    rewrite: fold-constants
    source: https://github.com/apache/tvm/blob/v0.21.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L1328
    evidence: source
    examples:
      pass: ['(float[2,3] x) => (y) <int64 a = {1}> { y = CumSum(x, a) }']
      fail: ['(float[2,3] x, int64 a) => (y) { y = CumSum(x, a) }']

  - id: relax/added-later
    ops: [Pad, Resize, ArgMax, ArgMin, CumSum, ConstantOfShape, ConcatFromSequence, SplitToSequence, Unique, Flatten,
          LayerNormalization, $variadic, BitwiseNot, Slice, Trilu, FastGelu, PRelu, Squeeze, TopK, Split]
    versions: "<0.25"
    require: not lacks
    otherwise: rejected
    message: this release cannot import {op} with {lacks}
    why: The converter of this release raises for that form.
    rewrite: [decompose-normalization, modern-resize, flatten-to-reshape, list-split-lengths, pad-by-slices,
              decompose-activation, fold-constants]
    source: https://github.com/apache/tvm/blob/v0.23.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L3815
    evidence: source
    examples:
      pass: [{target: relax@0.23, graph: '(float[4] x) => (y) <int64[2] p = {1, 1}> { y = Pad<mode="edge">(x, p) }'}]
      fail:
        - {target: relax@0.22, graph: '(float[4] x) => (y) <int64[2] p = {1, 1}> { y = Pad<mode="edge">(x, p) }'}
        - {target: relax@0.23, graph: '(float[2,3] x, float[3] z) => (y) { y = Max(x, z) }'}
        - {target: relax@0.18, graph: '(float[N,3] x) => (y) { y = Flatten(x) }'}
        - {target: relax@0.18, graph: '(float[3] x) => (a, b) <int64[2] n = {1, 2}> { a, b = Split(x, n) }'}
        - {target: relax@0.18, graph: '(float[3,3] x) => (y) <int64 k = {1}> { y = Trilu(x, k) }'}
        - {target: relax@0.21, graph: '(float[2,3] x) => (y) <int64 a = {1}> { y = CumSum<reverse=1>(x, a) }'}
        - {target: relax@0.21, graph: '(float[4] x) => (float[4] y) { y = com.microsoft.FastGelu(x) }'}
        - '(float[2,3] x, float[3] z) => (y) <int64 a = {1}> { y = CumSum<exclusive=1>(x, a) }'

  - id: relax/resize-roi
    ops: [Resize]
    versions: "<0.24"
    when: has('roi')
    require: takes_roi
    otherwise: rejected
    message: cannot take {'an empty' if input('roi').size == 0 else 'this'} roi, even where the coordinates do not use it
    why: >-
      Before 0.22 the converter takes no roi at all, and then only a constant with values. Opsets 11 and 12 require the
      input, so exporters write an empty one.
    advice: Export with opset 13 or later, which can leave the roi out.
    rewrite: modern-resize
    source: https://github.com/apache/tvm/pull/18691
    evidence: source
    examples:
      opset: 11
      pass:
        - &whole '(float[1,1,2,2] x) => (y) <float[8] r = {0,0,0,0,1,1,1,1}, float[4] s = {1,1,2,2}>
           { y = Resize(x, r, s) }'
      fail:
        - '(float[1,1,2,2] x) => (y) <float[0] r = {}, float[4] s = {1, 1, 2, 2}> { y = Resize(x, r, s) }'
        - {target: relax@0.21, graph: *whole}

  - id: relax/resize-roi-misread
    ops: [Resize]
    versions: "==0.22"
    require: coordinate_transformation_mode != 'tf_crop_and_resize'
    otherwise: miscompiled
    message: the crop is taken from the wrong entries of the roi
    why: The converter passes on the bounds of the batch and channel axes too, and TVM reads them as those of the image.
    source: https://github.com/apache/tvm/pull/18666
    evidence: source
    examples:
      pass: [*whole]
      fail:
        - '(float[1,1,2,2] x) => (y) <float[8] r = {0,0,0,0,1,1,1,1}, float[4] s = {1,1,2,2}>
           { y = Resize<coordinate_transformation_mode="tf_crop_and_resize">(x, r, s) }'

  - id: relax/trilu-run-time-diagonal
    ops: [Trilu]
    versions: "<0.18"
    require: not late_layout
    otherwise: miscompiled
    some_inputs: true
    message: the run-time diagonal {input('k').name} is ignored, and the main one is used
    why: The converter takes any k that is not a constant to be 0.
    rewrite: fold-constants
    source: https://github.com/apache/tvm/blob/v0.17.0/python/tvm/relax/frontend/onnx/onnx_frontend.py
    evidence: source
    examples:
      pass: ['(float[3,3] x) => (y) { y = Trilu(x) }']
      fail: ['(float[3,3] x, int64 k) => (y) { y = Trilu(x, k) }']

  - id: relax/softplus-overflow
    ops: [Softplus]
    versions: "<0.22"
    then: risk
    message: the result is infinite for inputs above {11 if x.dtype == 'float16' else 709 if x.dtype == 'float64' else 88}
    why: The converter writes it as log(exp(x) + 1), whose exponential overflows.
    source: https://github.com/apache/tvm/pull/18242
    evidence: source
    examples:
      pass: [{target: relax@0.22, graph: &softplus '(float[4] x) => (y) { y = Softplus(x) }'}]
      fail: [*softplus]

  - id: relax/topk-needs-old-numpy
    ops: [TopK]
    versions: "<0.23"
    when: opset > 9
    then: risk
    message: the import raises under current numpy
    why: The converter applies int() to K, which has the shape [1]. Older numpy releases only warn of that.
    advice: Use a numpy as old as this TVM.
    source: https://github.com/apache/tvm/pull/19573
    evidence: source
    examples:
      pass: [{target: relax@0.25, graph: &top '(float[4] x) => (y) <int64[1] k = {2}> { y, i = TopK(x, k) }'}]
      fail: [*top]

  - id: relax/reducesum-empty-axes
    ops: [ReduceSum]
    versions: "<0.21"
    when: input('axes').size == 0
    require: noop_with_empty_axes
    otherwise: miscompiled
    message: with an empty list of axes nothing is reduced, where ONNX reduces every axis
    why: The converter passes the list on as it is.
    advice: List every axis.
    source: https://github.com/apache/tvm/pull/18090
    evidence: source
    examples:
      pass: ['(float[2,3] x) => (y) <int64[1] a = {1}> { y = ReduceSum(x, a) }']
      fail: ['(float[2,3] x) => (y) <int64[0] a = {}> { y = ReduceSum(x, a) }']
