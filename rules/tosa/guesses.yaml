# Every guess at the PyTorch op behind a node. They serve where the exporter left no trace of that op.
patterns:
  softplus:
    doc: F.softplus from the dynamo exporter, which passes large values through.
    match:
      - |
        soft = Softplus(x)
        large = Greater(x, threshold)
        y = Where(large, x, soft)
      - |
        scaled = Mul(x, _)
        steep = Softplus(scaled)
        soft = Div(steep, _)
        large = Greater(scaled, threshold)
        y = Where(large, x, soft)
    when: threshold.constant
  mish:
    doc: F.mish from the older exporter. Written by hand it gives the same nodes, and offloads.
    match: |
      soft = Softplus(x)
      gate = Tanh(soft)
      y = Mul(x, gate)
  log_sigmoid:
    doc: F.logsigmoid.
    match: |
      gate = Sigmoid(x)
      y = Log(gate)
  other_logarithm:
    doc: torch.log2 or torch.log10, as a natural logarithm divided by that of the base.
    match: |
      natural = Log(x)
      y = Div(natural, divisor)
    when: divisor.size == 1 and min(abs(max(divisor.value) - of_base) for of_base in [0.6931472, 2.3025851]) < 0.000001
  softshrink:
    doc: F.softshrink from the older exporter.
    match: |
      above = Greater(x, _)
      lowered = Sub(x, _)
      upper_part = Where(above, lowered, _)
      below = Less(x, _)
      raised = Add(x, _)
      lower_part = Where(below, raised, _)
      y = Add(upper_part, lower_part)
  hardshrink:
    doc: F.hardshrink from the older exporter.
    match: |
      above = Greater(x, _)
      below = Less(x, _)
      above_again = Cast(above)
      below_again = Cast(below)
      outside = Or(above_again, below_again)
      y = Where(outside, x, _)
  floor_divide:
    doc: x // y from the older exporter, which truncates through int64.
    match: |
      quotient = Div(x, _)
      whole = Cast(quotient)
      y = Cast(whole)
    when: whole.dtype == 'int64' and y.dtype == x.dtype
  group_norm:
    doc: F.group_norm, as an instance norm over the groups.
    match: |
      groups = Reshape(x, _)
      normal = InstanceNormalization(groups)
      y = Reshape(normal, _)
    when: groups.rank == 3 and y.rank == x.rank
  rms_norm:
    doc: An RMS norm from the dynamo exporter, with its gain if it has one. nn.RMSNorm counts its axes from the front.
    match:
      - |
        squares = Pow(x, two)
        mean_square = ReduceMean(squares)
        shifted = Add(mean_square, _)
        root = Sqrt(shifted)
        inverse = Reciprocal(root)
        y = Mul(x, inverse)
    when: flat(two.value) == [2] and mean_square.producer.keepdims == 1
  deviation:
    doc: torch.std, with or without Bessel's correction.
    match:
      - |
        centre = ReduceMean(x)
        offset = Sub(x, centre)
        squares = Mul(offset, offset)
        variance = ReduceMean(squares)
        y = Sqrt(variance)
      - |
        centre = ReduceMean(x)
        offset = Sub(x, centre)
        squares = Mul(offset, offset)
        variance = ReduceMean(squares)
        total = Mul(variance, _)
        corrected = Div(total, _)
        y = Sqrt(corrected)
      - |
        centre = ReduceMean(x)
        offset = Sub(x, centre)
        squares = Mul(offset, offset)
        variance = ReduceMean(squares)
        total = Mul(variance, _)
        corrected = Div(total, _)
        kept = Reshape(corrected, _)
        y = Sqrt(kept)
  normalize:
    doc: The divisor in F.normalize, which calls clamp_min and expand_as.
    match: |
      norm = ReduceL1|ReduceL2(x)
      floored = Clip(norm)
      y = Expand(floored, _)
    when: not floored.producer.has_upper_bound
  older_cosine:
    doc: F.cosine_similarity from the older exporter, which takes one root of both squared norms.
    match: |
      products = Mul(x, other)
      dot = ReduceSum(products)
      squared_norms = Mul(_, _)
      norms = Sqrt(squared_norms)
      floored = Max(norms, eps)
      y = Div(dot, floored)
    when: eps.constant and all(t.producer.op == 'ReduceSum' or t.constant for t in squared_norms.producer.operands)
  any_true:
    doc: torch.any, as the maximum of a mask.
    match: |
      numbers = Cast(mask)
      largest = ReduceMax(numbers, _)
      y = Cast(largest)
    when: mask.dtype == 'bool' and numbers.dtype == 'int64' and y.dtype == 'bool'
  unbatched:
    doc: A layer that was called without a batch axis.
    match: |
      batch = Unsqueeze(x, _)
      result = AveragePool|Conv(batch)
      y = Squeeze(result, _)
    when: x.rank == 3 and batch.producer.axes == [0] and y.producer.axes == [0]
  adaptive_pool_1d:
    doc: Adaptive 1-D pooling from the dynamo exporter, as a 2-D pool of height 1.
    match: |
      row = Unsqueeze(x, _)
      pooled = ReduceMean|AveragePool|ReduceMax|MaxPool(row)
      y = Squeeze(pooled, _)
    when: x.rank == 3 and row.producer.axes == [-2] and y.producer.axes == [-2]
  spatial_lookup:
    doc: The last two axes indexed by constants, for a nearest-exact resize or for pooling windows of uneven sizes.
    match: |
      spatial_first = Transpose(x)
      picked = GatherND(spatial_first, positions)
      y = Transpose(picked)
    when: positions.constant and spatial_first.producer.perm == [2, 3, 0, 1]

flows:
  holds_windows:
    doc: It holds the uneven windows of an adaptive average pool, or a part of their sum.
    cases:
      - {ops: [Transpose], value: spatial_lookup.y == tensor and spatial_lookup.positions.rank == 5}
      - {ops: [Where, Gather, Add], value: any(t.holds_windows for t in operands)}

define:
  older_export:
    doc: The older exporter wrote it, which records only the modules that a node is in.
    value: "not source_op and not rewritten and name[:1] == '/'"
  has_upper_bound:
    doc: A Clip with a maximum.
    value: has('max')
  pools_adaptively:
    doc: It is what the dynamo exporter makes of adaptive_avg_pool2d, or a part of that.
    cases:
      - {ops: [Transpose, GatherND], value: spatial_lookup.positions.rank == 5}
      - {ops: [ReduceMean], value: "x.holds_windows or x.rank == 4 and axes == [-1, -2] and keepdims == 1"}
      - {ops: [AveragePool], value: "x.rank == 4 and len(source_args) == 3 and kernel_shape == strides"}
      - {ops: [Where, Gather, Add, Div], value: any(t.holds_windows for t in operands)}
    value: false

  guessed_op:
    doc: The likeliest PyTorch op behind it, going by the nodes around it.
    cases:
      - {when: rewritten, value: guessed_from_nodes if softplus or group_norm else none}
      # The dynamo exporter breaks these up before it records anything.
      - ops: [Unsqueeze, Squeeze, ReduceMean, AveragePool, ReduceMax, MaxPool]
        when: adaptive_pool_1d
        value: "'adaptive_max_pool1d' if 'Max' in adaptive_pool_1d.pooled.producer.op else 'adaptive_avg_pool1d'"
      - {when: pools_adaptively, value: "'adaptive_avg_pool2d'"}
      - {ops: [ReduceMean], when: "x.rank == 5 and axes == [-1, -2, -3]", value: "'adaptive_avg_pool3d'"}
      - {ops: [ReduceMax], when: "x.rank == 4 and axes == [-2, -1] and keepdims == 1", value: "'adaptive_max_pool2d'"}
      - ops: [MaxPool]
        when: "source_name == 'max_pool2d_with_indices' and not outputs[1].used and max(pads) == 0"
        value: "'adaptive_max_pool2d'"
      - {ops: [Transpose, GatherND], when: spatial_lookup.positions.rank == 3, value: "'upsample_nearest_exact2d'"}
      - {ops: [Expand], when: normalize or source_name == 'expand' and expands_to_its_partner, value: "'expand_as'"}
      - {when: traced and variance_then_root, value: "'std'"}
      - {when: traced and rms_norm.shifted.producer.source_op == 'aten.add.Scalar', value: "'rms_norm'"}
      - {when: traced and in_cosine_similarity, value: "'cosine_similarity'"}
      - {when: not traced, value: guessed_from_older_export or guessed_from_nodes}
  expands_to_its_partner:
    doc: It spells out every size, and its one user combines it with a tensor of that shape, as in x * y.expand_as(x).
    value: >-
      -1 not in flat(source_args[1]) and y.sole_consumer.op in ['Add', 'Sub', 'Mul', 'Div']
      and surely(y.sole_consumer.x.shape == y.sole_consumer.w.shape) and x.rank == y.rank
  in_cosine_similarity:
    doc: It is part of cosine_similarity, whose norms the exporter clamps with a tensor where F.normalize has a number.
    cases:
      - {ops: [Clip, Max], value: source_op == 'aten.clamp_min.Tensor' and x.producer.source_name == 'linalg_vector_norm'}
      - {ops: [Div], value: "w.producer.op in ['Clip', 'Max'] and w.producer.in_cosine_similarity"}
      - {ops: [Mul], value: "any(t.producer.op == 'Div' and t.producer.in_cosine_similarity for t in operands)"}
      - {ops: [ReduceSum], value: x.producer.op == 'Mul' and x.producer.in_cosine_similarity}
  guessed_from_older_export:
    doc: The guesses that rest on the older exporter's habits, and on which nodes share a module.
    cases:
      - {when: not older_export, value: none}
      # It writes every attribute of a plain pool, and fewer for an adaptive one.
      - {ops: [AveragePool], when: not has('pads'), value: "text('adaptive_avg_pool', spatial_rank, 'd')"}
      - ops: [MaxPool]
        when: opset >= 10 and not has('ceil_mode')
        value: "text('adaptive_max_pool', spatial_rank, 'd')"
      - {ops: [Expand], when: "input('shape').producer.op == 'Shape'", value: "'expand_as'"}
      - {ops: [ReduceSum], when: older_cosine, value: "'cosine_similarity'"}
      # nn.ReLU6 would be alone in its module.
      - ops: [Clip]
        when: clips_to_six and (not source_module or any(n != node and not n.y.foldable for n in scope_nodes))
        value: "'relu6'"
  guessed_causal_mask:
    doc: It adds a mask that the older exporter builds from a triangle of ones, between a product and a softmax.
    value: >-
      older_export and x.producer.op == 'MatMul' and y.sole_consumer.op == 'Softmax' and w.foldable
      and w.producer.op == 'Where' and any(n.op == 'Trilu' for n in scope_nodes or model.nodes)
  clips_to_six:
    doc: It clamps to [0, 6].
    value: surely(flat(attr('min')) == [0] and flat(attr('max')) == [6])
  guessed_from_nodes:
    doc: The guesses that need nothing but the nodes.
    cases:
      - {ops: [Softplus, Greater, Where, Mul, Div], when: softplus, value: "'softplus'"}
      - {ops: [Softplus, Tanh, Mul], when: mish, value: "'mish'"}
      - {ops: [Sigmoid, Log], when: log_sigmoid, value: "'log_sigmoid'"}
      - {ops: [Log, Div], when: other_logarithm, value: "'log2' if max(other_logarithm.divisor.value) < 1 else 'log10'"}
      - {ops: [Greater, Less, Sub, Add, Where], when: softshrink, value: "'softshrink'"}
      - {ops: [Greater, Less, Cast, Or, Where], when: hardshrink, value: "'hardshrink'"}
      - {ops: [Div, Cast], when: older_export and floor_divide, value: "'floor_divide'"}
      - {ops: [Reshape, InstanceNormalization], when: group_norm, value: "'group_norm'"}
      - {ops: [ReduceMean, Sub, Mul, Div, Reshape, Sqrt], when: deviation, value: "'std'"}
      - {ops: [Clip], when: normalize, value: "'clamp_min'"}
      - {ops: [Cast, ReduceMax], when: any_true, value: "'any'"}
      - {ops: [Pow, ReduceMean, Add, Sqrt, Reciprocal, Mul], when: rms_norm_layer, value: "'rms_norm'"}
      - {ops: [Mul], when: w.constant and x.producer.rms_norm_layer and x.producer.rms_norm.y == x, value: "'rms_norm'"}
  rms_norm_layer:
    doc: It is part of an RMS norm whose axes count from the front. By hand, people write -1.
    value: rms_norm != none and min(rms_norm.mean_square.producer.axes) >= 0

rules:
  - id: tosa/maybe-adaptive-max-pool
    ops: [MaxPool, ReduceMax]
    when: >-
      guessed and torch_op == 'adaptive_max_pool2d' if op == 'ReduceMax' else
      not (traced or older_export or rewritten) and x.rank == 4 and max(strides) > 3 and kernel_shape == strides
      and max(pads, remainders) == 0 and delegated
    then: note
    message: offloads if it is {'amax' if op == 'ReduceMax' else 'max_pool2d'}, but not if it is adaptive_max_pool2d
    why: Both export to the same ONNX node, and the backend has no adaptive max pooling.
    advice: Use nn.MaxPool2d or torch.amax in place of nn.AdaptiveMaxPool2d.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/operator_support/tosa_profile_supported_op_lists.py
    evidence: run
    examples:
      pass: ['(float[1,2,8,8] x) => (y) { y = MaxPool<kernel_shape=[2,2], strides=[2,2]>(x) }']
      fail:
        - '(float[1,2,8,8] x) => (y) { y = MaxPool<kernel_shape=[4,4], strides=[4,4]>(x) }'
        - '(float[1,2,8,8] x) => (y) <int64[2] a = {-2,-1}> { y = ReduceMax(x, a) }'

  - id: tosa/maybe-unbatched-pool
    ops: [AveragePool]
    versions: ">=1.6"
    when: unbatched
    then: risk
    message: lowering raises if the module calls the pool on a rank-3 input, rather than unsqueezing it first
    why: Both export to the same nodes, and the backend's average pool unpacks four sizes.
    advice: Give the input a batch axis.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/_passes/decompose_avg_pool2d_pass.py
    evidence: run
    examples:
      pass: ['(float[1,2,8,8] x) => (y) { y = AveragePool<kernel_shape=[2,2]>(x) }']
      fail:
        - >-
          (float[2,8,8] x) => (y) <int64[1] a = {0}>
          { u = Unsqueeze(x, a) p = AveragePool<kernel_shape=[2,2]>(u) y = Squeeze(p, a) }
