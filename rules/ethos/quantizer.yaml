# The quantizer goes by PyTorch's op names. What it does not know stays in float, and so on the host.
chains:
  adaptive_pool_1d:
    - {ops: [Unsqueeze], when: "x.rank == 3 and axes == [-2]"}
    - {ops: [ReduceMean, AveragePool], when: "op == 'AveragePool' or axes == [-1, -2]"}
    - {ops: [Squeeze], when: "axes == [-2]"}
  log_sigmoid: [{ops: [Sigmoid]}, {ops: [Log]}]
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
    - {ops: [Sigmoid, Log], when: log_sigmoid, value: "'F.logsigmoid'"}
    - {ops: [MatMul], when: w.rank == 1, value: "'a product with a vector'"}
    - {ops: [Where], when: "inputs[2].constant and inputs[2].rank == 0", value: "'torch.where with a number'"}
    - {ops: [Trilu], when: upper == 1, value: "'triu'"}
    - {ops: [Unsqueeze, ReduceMean, AveragePool, Squeeze], when: adaptive_pool_1d, value: "'adaptive_avg_pool1d'"}
    - {ops: [GlobalAveragePool], when: x.rank != 4, value: "'adaptive pooling other than 2-D'"}
    - {ops: [Transpose, GatherND], when: nearest_exact, value: "'a nearest-exact resize'"}
    - {ops: [Pow, ReduceMean, Add, Sqrt, Reciprocal, Mul], when: rms_norm_module, value: "'nn.RMSNorm'"}
    - {ops: [Mul], when: "w.constant and x.producer.op == 'Mul' and x.producer.rms_norm_module", value: "'nn.RMSNorm'"}
    - {ops: [ReduceMean], when: "x.rank == 5 and axes == [-1, -2, -3]", value: "'adaptive_avg_pool3d'"}
  # A less usual PyTorch op that exports to this node too, and that the quantizer does not know.
  unknown_twin:
    - {ops: [Pow], when: "surely(flat(w.value) == [2]) and not rms_norm", value: "'torch.square'"}
    - {ops: [Transpose], when: "perm == [0, 2, 1, 3, 4] and x.producer.x.rank == 4", value: "'F.channel_shuffle'"}
    - {ops: [Conv], when: unbatched, value: "'a convolution called without a batch axis'"}
    - ops: [Sqrt]
      when: x.producer.op == 'Div' and x.producer.x.producer.x.producer.op == 'ReduceMean'
      value: "'torch.std'"
  positive_base:
    - versions: ">=1.6"
      value: >-
        x.producer.op == 'Clip' and surely(min(x.producer.inputs[1].value) > 0)
        or x.producer.op == 'Add' and x.producer.x.producer.op == 'Abs' and surely(min(x.producer.w.value) > 0)
  constant_exponent: w.constant and w.size == 1
  same_padding: >-
    pads_begin != pads_end and max(strides) == 1 and output_size == input_size
    and all(0 <= end - begin <= 1 for begin, end in zip(pads_begin, pads_end))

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
      Sigmoid, Log, MatMul, Where,
    ]
    require: not unknown_to_quantizer
    otherwise: fallback
    message: the quantizer does not know {unknown_to_quantizer}
    why: The quantizer goes by PyTorch's op names. An op that it does not know stays in float, which the NPU cannot run.
    advice: >-
      Write it with simpler ops: x * tanh(softplus(x)) for Mish, x * rsqrt(x.pow(2).mean(-1, keepdim=True) + eps) for
      RMSNorm, x.mean(-1) for adaptive pooling, x / x.norm(...).clamp(min=eps) for F.normalize,
      masked_fill for torch.where with a number. Leave argmax and topk to the application.
    rewrite: [decompose-activation, decompose-normalization]
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/quantizer/quantizer_support.py
    evidence: run
    examples:
      pass: ['(float[4] x) => (y) { s = Softplus(x) t = Tanh(s) y = Mul(x, t) }']
      fail:
        - '(float[4] x) => (y) { y = Mish(x) }'
        - '(float[1,2,8] x) => (y) { y = GlobalAveragePool(x) }'

  - id: ethos/max-with-indices
    ops: [ReduceMax, ReduceMin]
    require: not with_indices
    otherwise: rejected
    message: it looks like torch.{'max' if op == 'ReduceMax' else 'min'}(x, dim) with its indices in use
    why: The quantizer turns that op into amax or amin, and raises if the indices are used.
    advice: Get the values with torch.amax or torch.amin, apart from the indices.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/_passes/convert_minmax_pass.py
    evidence: run
    examples:
      pass: ['(float[4,8] x) => (y) <int64[1] a = {1}> { y = ReduceMax(x, a) }']
      fail: ['(float[4,8] x) => (y, i) <int64[1] a = {1}> { y = ReduceMax(x, a) i = ArgMax<axis=1>(x) }']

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

  - id: ethos/batch-norm-before-1.4
    ops: [BatchNormalization]
    versions: "<1.4"
    require: fused_conv
    otherwise: fallback
    message: needs a convolution straight before it
    why: This release's quantizer knows a batch norm only as part of a convolution.
    advice: Use a newer ExecuTorch, or write it as a multiplication and an addition.
    rewrite: fold-batchnorm
    source: https://github.com/pytorch/executorch/blob/v1.3.0/backends/arm/quantizer/quantization_annotator.py
    evidence: source
    examples:
      pass:
        - >-
          (float[1,2,4,4] x, float[2,2,1,1] W, float[2] S) => (y)
          { c = Conv(x, W) y = BatchNormalization(c, S, S, S, S) }
      fail: ['(float[1,2,4,4] x, float[2] S) => (y) { y = BatchNormalization(x, S, S, S, S) }']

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

  - id: ethos/maybe-functional-relu6
    ops: [Clip]
    when: clips_at_zero and flat(attr('max')) == [6] and delegated
    then: note
    message: offloads if it is nn.ReLU6 or clamp, but not if it is F.relu6
    why: All three export to the same Clip, and the quantizer does not know F.relu6.
    advice: Use nn.ReLU6.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/quantizer/arm_quantizer_utils.py
    evidence: run
    examples:
      pass: ['(float[4] x) => (y) <float low = {0}, float high = {1}> { y = Clip(x, low, high) }']
      fail: ['(float[4] x) => (y) <float low = {0}, float high = {6}> { y = Clip(x, low, high) }']

  - id: ethos/maybe-unknown-op
    ops: [Pow, Transpose, Conv, Sqrt]
    versions: ">=1.6"
    when: unknown_twin and delegated
    then: note
    message: offloads unless it comes from {unknown_twin}
    why: That exports to the same ONNX nodes as the form that offloads, but the quantizer leaves it in float.
    advice: Write x ** 2, x.var(...).sqrt(), or view and transpose for a shuffle, and keep a batch axis.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/quantizer/quantizer_support.py
    evidence: run
    examples:
      pass: ['(float[4] x) => (y) { y = Mul(x, x) }']
      fail: ['(float[4] x) => (y) <float two = {2}> { y = Pow(x, two) }']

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
