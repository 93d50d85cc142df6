# The quantizer goes by PyTorch's op names. What it does not know stays in float, and so on the host.
sets:
  # It observes these, or the ops that it breaks them into, and gives each a scale of its own.
  observed_ops: [
    abs, acos, acosh, adaptive_avg_pool2d, add, addmm, asin, asinh, atan, atanh, avg_pool2d, batch_norm, bmm, ceil, celu,
    conv1d, conv2d, conv3d, conv_transpose2d, cos, cosh, cosine_similarity, cumsum, div, einsum, elu, embedding, eq, erf,
    erfinv, exp, expm1, floor, floor_divide, full_like, ge, gelu, glu, grid_sampler, group_norm, gru, gt, hardsigmoid,
    hardswish, layer_norm, le, leaky_relu, linalg_vector_norm, linear, log, log10, log1p, log_softmax, logit, lstm,
    lstm_cell, lt, masked_fill, matmul, max_pool2d, maximum, mean, minimum, mm, mul, ne, neg, pow, prelu, reciprocal,
    remainder, rnn_relu, rnn_tanh, round, rsqrt, rsub, scaled_dot_product_attention, selu, sigmoid, sign, silu, sin, sinh,
    softmax, softplus, sqrt, sub, sum, tan, tanh, to, tril, upsample_bilinear2d, upsample_nearest2d, var, zeros_like,
  ]
  # These pass values on unchanged, and borrow a neighbour's scale.
  sharing_ops: [
    alias, amax, amin, cat, chunk, clamp, clone, copy, dropout, expand, flatten, flip, gather, hardtanh, index, index_copy,
    index_put, index_select, max, min, pad, permute, pixel_shuffle, pixel_unshuffle, relu, repeat, repeat_interleave,
    reshape, roll, select, select_scatter, slice, slice_scatter, split, split_with_sizes, squeeze, stack, t, tile,
    transpose, unbind, unflatten, unsqueeze, view, view_as, where,
  ]
  # Rules of their own say why these stay on the host.
  refused_elsewhere: [
    adaptive_max_pool1d, adaptive_max_pool2d, adaptive_max_pool3d, avg_pool1d, avg_pool3d, conv_transpose1d,
    conv_transpose3d, fmod, instance_norm, log2, max_pool1d, max_pool3d, upsample_bicubic2d, upsample_linear1d,
    upsample_nearest1d, upsample_nearest3d, upsample_trilinear3d,
  ]

define:
  unknown_to_quantizer:
    doc: The PyTorch op behind it, where the quantizer does not know that op or that form of it.
    cases:
      - {ops: [MatMul], when: w.rank == 1 and torch_op != 'linear', value: "'a product with a vector'"}
      - {ops: [Where], when: where_with_number, value: "'torch.where with a number'"}
      - {ops: [Conv], when: named_padding and spatial_rank == 1, value: "'conv1d with its padding given by name'"}
      - {ops: [ReduceMax, ReduceMin], when: not has('axes') and torch_op != 'any', value: "'max or min without an axis'"}
      - {ops: [Max, Min], when: "torch_op in ['max', 'min']", value: "text('torch.', torch_op, ' of two tensors')"}
      - {ops: [Cast], when: "x.producer.op in ['ArgMax', 'TopK']", value: x.producer.torch_op}
      - {ops: [Add, Sub, Mul], when: promotes_an_operand, value: "'arithmetic between floats and a mask or integers'"}
      - {when: by_lookup or blends_lookups, value: "'a nearest-exact or 1-D resize'"}
      - {when: torch_op == none, value: none}
      - {when: too_new_for_quantizer, value: torch_op}
      - {when: torch_op in observed_ops or torch_op in sharing_ops, value: none}
      # An op on integers or masks counts as quantized.
      - {when: "any(t.dtype in ['float32', 'float16'] for t in operands + [y])", value: torch_op}
  left_in_float:
    doc: The quantizer keeps its op on the host, so no other limit matters.
    value: any(n.unknown_to_quantizer != none and n.torch_op not in refused_elsewhere for n in unit)
  blends_lookups:
    doc: It is part of a linear nn.Upsample that the exporter wrote as lookups and arithmetic.
    value: "'.Upsample' in source_class and traced and any(n.by_lookup for n in scope_nodes)"
  promotes_an_operand:
    doc: One operand is a mask or an integer tensor in the module, and the exporter added the cast to float.
    value: >-
      traced and any(t.producer.source_name == 'convert_element_type' and t.dtype == 'float32' and not t.foldable
                     and t.producer.x.dtype in ['bool', 'int32', 'int64'] for t in operands)
  where_with_number:
    doc: It is torch.where with a Python number for one of its choices. masked_fill, which is known, has the number first.
    cases:
      - when: traced
        value: source_name == 'where' and not composite_op and any(t.constant and t.rank == 0 for t in operands[1:])
    value: input('Y').constant and input('Y').rank == 0 and not composite_op
  logarithms_without_lowering:
    doc: The logarithms that the profile lacks.
    value: "['log2']"
  positive_base:
    doc: The base of a Pow is clamped above 0, or is an absolute value plus a positive number.
    cases:
      - versions: ">=1.6"
        value: x.producer.clamps_above_zero or x.producer.shifts_magnitude
  clamps_above_zero:
    doc: It clamps to a positive minimum.
    value: op == 'Clip' and surely(min(input('min').value) > 0)
  shifts_magnitude:
    doc: It adds a positive number to an absolute value.
    value: op == 'Add' and x.producer.op == 'Abs' and surely(min(w.value) > 0)
  constant_exponent:
    doc: The exponent of a Pow is one number.
    value: input('Y').constant and input('Y').size == 1

support:
  - {when: y.foldable or not live, placement: folded}
  - {when: left_in_float or torch_op == 'adaptive_max_pool1d'}
  - {ops: [InstanceNormalization, Trilu]}
  - {ops: [$pools], when: spatial_rank == 1}
  - {ops: [$resizes], when: "interpolates and not resizes_2d and mode != 'nearest'", steps: [{name: indices, aside: true}, op]}
  - {ops: [$resizes], when: interpolates}

rules:
  - id: ethos/not-quantized
    when: torch_op not in refused_elsewhere and op not in without_lowering and (lead == node or not lead.unknown_to_quantizer)
    require: not unknown_to_quantizer
    otherwise: fallback
    guess: guessed or op == 'Where' and not traced
    message: the quantizer does not know {unknown_to_quantizer}
    why: The quantizer goes by PyTorch's op names. An op that it does not know stays in float, which the NPU cannot run.
    advice:
      - {when: too_new_for_quantizer, text: Use a newer ExecuTorch.}
      - {when: torch_op == 'mish', text: Write x * torch.tanh(F.softplus(x)).}
      - {when: "torch_op[-1] == '_'", text: "Use {torch_op[:-1]}, which does not work in place."}
      - {when: torch_op == 'relu6', text: Use nn.ReLU6.}
      - {when: torch_op == 'rms_norm', text: "Write x * torch.rsqrt(x.pow(2).mean(-1, keepdim=True) + eps) * weight."}
      - {when: torch_op == 'std', text: Write torch.sqrt(x.var(...) + eps).}
      - {when: torch_op == 'square', text: Write x * x.}
      - {when: torch_op == 'log_sigmoid', text: Write -F.softplus(-x).}
      - {when: torch_op == 'adaptive_avg_pool1d', text: "Write x.mean(-1, keepdim=True), or pool in 2-D with a height of 1."}
      - {when: torch_op == 'adaptive_avg_pool3d', text: "Write x.mean((2, 3, 4), keepdim=True)."}
      - {when: torch_op == 'channel_shuffle', text: "Write the shuffle with view, transpose and reshape."}
      - when: normalize or torch_op == 'clamp_min' and x.producer.torch_op == 'linalg_vector_norm'
        text: In place of F.normalize, write x / torch.linalg.vector_norm(x, dim=..., keepdim=True).clamp(min=eps).
      - {when: "torch_op in ['clamp_min', 'clamp_max', 'clip']", text: Use x.clamp(...).}
      - when: torch_op in ['expand_as', 'broadcast_to']
        text: Leave {torch_op} out and let the next op broadcast, or use expand.
      - {when: "torch_op in ['swapaxes', 'mT']", text: Use transpose.}
      - {when: "torch_op in ['narrow', 'diff']", text: Write it with slices.}
      - {when: torch_op == 'reshape_as', text: Use reshape.}
      - {when: torch_op == 'linalg_norm', text: Use torch.linalg.vector_norm.}
      - {when: torch_op == 'logsumexp', text: "Write x.exp().sum(...).log(), after subtracting x.amax(...)."}
      - {when: torch_op == 'triu', text: "Register the mask as a float buffer, and multiply by it."}
      - {when: "torch_op in ['gru_cell', 'rnn_tanh_cell']", text: Use nn.GRU or nn.RNN on a sequence of length 1.}
      - {when: by_lookup or blends_lookups, text: Use mode="nearest" on a rank-4 input.}
      - {when: promotes_an_operand, text: "Write it with relu, clamp, minimum or maximum, or keep both operands in float."}
      - {ops: [ArgMax, TopK, Cast], text: "Return the scores, and leave {unknown_to_quantizer} to the application."}
      - {ops: [Conv], text: "Give the padding as a number, or call F.pad first."}
      - {ops: [MatMul], text: "Unsqueeze the vector to a matrix, and squeeze the result."}
      - {ops: [Where], when: where_with_number, text: "Write it with clamp, or multiply by a float mask."}
      - {ops: [ReduceMax, ReduceMin], text: "Use torch.amax or torch.amin, and name every axis."}
      - {ops: [Max, Min], text: Use torch.maximum or torch.minimum.}
      - text: Write {torch_op} with simpler ops, or move it to the start or the end of the module.
    rewrite: [decompose-activation, decompose-normalization]
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/quantizer/quantizer_support.py
    evidence: run
    examples:
      pass:
        - >-
          (float[4] x) => (y) <float t = {20}>
          { s = Softplus(x) g = Greater(x, t) p = Where(g, x, s) h = Tanh(p) y = Mul(x, h) }
        - {graph: '(float[4] x, float Low, float High) => (y) { y = Clip(x, Low, High) }', torch: {y: aten.hardtanh.default}}
      fail:
        - '(float[4] x) => (y) { y = Mish(x) }'
        - '(float[1,2,8] x) => (y) { y = GlobalAveragePool(x) }'
        - {graph: '(float[4] x, float Low, float High) => (y) { y = Clip(x, Low, High) }', torch: {y: aten.relu6.default}}

  - id: ethos/cosine-similarity-axis
    ops: [ReduceSum]
    versions: ">=1.4"
    when: torch_op == 'cosine_similarity'
    require: "[a % x.rank for a in axes] == [1]"
    otherwise: rejected
    guess: guessed
    message: cosine_similarity needs dim=1, got {axes}
    why: The quantizer's decomposition always sums over axis 1. That fails, or is wrong where both axes have one size.
    advice: Transpose so that the compared axis is axis 1, or write the sums by hand.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/_passes/decompose_cosine_similarity_pass.py
    evidence: run
    examples:
      pass:
        - graph: '(float[1,4,8] x) => (y) <int64[1] a = {1}> { y = ReduceSum(x, a) }'
          torch: {y: aten.sum.dim_IntList in torch.nn.modules.distance.CosineSimilarity}
      fail:
        - graph: '(float[1,4,8] x) => (y) <int64[1] a = {-1}> { y = ReduceSum(x, a) }'
          torch: {y: aten.sum.dim_IntList in torch.nn.modules.distance.CosineSimilarity}
        - '(float[1,4,8] x, float[1,4,8] k) => (y) <int64[1] a = {-1}, float e = {1e-8}, float K = {2}>
           { p = Mul(x, k) ["/ReduceSum"] d = ReduceSum<keepdims=0>(p, a) q = Mul(x, x) s = ReduceSum<keepdims=0>(q, a)
             n = Mul(s, K) r = Sqrt(n) m = Max(r, e) y = Div(d, m) }'

  - id: ethos/max-with-indices
    ops: [ReduceMax, ReduceMin]
    require: not with_indices
    otherwise: rejected
    guess: not traced
    message: torch.{'max' if op == 'ReduceMax' else 'min'}(x, dim) has its indices in use
    why: The quantizer turns that op into amax or amin, and raises if the indices are used.
    advice: Get the values with torch.amax or torch.amin, apart from the indices.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/_passes/convert_minmax_pass.py
    evidence: run
    examples:
      pass: ['(float[4,8] x) => (y) <int64[1] a = {1}> { y = ReduceMax(x, a) }']
      fail: ['(float[4,8] x) => (y, i) <int64[1] a = {1}> { y = ReduceMax(x, a) i = ArgMax<axis=1>(x) }']

  - id: ethos/pool-1d
    ops: [$pools]
    when: not composite_op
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
    when: not left_in_float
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
    versions: "<1.5"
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
    versions: ">=1.4"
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
    when: named_padding and not left_in_float
    require: pads_begin == pads_end
    otherwise: fallback
    guess: not traced and not older_export
    message: padding="same" with an even kernel gives the uneven pads {pads}
    why: PyTorch adds the odd row with a pad of its own after quantization, which leaves the convolution in float.
    advice: Call F.pad yourself and give the convolution no padding.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/operator_support/tosa_supported_operators.py
    evidence: run
    examples:
      pass: ['(float[1,2,8,8] x, float[2,2,3,3] W) => (y) { y = Conv<pads=[1,1,1,1]>(x, W) }']
      fail: ['(float[1,2,8,8] x, float[2,2,4,4] W) => (y) { y = Conv<pads=[1,1,2,2]>(x, W) }']
