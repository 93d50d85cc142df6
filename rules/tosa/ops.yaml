# An op is listed from the first release whose source says what becomes of it. Before that it is unknown.
sets:
  added_in_0_7: [Sin, Cos, Sinh, Atan, Erf, Gelu, Neg, Sqrt, Pow, Round, LeakyRelu, Where]
  added_in_1_0: [Acos, Acosh, Asin, Asinh, Atanh, Cosh, CumSum, Elu, Sign]
  comparisons: [Equal, Greater, GreaterOrEqual, Less, LessOrEqual]
  bitwise: [BitwiseAnd, BitwiseOr, BitwiseXor, BitwiseNot]
  without_lowering: [
    ArgMin, Det, GridSample, ScatterElements, Scatter, NonZero, Unique, NonMaxSuppression, RoiAlign, DeformConv, DFT,
    RandomNormal, RandomNormalLike, RandomUniform, RandomUniformLike, Bernoulli, Multinomial,
  ]

support:
  - ops: [
      Add, Sub, Mul, Div, Sum, Max, Min, Abs, Exp, Log, Reciprocal, Floor, Ceil, Relu, Clip, Sigmoid, Tanh, HardSigmoid,
      HardSwish, Softmax, LogSoftmax, LayerNormalization, BatchNormalization, Gemm, MatMul, And, Or, Xor, Not, Mod,
      Reshape, Flatten, Squeeze, Unsqueeze, Identity, Dropout, Transpose, Slice, Split, Concat, Expand, Tile,
      ReduceSum, ReduceMean, ReduceMax, ReduceMin, ArgMax, Tan,
      $comparisons, $added_in_0_7, $added_in_1_0, $without_lowering,
    ]
  - {ops: [Pad], when: "mode == 'constant'"}
  - {ops: [InstanceNormalization], when: group_norm, versions: ">=0.7"}
  - {ops: [DepthToSpace, SpaceToDepth, ReduceL2], versions: ">=1.1"}
  - {ops: [$bitwise, Swish], versions: ">=1.2"}
  - {ops: [Selu, Celu, Einsum], versions: ">=1.3"}
  - {ops: [IsNaN, IsInf, ReduceProd], versions: "<1.5"}
  - versions: ">=1.6"
    ops: [
      Pad, PRelu, Softplus, Softsign, Mish, IsNaN, IsInf, ReduceProd, ReduceLogSumExp, ReduceL1, RMSNormalization,
    ]
  - {ops: [InstanceNormalization], versions: ">=1.6", steps: [op, reshape]}
  - {ops: [Trilu], versions: ">=1.6", steps: [mask, op]}
  - {ops: [LSTM], versions: ">=1.6", when: "direction != 'reverse' and not (has('activations') or has('P'))"}
  - ops: [GRU]
    versions: ">=1.6"
    when: direction == 'forward' and linear_before_reset == 1 and not has('activations')
  # Shapes that are not static: see tosa/symbolic-shape.
  - {ops: [Shape, Size, Range, ConstantOfShape], when: not model.static}

rules:
  - id: tosa/no-lowering
    ops: [$without_lowering]
    then: fallback
    message: the backend has no lowering for {op}
    why: The op is on none of the backend's support lists, and PyTorch does not decompose it into ops that are.
    advice: Move it to the start or the end of the module, where it does not split a partition.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/operator_support/tosa_profile_supported_op_lists.py
    evidence: run
    examples:
      pass: ['(float[2,4,4] x) => (y) { y = Abs(x) }']
      fail: ['(float[2,4,4] x) => (y) { y = Det(x) }']

  - id: tosa/fmod
    ops: [Mod]
    require: fmod == 0
    otherwise: fallback
    message: the backend has no lowering for fmod
    why: It decomposes torch.remainder, but not torch.fmod.
    advice: Use torch.remainder, which is the same where both operands are positive.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/operator_support/tosa_profile_supported_op_lists.py
    evidence: run
    examples:
      pass: ['(int32[4] x, int32[4] d) => (y) { y = Mod(x, d) }']
      fail: ['(float[4] x, float[4] d) => (y) { y = Mod<fmod=1>(x, d) }']

  - id: tosa/pow-scalar-base
    ops: [Pow]
    require: not (x.constant and x.rank == 0)
    otherwise: fallback
    message: needs a tensor as its base, got a number
    why: The backend raises a tensor to a power, but not a number to the power of a tensor.
    advice: Write b ** x as torch.exp(x * math.log(b)).
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/operator_support/tosa_profile_supported_op_lists.py
    evidence: run
    examples:
      pass: ['(float[4] x, float P) => (y) { y = Pow(x, P) }']
      fail: ['(float[4] x, float B) => (y) { y = Pow(B, x) }']

  - id: tosa/triangle-mask
    ops: [Trilu]
    steps: [mask]
    then: fallback
    message: the mask of {'triu' if upper else 'tril'} is built on the host
    why: PyTorch builds the mask from int64 ranges, which the backend does not take.
    advice: Register the mask as a float buffer, and multiply by it.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/_passes/decompose_tril_pass.py
    evidence: run
    examples:
      pass: ['(float[4,4] x, float[4,4] Mask) => (y) { y = Mul(x, Mask) }']
      fail: ['(float[4,4] x) => (y) { y = Trilu<upper=0>(x) }']

  - id: tosa/instance-norm
    ops: [InstanceNormalization]
    steps: [op]
    require: group_norm
    otherwise: fallback
    message: instance normalization runs on the host
    why: PyTorch lowers it to a batch norm that computes its own statistics, which the backend does not take.
    advice: Use nn.GroupNorm with one group per channel, which computes the same.
    rewrite: decompose-normalization
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/operator_support/tosa_profile_supported_op_lists.py
    evidence: run
    examples:
      pass:
        - >-
          (float[1,4,8,8] x, float[4] S, float[4] B) => (y) <int64[3] g = {0,4,-1}, int64[4] s = {1,4,8,8}>
          { a = Reshape(x, g) b = InstanceNormalization(a, S, B) y = Reshape(b, s) }
      fail: ['(float[1,4,8,8] x, float[4] S, float[4] B) => (y) { y = InstanceNormalization(x, S, B) }']

  - id: tosa/batch-norm-rank
    ops: [BatchNormalization]
    versions: ">=1.6"
    when: delegated
    require: x.rank in [3, 4]
    otherwise: rejected
    message: batch norm of a rank-{x.rank} input {x.shape} fails in lowering
    why: The backend turns a batch norm into a 2-D convolution, and reshapes only a rank-3 input for it.
    advice: Fold it into the layer before it, as torch.nn.utils.fuse_linear_bn_eval does, or reshape to rank 4 around it.
    rewrite: fold-batchnorm
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/_passes/fuse_batch_norm2d_pass.py
    evidence: run
    examples:
      pass: ['(float[2,4,8] x, float[4] S) => (y) { y = BatchNormalization(x, S, S, S, S) }']
      fail:
        - '(float[2,4] x, float[4] S) => (y) { y = BatchNormalization(x, S, S, S, S) }'
        - '(float[1,4,3,3,3] x, float[4] S) => (y) { y = BatchNormalization(x, S, S, S, S) }'

  - id: tosa/reduce-all-axes
    ops: [ReduceMax, ReduceMin]
    require: has('axes')
    otherwise: fallback
    message: needs the axes to reduce, got none
    why: The backend takes amax and amin, but not the max() or min() of a whole tensor.
    advice: Use torch.amax or torch.amin, and name every axis.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/operator_support/tosa_profile_supported_op_lists.py
    evidence: run
    examples:
      pass: ['(float[4,8] x) => (y) <int64[2] a = {0,1}> { y = ReduceMax(x, a) }']
      fail: ['(float[4,8] x) => (y) { y = ReduceMax(x) }']

  - id: tosa/max-with-indices
    ops: [ReduceMax, ReduceMin]
    require: not with_indices
    otherwise: fallback
    message: it looks like torch.{'max' if op == 'ReduceMax' else 'min'}(x, dim) with its indices in use
    why: Values and indices come from one op, which the backend takes only if the indices are unused.
    advice: Get the values with torch.amax or torch.amin, apart from the indices.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/operator_support/minmax_support.py
    evidence: run
    examples:
      pass: ['(float[4,8] x) => (y) <int64[1] a = {1}> { y = ReduceMax(x, a) }']
      fail: ['(float[4,8] x) => (y, i) <int64[1] a = {1}> { y = ReduceMax(x, a) i = ArgMax<axis=1>(x) }']

  - id: tosa/empty-partition
    scope: partition
    versions: ">=1.0"
    require: any(n.holds_partition for n in nodes)
    otherwise: fallback
    message: its partition would only reshape or copy
    why: Reshapes and copies vanish in lowering, so a partition that has nothing else goes back to the host.
    advice: This costs little. It offloads as soon as an op next to it does.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/tosa/partitioner.py
    evidence: run
    examples:
      pass: ['(float[2,4] x) => (y) { r = Relu(x) y = Flatten<axis=0>(r) }']
      fail: ['(float[2,4] x) => (y) { y = Flatten<axis=0>(x) }']

define:
  # Whether what it offloads is enough to keep a partition.
  holds_partition:
    - {ops: [Identity, Dropout], value: false}
    - {ops: [Expand], value: not surely(x.shape == y.shape)}
    - {ops: [Cast], value: x.dtype != y.dtype and not index_of}
    - {ops: [Reshape, Flatten], versions: ">=1.2", value: false}
    - {ops: [Gather], versions: ">=1.2", value: delegated or constant_index}
    - {ops: [Squeeze], versions: ">=1.3", value: x.rank != y.rank}
    - {ops: [Transpose], versions: ">=1.6", value: perm != range(x.rank)}
    - value: true
