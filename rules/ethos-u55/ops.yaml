define:
  sum_fits:
    doc: A sum is done on three axes, each of at most 65536. They are those before the summed one, that one, and the rest.
    value: >-
      x.size <= 65536 or all(max(prod(x.shape[:a]), x.shape[a], prod(x.shape[a:][1:])) <= 65536
                             for a in summed_axes if op != 'ReduceMean' or x.shape[a] > 1)
  summed_axes:
    doc: The axes that it sums over.
    cases:
      - {ops: [Softmax, LogSoftmax], value: "[axis]"}
      - {ops: [LayerNormalization], value: "range(axis % x.rank, x.rank)"}
    value: axes or range(x.rank)
  runs:
    doc: It is quantized and runs. Entries here come before the inherited ones that say otherwise.
    value: live and not y.foldable and not left_in_float
  bool_mask:
    doc: It adds a constant bool mask in scaled_dot_product_attention, which PyTorch turns into numbers at run time.
    value: w.foldable and any(n.guards_softmax for n in source_nodes)
  guards_softmax:
    doc: It is the exporter's guard against a row of attention with nothing to attend to, which the quantizer drops.
    value: "source_name == 'scaled_dot_product_attention' and (op == 'IsNaN' or op == 'Where' and x.producer.op == 'IsNaN')"
  whole_scale:
    doc: The one whole factor by which a resize enlarges both axes; else none.
    value: "y.shape[2] // x.shape[2] if y.shape[2:] == [y.shape[2] // x.shape[2] * size for size in x.shape[2:]] else none"

support:
  - {ops: [Add], when: runs and (causal_mask or bool_mask), steps: [{name: ones, aside: true}, {name: mask, aside: true}, op]}
  - {ops: [Gather], versions: ">=1.6", when: runs and constant_index, steps: [index, op]}
  # The quantizer decomposes these first, and the parts that need no bool offload.
  - ops: [$comparisons]
    when: runs and compares_with_number and x.dtype == 'float32' and not by_name
    steps: [{name: scalar, aside: true}, op]
  - {ops: [Sign], versions: ">=1.0", when: runs, steps: [{name: scalar, aside: true}, op]}
  - {ops: [Trilu], versions: ">=1.2", when: runs and upper == 0, steps: [{name: scalar, aside: true}, op]}
  - {ops: [ReduceMean], when: runs and surely(not global_pool and not sum_fits), steps: [op, scale]}
  - ops: [Softmax, LogSoftmax, LayerNormalization, ReduceL2]
    when: runs and surely(not sum_fits)
    steps: [terms, op, scale]

rules:
  - id: ethos-u55/bool
    steps: [op]
    when: not (left_in_float or guards_softmax or symbolic_arithmetic)
    require: "'bool' not in dtypes and torch_op not in ['any', 'all']"
    otherwise: fallback
    message: "{'writes' if y.dtype == 'bool' else 'reads'} bool, which the U55 lacks"
    why: The U55 has no comparison, logic or select operations.
    advice: Write the choice with clamp, minimum or maximum, or multiply by a float mask.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/operator_support/ethos_u55_support.py
    evidence: run
    examples:
      pass:
        - '(float[4] x, float[4] z) => (y) { y = Max(x, z) }'
        - '(float[4] x) => (y) <float t = {20}> { s = Softplus(x) g = Greater(x, t) y = Where(g, x, s) }'
      fail: ['(float[4] x, float[4] z) => (y) { y = Greater(x, z) }']

  - id: ethos-u55/no-select
    ops: [Sign, Trilu, Where, $bitwise]
    steps: [op]
    when: "'bool' not in dtypes and not (by_name or left_in_float or symbolic_arithmetic)"
    then: fallback
    message: the U55 cannot run {op}
    why: It needs select or bitwise operations, which the U55 lacks.
    advice:
      - {ops: [Sign], text: A steep clamp or tanh comes close.}
      - {ops: [Where], when: x.foldable, text: "Register the mask as a float buffer, and add it or multiply by it."}
      - {ops: [Trilu], text: "Register the mask as a float buffer, and multiply by it."}
      - text: Leave this step to the application.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/operator_support/ethos_u55_support.py
    evidence: run
    examples:
      pass: ['(float[4] x) => (y) { y = Abs(x) }']
      fail: ['(float[4] x) => (y) { y = Sign(x) }', '(int32[4] x) => (y) { y = BitwiseAnd(x, x) }']

  - id: ethos-u55/sum-size
    ops: [ReduceSum, ReduceMean, Softmax, LogSoftmax, LayerNormalization, ReduceL2]
    steps: [op]
    when: not global_pool
    require: sum_fits
    otherwise: fallback
    message: needs at most 65536 elements before, on and after each summed axis, got axes {summed_axes} of {x.shape}
    why: The U55 sums over the middle of three axes, each with a 16-bit size.
    advice: Split the input, and reduce each part.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/operator_support/reduce_sum_support.py
    evidence: run
    examples:
      pass: ['(float[1,2,256,256] x) => (y) <int64[1] a = {1}> { y = ReduceSum(x, a) }']
      fail: ['(float[1,2,257,256] x) => (y) <int64[1] a = {1}> { y = ReduceSum(x, a) }']

  - id: ethos-u55/gather
    ops: [Gather, GatherElements]
    steps: [op]
    when: not left_in_float
    require: op == 'Gather' and picked.foldable
    otherwise: fallback
    message: needs an index that is constant
    why: The U55 has no gather operation. The backend turns a constant index into slices.
    advice: Look up embeddings in the application and pass the vectors in, or multiply a one-hot input by the table.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/operator_support/ethos_u55_support.py
    evidence: run
    examples:
      pass: ['(float[4,8] x) => (y) <int64 i = {3}> { y = Gather(x, i) }']
      fail: ['(float[10,8] Table, int32[6] i) => (y) { y = Gather(Table, i) }']

  - id: ethos-u55/index-tensor
    ops: [GatherND]
    when: torch_op == 'index'
    then: fallback
    message: indexing with a tensor or a list runs on the host
    why: >-
      The U55 has no gather operation. From 1.6 the backend turns a stored index into slices, but not an int64 one, which
      the quantizer has put a cast behind.
    advice: Write it as torch.cat of slices, or reorder the weights of the layer before.
    source: https://github.com/pytorch/executorch/blob/v1.6.0/backends/arm/operator_support/ethos_u55_support.py
    evidence: run
    examples:
      pass: ['(float[4,8] x) => (y) <int64 i = {3}> { y = Gather(x, i) }']
      fail:
        - graph: '(float[4,8] x) => (y) <int64[2,1] i = {3,0}> { y = GatherND(x, i) }'
          torch: {y: "aten.index.Tensor(%x, [%b_order])"}

  - id: ethos-u55/unused-delegate-input
    ops: [Where]
    versions: ">=1.6"
    when: >-
      traced and not delegated and not left_in_float
      and any(any(text(arg)[:len(fill)] == fill for arg in source_args)
      for fill in ['zeros_like', 'ones_like', 'full_like'])
    require: >-
      any(t.producer.delegated or any(user.delegated for user in t.consumers) for t in operands[1:] if not t.foldable)
    otherwise: rejected
    message: lowering raises, since the delegate of its zeros_like, ones_like or full_like reads only the input's shape
    why: >-
      The fill is offloaded and the selection is not. Vela drops an input whose values nothing in the delegate reads, so
      the backend refuses that delegate.
    advice: Give torch.where a number in place of the filled tensor, as in torch.where(x > 0, x, 0.0).
    source: https://github.com/pytorch/executorch/blob/v1.6.0/backends/arm/ethosu/backend.py
    evidence: run
    examples:
      pass:
        - graph: '(float[2] x, bool[2] c) => (y) <float[2] z = {0,0}> { a = Sigmoid(x) y = Where(c, a, z) }'
          torch: {a: "aten.sigmoid.default(%x)", y: "aten.where.self(%c, %sigmoid, %zeros_like)"}
        - graph: '(float[2] x, bool[2] c) => (y) <float[2] z = {0,0}> { y = Where(c, x, z) }'
          torch: {y: "aten.where.self(%c, %x, %b_zeros_like_bias)"}
      fail:
        - graph: '(float[2] x, bool[2] c) => (y) <float[2] z = {0,0}> { y = Where(c, x, z) }'
          torch: {y: "aten.where.self(%c, %x, %zeros_like)"}

  - id: ethos-u55/cast-from-int32
    ops: [Cast]
    versions: ">=1.1"
    when: x.dtype != y.dtype and not (index_of or by_name or left_in_float or symbolic_arithmetic)
    require: x.dtype not in ['int32', 'int64'] or wide
    otherwise: fallback
    message: the U55 has no cast from int32
    why: The partitioner refuses casts from int32 and bool for the U55.
    advice: Pass the input as float.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/operator_support/ethos_u55_support.py
    evidence: run
    examples:
      pass: ['(int8[4] x) => (y) { y = Cast<to=1>(x) }']
      fail: ['(int32[4] x) => (y) { y = Cast<to=1>(x) }']

  - id: ethos-u55/int32-extremes
    ops: [ReduceMax, ReduceMin]
    when: not (left_in_float or by_name)
    require: x.dtype not in ['int32', 'int64']
    otherwise: fallback
    message: needs float or int8 data, got {x.dtype}
    why: The U55 finds a maximum by pooling, which takes 8 or 16 bits.
    advice: Keep the data in float, so that the quantizer makes it int8.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/operator_support/ethos_u55_support.py
    evidence: run
    examples:
      pass: ['(float[4,8] x) => (y) <int64[1] a = {1}> { y = ReduceMax(x, a) }']
      fail: ['(int32[4,8] x) => (y) <int64[1] a = {1}> { y = ReduceMax(x, a) }']

  - id: ethos-u55/flip-axis
    ops: [Slice]
    versions: ">=1.5"
    when: flipped_axes and not symbolic_arithmetic
    require: x.rank == 4 and flipped_axes in [[1], [2]]
    otherwise: fallback
    message: needs to flip axis 1 or axis 2 of a rank-4 input, got axes {flipped_axes} of {x.shape}
    why: The U55 can reverse only the channels or the height.
    advice: Transpose so that the flipped axis is the height, and flip one axis at a time.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/operator_support/ethos_u55_support.py
    evidence: run
    examples:
      pass:
        - >-
          (float[1,2,8,8] x) => (y) <int64[1] m = {-1}, int64[1] e = {-9}, int64[1] a = {2}>
          { y = Slice(x, m, e, a, m) }
      fail:
        - >-
          (float[1,2,8,8] x) => (y) <int64[1] m = {-1}, int64[1] e = {-9}, int64[1] a = {3}>
          { y = Slice(x, m, e, a, m) }

  - id: ethos-u55/resize-linear
    ops: [$resizes]
    when: listed and resizes_2d and not linear_sixteenth
    require: mode == 'nearest'
    otherwise: fallback
    why: The backend does not offload bilinear resizing to the U55.
    advice:
      - {when: "x.shape[0] == 1 and whole_scale in [2, 4, 8]", text: Use mode="nearest".}
      - {when: "whole_scale in [16, 32, 64]", text: 'Use mode="nearest", in steps of 2, 4 or 8.'}
      - when: whole_scale > 1
        text: >-
          Use a 1x1 convolution to {whole_scale * whole_scale} times the channels, then nn.PixelShuffle({whole_scale}).
          A nearest resize by {whole_scale} would not offload either.
      - when: y.size < x.size
        text: Shrink with a pool or a strided convolution. A nearest resize would not offload either.
      - text: Choose sizes that differ by 2, 4 or 8 and use mode="nearest", or resize in the application.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/operator_support/ethos_u55_support.py
    evidence: run
    examples:
      pass: ['(float[1,2,4,4] x) => (y) <float[4] s = {1,1,2,2}> { y = Resize(x, , s) }']
      fail: ['(float[1,2,4,4] x) => (y) <float[4] s = {1,1,2,2}> { y = Resize<mode="linear">(x, , s) }']

  - id: ethos-u55/resize-scale
    ops: [$resizes]
    versions: ">=1.5"
    when: resizes_2d and mode == 'nearest'
    require: x.shape[0] == 1 and any(y.shape[2:] == [n * x.shape[2], n * x.shape[3]] for n in [2, 4, 8])
    otherwise: fallback
    message: needs a batch of 1 and a scale of 2, 4 or 8 on both axes, got {x.shape} to {y.shape}
    why: The U55 upscales by doubling both axes, up to three times.
    advice:
      - {when: "whole_scale in [2, 4, 8]", text: Export with a batch of 1.}
      - {when: "whole_scale in [16, 32, 64]", text: "Resize in steps of 2, 4 or 8."}
      - when: whole_scale > 1
        text: Use repeat_interleave({whole_scale}, dim) on the height and then on the width, which gives the same.
      - {when: y.size < x.size, text: "Shrink by slicing with a step, or with a pool."}
      - text: Choose sizes that differ by 2, 4 or 8, or resize in the application.
    rewrite: [{id: split-resize, max_scale: 8}, batch-to-channels]
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/operator_support/ethos_u55_support.py
    evidence: run
    examples:
      pass: ['(float[1,2,4,4] x) => (y) <float[4] s = {1,1,8,8}> { y = Resize(x, , s) }']
      fail: ['(float[1,2,4,4] x) => (y) <float[4] s = {1,1,3,3}> { y = Resize(x, , s) }']
