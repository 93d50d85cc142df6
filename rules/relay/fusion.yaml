# qdq=fuse: FakeQuantizationToInteger. From each QuantizeLinear it walks back to the DequantizeLinear nodes, and if
# every op on the way has an integer form, they all take it.
format: 1

sets:
  # The float ops that have an integer form, by the quantization that their result has.
  keeps_quantization: [Reshape, Flatten, Squeeze, Unsqueeze, Slice, Split, Transpose, MaxPool, DepthToSpace, ReduceMax,
                       ReduceMin, ReduceMean, Resize, Expand, Gather, Clip, Relu, LeakyRelu, Pad]
  takes_output_quantization: [Add, Sub, Mul, Sum, Min, Max, Concat, AveragePool, Sqrt, Exp, Erf, Sigmoid, Tanh, Abs, Log,
                              HardSigmoid, HardSwish, Softplus, Mish, Elu, Selu]
  accumulates: [Conv, ConvTranspose, Gemm, MatMul, GlobalAveragePool]
  integer_since_0_9: [ReduceMax, ReduceMin, ReduceMean, Resize, Expand, LeakyRelu, Sqrt, Exp, Erf, Sigmoid, Tanh, Abs,
                      Log, Softplus, Mish, Elu, Selu, ConvTranspose]

define:
  fusing:
    doc: FakeQuantizationToInteger runs.
    value: options.qdq == 'fuse'
  gives_dequantized:
    doc: Its results are made from DequantizeLinear results and constants alone, by ops that have an integer form.
    value: op == 'DequantizeLinear' or 'find-integer-forms' in passes and op != 'QuantizeLinear'
  dequantized_operands:
    doc: The operands that come from such a node.
    value: "[t for t in operands if t.producer.gives_dequantized]"
  has_integer_form:
    doc: The pass has a rule for every Relay op that this node becomes, and for its operands as they are.
    cases:
      - {when: not dequantized_operands, value: false}
      - {ops: [$integer_since_0_9], versions: "<0.9", value: false}
      - {ops: [Gather], versions: "<0.12", value: false}
      - {ops: [Conv], versions: "<0.10", when: bias.frozen, value: false}
      - {ops: [Conv, ConvTranspose, MaxPool, AveragePool], when: spatial_rank != 2, value: false}
      - {ops: [GlobalAveragePool], when: spatial_rank > 2, value: false}
      - {ops: [Resize], when: x.rank != 4, value: false}
      - {ops: [MatMul], when: "min(x.rank, w.rank) == 1 and max(x.rank, w.rank) < 3", value: false}
      - ops: [Conv, ConvTranspose, Gemm, MatMul]
        value: "dequantized_operands[:2] == [x, w] and (not bias or bias in dequantized_operands or bias.frozen)"
      - {ops: [Concat], value: dequantized_operands == operands}
      - {ops: [$takes_output_quantization], value: all(t in dequantized_operands or t.frozen for t in operands)}
      - {ops: [QuantizeLinear], value: x in dequantized_operands}
      - {value: "dequantized_operands == [x] and all(t.frozen for t in operands[1:])"}
  own_quantization:
    doc: The scale, zero point and integer type of a QuantizeLinear or DequantizeLinear.
    value: "[flat(scale_input.value), flat(zero_point_input.value), zero_point_input.dtype]"
  result_quantization:
    doc: That of a node's result on integers; 'output' if it is that of the closing QuantizeLinear, none if int32.
    cases:
      - {ops: [DequantizeLinear], value: own_quantization}
      - {ops: [$keeps_quantization], value: x.producer.result_quantization}
      - {ops: [$takes_output_quantization], when: "dequantized_operands[0].producer.result_quantization", value: "'output'"}
  integer_inputs:
    doc: The inputs, with each DequantizeLinear's own input in place of its result.
    value: "[t.producer.x if t.producer.op == 'DequantizeLinear' else t for t in inputs]"
  integer_type:
    doc: The type of the integers behind a node's result, once the node is converted.
    cases: [{ops: [DequantizeLinear], value: zero_point_input.dtype}]
    value: y.dtype
  clip_quantizer:
    doc: The node whose scale a clip works in. That inside a HardSigmoid or HardSwish follows an add, and so the output's.
    cases:
      - {ops: [Clip], when: x.producer.op == 'DequantizeLinear' and has('min') and has('max'), value: x.producer}
      - {ops: [HardSigmoid, HardSwish], when: y.sole_consumer.op == 'QuantizeLinear', value: y.sole_consumer}
  integer_bounds:
    doc: The bounds of its clip, in steps. The pass does not limit them to the integer type.
    cases:
      - when: clip_quantizer.scale_input.size == 1
        value: >-
          [bound / max(clip_quantizer.scale_input.value) + (max(clip_quantizer.zero_point_input.value) or 0)
           for bound in (flat([attr('min'), attr('max')]) if op == 'Clip' else [0, 1])]
  unsigned_bounds:
    doc: Those bounds of a converted node, counted from the least value of its type.
    value: "[bound + (128 if x.dtype == 'int8' else 0) for bound in attr('integer_bounds')]"
  clips_nothing:
    doc: SimplifyExpr removes a clip whose bounds take in the whole type.
    cases: [{versions: ">=0.13", value: "unsigned_bounds[0] <= 0 and unsigned_bounds[1] >= 255"}]
  leading_integers:
    doc: The first operand that is or was quantized.
    value: dequantized_operands[0]
  integer:
    doc: A float op, or the float middle of a com.microsoft QLinear op, that runs on integers.
    cases:
      - {ops: [QLinearAdd, QLinearMul, QLinearAveragePool, QLinearGlobalAveragePool, QLinearSigmoid], value: fusing}
      - {value: "'compute-on-integers' in passes"}
  integer_form_was_wrong:
    doc: A later release corrected what the pass makes of this op.
    cases:
      - {ops: [Pad], value: x.dtype != 'int8'}
      - {ops: [AveragePool], versions: "==0.13", value: y.sole_consumer.integer}
      - {ops: [Sqrt, Exp, Erf, Sigmoid, Tanh, Abs, Log, LeakyRelu], versions: "<0.10", value: true}

passes:
  - name: find-integer-forms
    doc: Going forwards from each DequantizeLinear, marks the ops that could run on its integers.
    ops: &convertible [$keeps_quantization, $takes_output_quantization, $accumulates, QuantizeLinear]
    when: dequantized_operands and fusing and 'find-integer-forms' not in passes and has_integer_form
    merge: node
    repeat: true

  - name: close-regions
    doc: Going backwards from each marked QuantizeLinear, marks the ops that lead to it. The others stay float.
    ops: *convertible
    when: >-
      'find-integer-forms' in passes and 'close-regions' not in passes
      and (op == 'QuantizeLinear' or any('close-regions' in user.passes for user in flat([t.consumers for t in outputs])))
    merge: node
    attributes: {integer_bounds: integer_bounds if known(integer_bounds) else none}
    repeat: true

  - name: drop-idle-quantize
    doc: A closing QuantizeLinear leaves nothing if its input has that quantization already. Otherwise it requantizes.
    ops: [QuantizeLinear]
    when: "'close-regions' in passes and x.producer.result_quantization in ['output', own_quantization]"
    do: drop

  - name: compute-on-integers
    doc: The ops of a region read the integers themselves. A DequantizeLinear that nothing else reads is left unused.
    ops: *convertible
    when: >-
      'close-regions' in passes and not integer
      and all(t.producer.op == 'DequantizeLinear' or t.producer.integer for t in dequantized_operands)
    merge: node
    inputs: integer_inputs
    dtype: >-
      y.dtype if op == 'QuantizeLinear' else 'int32' if op in accumulates
      else leading_integers.producer.integer_type
    attributes:
      scale_count: max([t.producer.scale_input.size for t in operands[:2] if t.producer.op == 'DequantizeLinear'], 1)
      weight_offset: >-
        1 if w.producer.op == 'DequantizeLinear' and surely(any(flat(w.producer.zero_point_input.value))) else 0
    repeat: true

rules:
  - id: relay/integer-average-pool-layout
    ops: [AveragePool, QLinearAveragePool]
    versions: ">=0.13"
    when: integer
    require: not x.nhwc
    otherwise: rejected
    message: an integer AveragePool follows a convolution that was converted to NHWC
    why: Layout conversion raises when the NHWC layout reaches qnn.avg_pool2d.
    source: https://github.com/apache/tvm/blob/v0.19.0/src/relay/qnn/op/avg_pool2d.cc
    examples:
      options: {qdq: fuse, layout: nhwc}
      pass:
        - >-
          (uint8[1,2,4,4] x, float S, uint8 Z) => (y)
          { y = com.microsoft.QLinearAveragePool<kernel_shape=[2,2]>(x, S, Z, S, Z) }
      fail:
        - >-
          (uint8[1,2,6,6] x, uint8[2,2,3,3] W, float S, uint8 Z) => (y)
          { c = QLinearConv(x, S, Z, W, S, Z, S, Z) y = com.microsoft.QLinearAveragePool<kernel_shape=[2,2]>(c, S, Z, S, Z) }

  - id: relay/fused-clip-bounds
    ops: [Clip, HardSigmoid, HardSwish]
    versions: ">=0.10"
    when: integer and has('integer_bounds') and x.dtype in ['int8', 'uint8'] and not clips_nothing
    require: all(-1 < bound < 256 for bound in unsigned_bounds)
    otherwise: rejected
    keep_placement: partitions_before_build
    message: under qdq=fuse, the bounds of its clip become {attr('integer_bounds')} steps, which {x.dtype} cannot hold
    why: The pass converts each bound with the scale and zero point there, and the build refuses one past the type.
    advice: Remove a bound that the quantized values cannot reach, widen their range, or leave qdq at keep.
    source: https://github.com/apache/tvm/blob/v0.19.0/python/tvm/relay/transform/fake_quantization_to_integer.py#L375
    examples:
      options: {qdq: fuse}
      pass:
        - >-
          (int8[4] x) => (y) <float s = {0.1}, int8 z = {0}, float low = {0}, float high = {6}>
          { a = DequantizeLinear(x, s, z) c = Clip(a, low, high) y = QuantizeLinear(c, s, z) }
        - >-
          (uint8[4] x) => (y) <float s = {0.02}, uint8 z = {0}, float low = {0}, float high = {6}>
          { a = DequantizeLinear(x, s, z) c = Clip(a, low, high) y = QuantizeLinear(c, s, z) }
      fail:
        - >-
          (int8[4] x) => (y) <float s = {0.03}, int8 z = {0}, float low = {0}, float high = {6}>
          { a = DequantizeLinear(x, s, z) c = Clip(a, low, high) y = QuantizeLinear(c, s, z) }
        - >-
          (int8[4] x) => (y) <float s = {0.004}, int8 z = {-43}>
          { a = DequantizeLinear(x, s, z) h = HardSwish(a) y = QuantizeLinear(h, s, z) }

  - id: relay/fused-matmul-per-channel
    ops: [MatMul]
    when: integer
    require: weight_scales == 1
    otherwise: rejected
    message: under qdq=fuse, needs one weight scale, got {weight_scales}
    why: The pass gives the integer product no number of units, and applies the scales along axis 1 whatever its rank.
    advice: Quantize the weights of MatMul per tensor, or leave qdq at keep.
    source: https://github.com/apache/tvm/issues/15931
    examples:
      options: {qdq: fuse}
      pass:
        - >-
          (int8[1,4,3] x, int8[3,6] W, float S, int8 Z) => (y)
          { a = DequantizeLinear(x, S, Z) w = DequantizeLinear(W, S, Z) m = MatMul(a, w) y = QuantizeLinear(m, S, Z) }
      fail:
        - >-
          (int8[1,4,3] x, int8[3,6] W, float S, int8 Z, float[6] Ws, int8[6] Wz) => (y)
          { a = DequantizeLinear(x, S, Z) w = DequantizeLinear(W, Ws, Wz) m = MatMul(a, w) y = QuantizeLinear(m, S, Z) }

  - id: relay/fused-gemm-per-channel
    ops: [Gemm]
    versions: "<0.11"
    when: integer and bias
    require: weight_scales == 1
    otherwise: rejected
    message: under qdq=fuse, a Gemm with a bias needs one weight scale, got {weight_scales}
    why: The bias becomes a qnn.add whose output scale is a vector, which fails type checking.
    advice: Quantize the weights of Gemm per tensor, or leave qdq at keep.
    source: https://github.com/apache/tvm/pull/13578
    evidence: source
    examples:
      options: {qdq: fuse}
      pass:
        - >-
          (int8[1,3] x, int8[3,6] W, float[6] B, float S, int8 Z) => (y)
          { a = DequantizeLinear(x, S, Z) w = DequantizeLinear(W, S, Z) m = Gemm(a, w, B) y = QuantizeLinear(m, S, Z) }
      fail:
        - >-
          (int8[1,3] x, int8[3,6] W, float[6] B, float S, int8 Z, float[6] Ws, int8[6] Wz) => (y)
          { a = DequantizeLinear(x, S, Z) w = DequantizeLinear(W, Ws, Wz) m = Gemm(a, w, B) y = QuantizeLinear(m, S, Z) }

  - id: relay/integer-form-changed
    ops: [Sqrt, Exp, Erf, Sigmoid, Tanh, Abs, Log, LeakyRelu, Pad, AveragePool]
    versions: ">=0.8,<0.18"
    when: integer
    require: not integer_form_was_wrong
    otherwise: unknown
    message: the integer form of {op} was corrected after this release
    why: It took a wrong scale, zero point or type, which changes the result by an amount that depends on their values.
    advice: Use TVM 0.18 or later, or leave qdq at keep.
    source: https://github.com/apache/tvm/blob/v0.9.0/python/tvm/relay/transform/fake_quantization_to_integer.py
    evidence: source
    examples:
      target: acl@0.9
      options: {qdq: fuse}
      pass: ['(int8[4] x, float S, int8 Z) => (y) { a = DequantizeLinear(x, S, Z) y = Sigmoid(a) }']
      fail: ['(int8[4] x, float S, int8 Z) => (y) { a = DequantizeLinear(x, S, Z) s = Sigmoid(a) y = QuantizeLinear(s, S, Z) }']
