# An op on floats offloads only if the quantizer gave it a scale: its own, or one borrowed from a neighbour.
sets:
  borrowing: [
    Relu, Clip, Transpose, Reshape, Flatten, Squeeze, Unsqueeze, Identity, Dropout, Slice, Split, Concat, Pad, Expand,
    Tile, Where, Gather, GatherElements, DepthToSpace, SpaceToDepth, ReduceMax, ReduceMin, GlobalMaxPool,
  ]

define:
  # The convolution that this node is quantized with.
  fused_conv:
    - {when: not x.sole_consumer or op == 'Clip' and not clips_at_zero, value: none}
    - ops: [Relu, Clip, BatchNormalization]
      when: x.producer.op in ['Conv', 'ConvTranspose'] and x.producer.own_scale
      value: x.producer
    - {ops: [Relu, Clip], when: "x.producer.op == 'BatchNormalization'", value: x.producer.fused_conv}
  clips_at_zero: surely(flat(attr('min')) == [0]) and has('max')

  borrows:
    - ops: [$borrowing]
      value: >-
        not (folded or softplus or group_norm or spatial_lookup or window_mask or adaptive_max_pool or fused_conv
             or unknown_to_quantizer)
    - value: false
  own_scale:
    - {ops: [GridSample], value: true}
    - {ops: [$without_lowering, Mod], value: false}
    - {ops: [ReduceMax], value: false}
    - {ops: [Log, Div], when: log2, value: false}
    - {ops: [InstanceNormalization], value: len(group_norm) > 0}
    - {ops: [$pools], value: "spatial_rank == 2 and not outputs[1].used and not adaptive_pool_1d"}
    - {ops: [ConvTranspose], value: spatial_rank == 2}
    - {ops: [$resizes], value: resizes_2d}
    - {ops: [Pow], value: (constant_exponent or positive_base) and not rms_norm_module}
    - {ops: [Cast], value: "x.dtype in ['int8', 'int16', 'int32']"}
    - value: not (borrows or unknown_to_quantizer)
  quantized: own_scale or borrowed_scale

regions:
  borrowed_scale:
    member: borrows
    value: >-
      any(any(t.is_input or t.dtype == 'float32' and t.producer.own_scale and not t.foldable for t in n.operands)
          or any(t.is_output or t.dtype == 'float32' and any(user.own_scale for user in t.consumers) for t in n.outputs)
          for n in nodes)

rules:
  - id: ethos/fused-with-host-conv
    ops: [Relu, Clip, BatchNormalization]
    when: fused_conv and not symbolic
    require: fused_conv.delegated
    otherwise: fallback
    message: it is quantized together with {fused_conv.name}, which is on the host
    why: No scale is kept between a convolution and its batch norm or ReLU, so they cannot be parted.
    advice: Mend the convolution, and this follows it.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/quantizer/quantizer_support.py
    evidence: run
    examples:
      pass: ['(float[1,4,4,4] x, float[4,2,2,2] W) => (y) { c = ConvTranspose(x, W) y = Relu(c) }']
      fail: ['(float[1,4,4,4] x, float[4,2,2,2] W) => (y) { c = ConvTranspose<group=2>(x, W) y = Relu(c) }']

  - id: ethos/no-scale-to-borrow
    ops: [$borrowing]
    versions: ">=1.4"
    when: y.dtype == 'float32' and not symbolic and borrows
    require: borrowed_scale
    otherwise: fallback
    message: none of its neighbours is quantized
    why: This op only borrows the scale of a quantized op, graph input or graph output that it touches.
    advice: Mend one of the host ops next to it.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/quantizer/arm_quantizer_utils.py
    evidence: run
    examples:
      pass: ['(float[4] x) => (y) { a = Mish(x) r = Relu(a) y = Tanh(r) }']
      fail: ['(float[4] x) => (y) { a = Mish(x) r = Relu(a) y = Mish(r) }']

  - id: ethos/borrowed-scale-before-1.4
    ops: [$borrowing]
    versions: "<1.4"
    when: borrows and y.dtype == 'float32' and delegated
    require: borrowed_scale
    otherwise: unknown
    message: none of its neighbours is quantized, so it may stay in float
    why: Older releases use another quantizer, which has not been compared on ops between two host ops.
    source: https://github.com/pytorch/executorch/blob/v1.3.0/backends/arm/quantizer/quantization_annotator.py
    evidence: source
    examples:
      pass: ['(float[2,4,4] x) => (y) { a = Det(x) r = Relu(a) y = Tanh(r) }']
      fail: ['(float[4,4,4,4] x) => (y) { a = Det(x) r = Relu(a) y = Det(r) }']
