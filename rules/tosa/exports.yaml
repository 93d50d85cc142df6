# What the ONNX exporters make of one PyTorch op. The nodes of such a pattern share that op's fate.
chains:
  softplus:
    - {ops: [Greater], when: w.constant}
    - {ops: [Where], when: "inputs[2].producer.op == 'Softplus' and inputs[2].producer.x == inputs[1]"}
  group_norm:
    - {ops: [Reshape], when: y.rank == 3}
    - {ops: [InstanceNormalization]}
    - {ops: [Reshape], when: y.rank == x.producer.x.producer.x.rank}
  any_true:
    - {ops: [Cast], when: "x.dtype == 'bool' and y.dtype == 'int64'"}
    - {ops: [ReduceMax], when: has('axes')}
    - {ops: [Cast], when: "y.dtype == 'bool'"}
  log2: [{ops: [Log]}, {ops: [Div], when: "surely(w.rank == 0 and abs(w.value - 0.6931472) < 0.000001)"}]
  # A layer that was called without a batch axis.
  unbatched:
    - {ops: [Unsqueeze], when: "x.rank == 3 and axes == [0]"}
    - {ops: [AveragePool, Conv]}
    - {ops: [Squeeze], when: "axes == [0]"}
  # Indexing the last two axes with constants: nearest-exact resize, or adaptive pooling with uneven windows.
  spatial_lookup:
    - {ops: [Transpose], when: "perm == [2, 3, 0, 1]"}
    - {ops: [GatherND], when: w.constant}
    - {ops: [Transpose]}

define:
  nearest_exact: spatial_lookup and spatial_lookup[1].w.rank == 3
  # Adaptive pooling masks out what lies beyond each uneven window.
  window_mask: op == 'Where' and x.constant and (inputs[2].producer.spatial_lookup or inputs[2].producer.window_mask)
  adaptive_max_pool: op == 'ReduceMax' and x.rank == 4 and axes == [-2, -1] and keepdims == 1
  # torch.max(x, dim) whose indices are used.
  with_indices: >-
    any(n.op == ('ArgMax' if op == 'ReduceMax' else 'ArgMin') and [n.axis] == axes and n.keepdims == keepdims
        for n in x.consumers)
  # The exporter flattens and widens the index of index_select. Here: the Gather that such a node feeds.
  index_of:
    - ops: [Reshape, Cast]
      when: y.dtype == 'int64' and y.sole_consumer.op in ['Gather', 'GatherElements'] and y.sole_consumer.w == y
      value: y.sole_consumer if op == 'Cast' or shape == [-1] else none
    - {ops: [Reshape], when: "shape == [-1] and y.sole_consumer.op == 'Cast'", value: y.sole_consumer.index_of}
  # PyTorch pads both ends alike, so uneven pads stand for a separate F.pad.
  own_pads: pads_begin if pads_begin == pads_end else [0] * spatial_rank

sets:
  quantizing: [QuantizeLinear, DequantizeLinear, com.microsoft.QuantizeLinear, com.microsoft.DequantizeLinear]
  quantized_ops: [
    DynamicQuantizeLinear, ConvInteger, MatMulInteger, QLinearConv, QLinearMatMul, com.microsoft.QGemm,
    com.microsoft.QLinearAdd, com.microsoft.QLinearMul, com.microsoft.QLinearConcat, com.microsoft.QLinearAveragePool,
    com.microsoft.QLinearGlobalAveragePool, com.microsoft.QLinearLeakyRelu, com.microsoft.QLinearSigmoid,
    com.microsoft.QLinearSoftmax, com.microsoft.QLinearWhere, com.microsoft.DynamicQuantizeMatMul,
    com.microsoft.MatMulIntegerToFloat, com.microsoft.MatMulNBits,
  ]

support:
  # Constants, dead code and arithmetic on static shapes do not exist in a torch.export graph.
  - {when: y.foldable or not live, placement: folded}
  - {ops: [$quantizing], placement: folded}
  - ops: [$quantized_ops]

rules:
  - id: tosa/quantized-onnx
    ops: [$quantizing, $quantized_ops]
    then: unknown
    message: pass the float export instead; this model is already quantized
    why: ExecuTorch quantizes the PyTorch module itself, so quantization that was done in ONNX says nothing about it.
    advice: Export the float module with torch.onnx.export, and check that file.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/quantizer/arm_quantizer.py
    evidence: source
    examples:
      pass: ['(float[4] x) => (y) { y = Relu(x) }']
      fail: ['(float[4] x, float S) => (y) { y = QuantizeLinear(x, S) }']

  - id: tosa/local-function
    when: is_function
    then: unknown
    message: "{op} is a local function, whose body is not judged"
    why: torch.export flattens the module, so what counts is the ops inside the function.
    rewrite: inline-functions
    source: https://pytorch.org/docs/stable/export.html
    evidence: source
    examples:
      pass: ['(float[4] x) => (y) { y = Relu(x) }']
      fail:
        - >-
          <ir_version: 10, opset_import: ["": 20, "local": 1]> g (float[4] x) => (float[4] y) { y = local.Block(x) }
          <domain: "local", opset_import: ["": 20]> Block (a) => (b) { b = Relu(a) }

  - id: tosa/control-flow
    when: parent and not folded
    then: unknown
    message: cannot tell what happens inside {parent.op}
    why: torch.export either traces one branch or keeps torch.cond, and ONNX does not show which.
    advice: Export the branch that the device will run as a module of its own.
    rewrite: [inline-branch, unroll-loop]
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/operator_support/control_flow_support.py
    evidence: source
    examples:
      pass: ['(float[4] x) => (y) { y = Relu(x) }']
      fail:
        - >-
          (float[4] x, bool c) => (y) { y = If(c) <then_branch = a () => (float[4] p) { p = Relu(x) },
          else_branch = b () => (float[4] q) { q = Abs(x) }> }

  - id: tosa/adaptive-max-pool
    ops: [ReduceMax]
    require: not adaptive_max_pool
    otherwise: fallback
    message: axes [-2, -1] look like adaptive_max_pool2d
    why: The backend has no adaptive max pooling.
    advice: Write x.amax((2, 3), keepdim=True) in place of nn.AdaptiveMaxPool2d(1).
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/operator_support/tosa_profile_supported_op_lists.py
    evidence: run
    examples:
      pass: ['(float[1,2,8,8] x) => (y) <int64[2] a = {2,3}> { y = ReduceMax(x, a) }']
      fail: ['(float[1,2,8,8] x) => (y) <int64[2] a = {-2,-1}> { y = ReduceMax(x, a) }']

  - id: tosa/maybe-adaptive-max-pool
    ops: [MaxPool, ReduceMax]
    when: >-
      adaptive_max_pool if op == 'ReduceMax' else
      max(strides) > 3 and kernel_shape == strides and max(pads, remainders) == 0 and x.rank == 4 and delegated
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

  - id: tosa/log2
    ops: [Log, Div]
    require: not log2
    otherwise: fallback
    message: a Log divided by ln 2 looks like torch.log2
    why: The backend has no lowering for log2. The same division written by hand does offload.
    advice: Write torch.log(x) * (1 / math.log(2)).
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/operator_support/tosa_profile_supported_op_lists.py
    evidence: run
    examples:
      pass: ['(float[4] x) => (y) <float k = {1.442695}> { l = Log(x) y = Mul(l, k) }']
      fail: ['(float[4] x) => (y) <float k = {0.6931472}> { l = Log(x) y = Div(l, k) }']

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
