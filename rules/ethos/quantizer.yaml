# An op on floats offloads only if the quantizer gave it a scale: its own, or one borrowed from a neighbour.
sets:
  borrowing: [
    Relu, Clip, Transpose, Reshape, Flatten, Squeeze, Unsqueeze, Identity, Dropout, Slice, Split, Concat, Pad, Expand,
    Tile, Where, Gather, GatherElements, DepthToSpace, SpaceToDepth, ReduceMax, ReduceMin, GlobalMaxPool,
  ]

chains:
  adaptive_pool_1d:
    - {ops: [Unsqueeze], when: "x.rank == 3 and axes == [-2]"}
    - {ops: [ReduceMean, AveragePool], when: "op == 'AveragePool' or axes == [-1, -2]"}
    - {ops: [Squeeze], when: "axes == [-2]"}
  normalize: [{ops: [ReduceL2]}, {ops: [Clip], when: not has('max')}, {ops: [Expand]}]
  rms_norm:
    - {ops: [Pow], when: "flat(w.value) == [2]"}
    - {ops: [ReduceMean], when: keepdims == 1}
    - {ops: [Add], when: w.constant}
    - {ops: [Sqrt]}
    - {ops: [Reciprocal]}
    - {ops: [Mul]}

define:
  # nn.RMSNorm exports with its axes counted from the front; by hand, people write -1.
  rms_norm_module: rms_norm and min(rms_norm[1].axes) >= 0
  # The PyTorch op behind this node, where the quantizer does not know it.
  unknown_to_quantizer:
    - {ops: [Mish, IsNaN, IsInf, ReduceProd, ReduceLogSumExp, TopK, ArgMax, RMSNormalization], value: op}
    - {ops: [Clip, Expand], when: normalize, value: "'the clamp_min and expand_as in F.normalize'"}
    - {ops: [Trilu], when: upper == 1, value: "'triu'"}
    - {ops: [Unsqueeze, ReduceMean, AveragePool, Squeeze], when: adaptive_pool_1d, value: "'adaptive_avg_pool1d'"}
    - {ops: [GlobalAveragePool], when: x.rank != 4, value: "'adaptive_avg_pool1d' if x.rank == 3 else 'adaptive_avg_pool3d'"}
    - {ops: [Transpose, GatherND], when: nearest_exact, value: "'a nearest-exact resize'"}
    - {ops: [Pow, ReduceMean, Add, Sqrt, Reciprocal, Mul], when: rms_norm_module, value: "'nn.RMSNorm'"}
    - {ops: [Mul], when: "w.constant and x.producer.op == 'Mul' and x.producer.rms_norm_module", value: "'nn.RMSNorm'"}
  positive_base: >-
    x.producer.op == 'Clip' and surely(min(x.producer.inputs[1].value) > 0)
    or x.producer.op == 'Add' and x.producer.x.producer.op == 'Abs' and surely(min(x.producer.w.value) > 0)
  constant_exponent: w.constant and w.size == 1
  same_padding: >-
    pads_begin != pads_end and max(strides) == 1 and output_size == input_size
    and all(0 <= end - begin <= 1 for begin, end in zip(pads_begin, pads_end))

  # The convolution that this node is quantized with.
  fused_conv:
    - {when: not x.sole_consumer or op == 'Clip' and not clips_at_zero, value: none}
    - ops: [Relu, Clip, BatchNormalization]
      when: x.producer.op in ['Conv', 'ConvTranspose'] and x.producer.own_scale
      value: x.producer
    - {ops: [Relu, Clip], when: "x.producer.op == 'BatchNormalization'", value: x.producer.fused_conv}
  clips_at_zero: surely(flat(attr('min')) == [0]) and has('max')

  borrows:
    - {ops: [$borrowing], value: not (folded or softplus or group_norm or spatial_lookup or window_mask or adaptive_max_pool or fused_conv or unknown_to_quantizer)}
    - value: false
  own_scale:
    - {ops: [GridSample], value: true}
    - {ops: [$without_lowering, Mod], value: false}
    - {ops: [ReduceMax], value: false}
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

support:
  - {when: y.foldable or not live, placement: folded}
  - {ops: [InstanceNormalization, Trilu], versions: ">=1.6"}
  - {ops: [$pools], when: spatial_rank == 1}
  - {ops: [$resizes], versions: ">=1.6", when: "interpolates and mode == 'cubic'", steps: [indices, op]}
  - {ops: [$resizes], versions: ">=1.6", when: interpolates}
  - {ops: [TopK], versions: ">=1.6"}

rules:
  - id: ethos/not-quantized
    ops: [
      Mish, IsNaN, IsInf, ReduceProd, ReduceLogSumExp, TopK, ArgMax, RMSNormalization, Trilu, GlobalAveragePool,
      Unsqueeze, Squeeze, AveragePool, Transpose, GatherND, Pow, ReduceMean, Add, Sqrt, Reciprocal, Mul, Clip, Expand,
    ]
    require: not unknown_to_quantizer
    otherwise: fallback
    message: the quantizer does not know {unknown_to_quantizer}
    why: The quantizer goes by PyTorch's op names. An op that it does not know stays in float, which the NPU cannot run.
    advice: >-
      Write it with simpler ops: x * tanh(softplus(x)) for Mish, x * rsqrt(x.pow(2).mean(-1, keepdim=True) + eps) for
      RMSNorm, x.mean(-1) for adaptive pooling, x / x.norm(...).clamp(min=eps) for F.normalize.
      Leave argmax and topk to the application.
    rewrite: [decompose-activation, decompose-normalization]
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/quantizer/quantizer_support.py
    evidence: run
    examples:
      pass: ['(float[4] x) => (y) { s = Softplus(x) t = Tanh(s) y = Mul(x, t) }']
      fail:
        - '(float[4] x) => (y) { y = Mish(x) }'
        - '(float[1,2,8] x) => (y) { y = GlobalAveragePool(x) }'

  - id: ethos/pool-1d
    ops: [$pools]
    require: spatial_rank != 1
    otherwise: fallback
    message: needs a 2-D pool, got 1-D
    why: The quantizer does not know max_pool1d or avg_pool1d, so they stay in float.
    advice: Unsqueeze to a height of 1, pool in 2-D, and squeeze again.
    rewrite: lift-to-2d
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/quantizer/quantizer_support.py
    evidence: run
    examples:
      pass: ['(float[1,2,1,8] x) => (y) { y = MaxPool<kernel_shape=[1,2]>(x) }']
      fail: ['(float[1,2,8] x) => (y) { y = MaxPool<kernel_shape=[2]>(x) }']

  - id: ethos/pow-exponent
    ops: [Pow]
    require: constant_exponent or positive_base
    otherwise: fallback
    message: needs a constant exponent, or a base that is provably positive
    why: A constant power is a lookup table. Any other becomes exp(y * log(x)), which needs x > 0.
    advice: Clamp the base to a positive minimum first.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/quantizer/quantizer_support.py
    evidence: run
    examples:
      pass: ['(float[4] x, float P) => (y) { y = Pow(x, P) }']
      fail: ['(float[4] x, float[4] p) => (y) { y = Pow(x, p) }']

  - id: ethos/grouped-transposed-conv
    ops: [ConvTranspose]
    versions: ">=1.2"
    require: group == 1
    otherwise: fallback
    why: The backend cannot split a transposed convolution whose weights are quantized per channel.
    advice: Use one ConvTranspose2d per group and torch.cat, or quantize this layer with is_per_channel=False.
    rewrite: split-grouped-conv
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/operator_support/convolution_support.py
    evidence: run
    examples:
      pass: ['(float[1,4,4,4] x, float[4,2,2,2] W) => (y) { y = ConvTranspose(x, W) }']
      fail: ['(float[1,4,4,4] x, float[4,2,2,2] W) => (y) { y = ConvTranspose<group=2>(x, W) }']

  - id: ethos/same-padding
    ops: [Conv]
    require: not same_padding
    otherwise: fallback
    message: pads {pads} look like padding="same" with an even kernel
    why: PyTorch adds the odd row with a pad of its own after quantization, which leaves the convolution in float.
    advice: Call F.pad yourself and give the convolution no padding.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/operator_support/tosa_supported_operators.py
    evidence: run
    examples:
      pass: ['(float[1,2,8,8] x, float[2,2,3,3] W) => (y) { y = Conv<pads=[1,1,1,1]>(x, W) }']
      fail: ['(float[1,2,8,8] x, float[2,2,4,4] W) => (y) { y = Conv<pads=[1,1,2,2]>(x, W) }']

  - id: ethos/maybe-separate-pad
    ops: [Conv]
    when: same_padding
    then: note
    message: offloads if the module pads with F.pad rather than padding="same"
    why: The exporter folds F.pad into the Conv, so both give the same ONNX node.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/operator_support/tosa_supported_operators.py
    evidence: run
    examples:
      pass: ['(float[1,2,8,8] x, float[2,2,3,3] W) => (y) { y = Conv<pads=[1,1,1,1]>(x, W) }']
      fail: ['(float[1,2,8,8] x, float[2,2,4,4] W) => (y) { y = Conv<pads=[1,1,2,2]>(x, W) }']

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
    when: borrows and y.dtype == 'float32'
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

  - id: ethos/maybe-functional-relu6
    ops: [Clip]
    when: clips_at_zero and flat(attr('max')) == [6] and not fused_conv and x.producer.op != 'Add' and delegated
    then: note
    message: offloads if it is nn.ReLU6 or clamp, but not if it is F.relu6
    why: All three export to the same Clip, and the quantizer does not know F.relu6.
    advice: Use nn.ReLU6.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/quantizer/arm_quantizer_utils.py
    evidence: run
    examples:
      pass: ['(float[4] x) => (y) <float low = {0}, float high = {1}> { y = Clip(x, low, high) }']
      fail: ['(float[4] x) => (y) <float low = {0}, float high = {6}> { y = Clip(x, low, high) }']

  - id: ethos/maybe-rms-norm-module
    ops: [ReduceMean]
    when: rms_norm
    then: note
    message: >-
      an RMS norm offloads if it is written by hand, but not as nn.RMSNorm; axes {axes} suggest the
      {'second' if rms_norm_module else 'first'}
    why: Both export to the same nodes, and the quantizer does not know rms_norm.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/quantizer/quantizer_support.py
    evidence: run
    examples:
      pass: ['(float[2,8] x) => (y) <int64[1] a = {-1}> { y = ReduceMean(x, a) }']
      fail:
        - >-
          (float[2,8] x, float E) => (y) <float two = {2}, int64[1] a = {-1}>
          { p = Pow(x, two) m = ReduceMean(p, a) s = Add(m, E) q = Sqrt(s) r = Reciprocal(q) y = Mul(x, r) }
