# Products, sampling, recurrent and normalization layers, and onnxruntime's fused ops.
format: 1

sets:
  recurrent: [RNN, GRU, LSTM]

define:
  ignored_recurrence_setting:
    doc: A setting of an RNN, GRU or LSTM that changes the result, and that the converter never reads.
    cases:
      - {when: direction == 'reverse', value: "'the direction reverse'"}
      - {when: has('clip'), value: "'clip'"}
      - {ops: [LSTM], when: attr('input_forget'), value: "'input_forget'"}
  reads_lengths:
    doc: The converter applies sequence_lens.
    cases: [{ops: [GRU], versions: ">=0.12", value: true}]

rules:
  - id: relay/matmul-batched-vector
    ops: [MatMul]
    versions: ">=0.17"
    when: min(x.rank, w.rank) == 1
    require: max(x.rank, w.rank) <= 3
    otherwise: rejected
    message: cannot multiply operands of ranks {x.rank} and {w.rank}
    why: Beside a vector, the converter does not flatten the batch axes to the one that batch_matmul takes.
    advice: Give the vector a second axis of size 1.
    source: &importer https://github.com/apache/tvm/blob/v0.19.0/python/tvm/relay/frontend/onnx.py
    examples:
      pass: ['(float[2,3,4] x, float[4] W) => (y) { y = MatMul(x, W) }']
      fail: ['(float[2,2,3,4] x, float[4] W) => (y) { y = MatMul(x, W) }']

  - id: relay/conv-transpose-same-old-opset
    ops: [ConvTranspose]
    versions: ">=0.8"
    when: same_padding and opset < 11 and not has('output_shape')
    require: max(kernel_shape) == 1 and max(strides) == 1
    otherwise: miscompiled
    message: with {auto_pad}, the output is larger than {output_size}
    why: The converter for opsets before 11 pads the input, where the output should be cropped.
    advice: Export it with explicit pads, or with opset 11 or later.
    source: *importer
    examples:
      pass: [&same '(float[1,2,4] x, float[2,2,3] W) => (y) { y = ConvTranspose<auto_pad="SAME_UPPER", strides=[2]>(x, W) }']
      fail: [{opset: 9, graph: *same}]

  - id: relay/gridsample-mode
    ops: [GridSample]
    when: has('mode')
    require: mode not in ['linear', 'cubic']
    otherwise: rejected
    message: the mode {mode} is known only as bi{mode}
    why: Opset 20 renamed the modes, and the converter passes the name on as it is.
    advice: Export with an opset from 16 to 19.
    rewrite: omit-defaults
    source: *importer
    examples:
      pass: [&sample '(float[1,1,4,4] x, float[1,2,2,2] g) => (y) { y = GridSample(x, g) }']
      fail: ['(float[1,1,4,4] x, float[1,2,2,2] g) => (y) { y = GridSample<mode="linear">(x, g) }']

  - id: relay/gridsample-rank
    ops: [GridSample]
    require: x.rank == 4
    otherwise: rejected
    why: The converter transposes the grid as one for images.
    source: *importer
    examples:
      pass: [*sample]
      fail: ['(float[1,1,3,3,3] x, float[1,2,2,2,3] g) => (y) { y = GridSample(x, g) }']

  - id: relay/gridsample-one-pixel
    ops: [GridSample]
    when: padding_mode == 'reflection' and align_corners and x.static
    require: 1 not in x.shape[2:]
    otherwise: rejected
    message: reflection with align_corners needs a height and width above 1, got {x.shape[2:]}
    why: The kernel divides by the size minus 1.
    source: https://github.com/apache/tvm/blob/v0.19.0/python/tvm/topi/image/grid_sample.py
    examples:
      pass: [*sample]
      fail: ['(float[1,1,1,4] x, float[1,2,2,2] g) => (y) { y = GridSample<padding_mode="reflection", align_corners=1>(x, g) }']

  - id: relay/roialign-half-pixel
    ops: [RoiAlign]
    require: coordinate_transformation_mode != 'half_pixel'
    otherwise: miscompiled
    message: every box is shifted by half a pixel
    why: The converter never reads coordinate_transformation_mode, whose default has been half_pixel since opset 16.
    advice: Export with aligned=False, after taking 0.5 / spatial_scale off the boxes.
    source: *importer
    examples:
      pass:
        - >-
          (float[1,1,6,6] x) => (y) <float[1,4] r = {1,1,4,4}, int64[1] b = {0}>
          { y = RoiAlign<coordinate_transformation_mode="output_half_pixel">(x, r, b) }
      fail: ['(float[1,1,6,6] x) => (y) <float[1,4] r = {1,1,4,4}, int64[1] b = {0}> { y = RoiAlign(x, r, b) }']

  - id: relay/roialign-max
    ops: [RoiAlign]
    require: mode != 'max'
    otherwise: unknown
    message: with mode max, TVM and onnxruntime give different values
    why: onnxruntime warns that its own result for this mode is wrong, so there is no reference to judge TVM by.
    source: *importer
    examples:
      opset: 13
      pass: ['(float[1,1,6,6] x) => (y) <float[1,4] r = {1,1,4,4}, int64[1] b = {0}> { y = RoiAlign(x, r, b) }']
      fail: ['(float[1,1,6,6] x) => (y) <float[1,4] r = {1,1,4,4}, int64[1] b = {0}> { y = RoiAlign<mode="max">(x, r, b) }']

  - id: relay/recurrent-setting
    ops: [$recurrent]
    require: not ignored_recurrence_setting
    otherwise: miscompiled
    message: "{ignored_recurrence_setting} is ignored"
    why: The converter never reads it. It runs backwards only as the second half of a bidirectional layer.
    rewrite: unroll-recurrence
    source: *importer
    examples:
      pass: [&rnn '(float[3,1,2] x, float[1,2,2] W, float[1,2,2] R) => (y) { y = RNN<hidden_size=2>(x, W, R) }']
      fail: ['(float[3,1,2] x, float[1,2,2] W, float[1,2,2] R) => (y) { y = RNN<hidden_size=2, direction="reverse">(x, W, R) }']

  - id: relay/recurrent-layout
    ops: [$recurrent]
    versions: ">=0.10"
    require: not layout
    otherwise: rejected
    message: the batch comes first (layout=1)
    why: The converter transposes the input with a permutation of two axes, although it has three.
    advice: Transpose the input, and leave the layout at 0.
    source: *importer
    examples:
      pass: [*rnn]
      fail: ['(float[1,3,2] x, float[1,2,2] W, float[1,2,2] R) => (y) { y = RNN<hidden_size=2, layout=1>(x, W, R) }']

  - id: relay/recurrent-lengths
    ops: [$recurrent]
    when: input('sequence_lens').frozen and not reads_lengths
    require: not surely(min(input('sequence_lens').value) < x.shape[0])
    otherwise: miscompiled
    some_inputs: true
    message: sequence_lens is ignored, so every sequence runs for all {x.shape[0]} steps
    why: Only the converter of GRU reads it, from 0.12.
    source: *importer
    examples:
      pass: ['(float[3,1,2] x, float[1,2,2] W, float[1,2,2] R) => (y) <int32[1] n = {3}> { y = RNN<hidden_size=2>(x, W, R, , n) }']
      fail: ['(float[3,1,2] x, float[1,2,2] W, float[1,2,2] R) => (y) <int32[1] n = {2}> { y = RNN<hidden_size=2>(x, W, R, , n) }']

  - id: relay/recurrent-run-time-lengths
    ops: [$recurrent]
    when: has('sequence_lens') and not reads_lengths
    require: input('sequence_lens').frozen
    otherwise: risk
    message: sequence_lens is ignored, so the result is wrong for a sequence of fewer than {x.shape[0]} steps
    why: Only the converter of GRU reads it, from 0.12.
    source: *importer
    examples:
      pass: [*rnn]
      fail: ['(float[3,1,2] x, float[1,2,2] W, float[1,2,2] R, int32[1] n) => (y) { y = RNN<hidden_size=2>(x, W, R, , n) }']

  - id: relay/batchnorm-training
    ops: [BatchNormalization]
    versions: ">=0.9"
    require: not training_mode
    otherwise: miscompiled
    message: the stored mean and variance are used instead of the batch's
    why: The converter ignores training_mode.
    advice: Export the model in evaluation mode.
    source: *importer
    examples:
      pass: ['(float[2,2,2] x, float[2] P) => (y) { y = BatchNormalization(x, P, P, P, P) }']
      fail: ['(float[2,2,2] x, float[2] P) => (y) { y, m, v = BatchNormalization<training_mode=1>(x, P, P, P, P) }']

  - id: relay/batchnorm-types
    ops: [BatchNormalization]
    require: all(t.dtype == x.dtype for t in inputs)
    otherwise: rejected
    message: needs {x.dtype} for all its inputs, got {unique([t.dtype for t in inputs])}
    why: Relay's batch_norm has one type for the data and the statistics.
    rewrite: compute-in-float32
    source: *importer
    examples:
      pass: ['(float16[2,2,2] x, float16[2] P) => (y) { y = BatchNormalization(x, P, P, P, P) }']
      fail: ['(float16[2,2,2] x, float[2] P) => (y) { y = BatchNormalization(x, P, P, P, P) }']

  - id: relay/skip-layernorm-bias
    ops: [SkipLayerNormalization]
    require: inputs[3] and inputs[4]
    otherwise: rejected
    message: it lacks beta or the bias
    why: The converter asserts both of these optional inputs.
    rewrite: decompose-normalization
    source: *importer
    examples:
      pass: [&skip '(float[1,2,4] x, float[4] G) => (float[1,2,4] y) { y = com.microsoft.SkipLayerNormalization(x, x, G, G, G) }']
      fail: ['(float[1,2,4] x, float[4] G) => (float[1,2,4] y) { y = com.microsoft.SkipLayerNormalization(x, x, G, G) }']

  - id: relay/skip-layernorm-outputs
    ops: [SkipLayerNormalization]
    require: all(t.position < 3 for t in outputs)
    otherwise: rejected
    message: the sum before the normalization is declared as an output
    why: The converter has three results.
    rewrite: decompose-normalization
    source: *importer
    examples:
      pass: [*skip]
      fail:
        - >-
          (float[1,2,4] x, float[4] G) => (float[1,2,4] y, float[1,2,4] s)
          { y, "", "", s = com.microsoft.SkipLayerNormalization(x, x, G, G, G) }

  - id: relay/attention-form
    ops: [Attention]
    require: >-
      domain == 'com.microsoft' and has('unidirectional') and not has('qkv_hidden_sizes')
      and not has('past_present_share_buffer') and inputs[2] and inputs[3].rank == 2 and not any(inputs[5:])
    otherwise: rejected
    message: >-
      needs onnxruntime's Attention with a bias, a 2-D mask and the attribute unidirectional, and no later additions
    why: The converter asserts this form. It takes the standard Attention of opset 23 for onnxruntime's.
    rewrite: expand-definition
    source: *importer
    examples:
      pass:
        - >-
          (float[1,2,4] x, float[4,12] W, float[12] B, int32[1,2] m) => (float[1,2,4] y)
          { y = com.microsoft.Attention<num_heads=2, unidirectional=0>(x, W, B, m) }
      fail: [{opset: 23, graph: '(float[1,1,2,4] x) => (y) { y = Attention(x, x, x) }'}]

  - id: relay/dft-axis
    ops: [DFT]
    when: opset >= 20
    require: axis % x.rank == 1 if has('axis') else x.rank == 3
    otherwise: miscompiled
    message: the transform runs along axis 1 instead of {axis if has('axis') else -2}
    why: The converter reads the axis only from the attribute that opset 20 replaced by an input.
    advice: Export with an opset from 17 to 19.
    source: *importer
    examples:
      pass: ['(float[1,4,1] x) => (y) { y = DFT(x) }']
      fail: ['(float[1,4,3,1] x) => (y) { y = DFT(x) }']
