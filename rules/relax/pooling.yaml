# MaxPool and AveragePool import in 1-D, 2-D and 3-D from the first release with Relax.
define:
  same_padding:
    doc: The padding follows from the input's size.
    value: auto_pad in ['SAME_UPPER', 'SAME_LOWER']
  read_sizes:
    doc: The sizes that a pool's converter reads to work out that padding.
    cases:
      - {ops: [MaxPool], value: x.dims}
    value: x.dims[2:]

rules:
  - id: relax/window-rank
    ops: [$pools, Conv, ConvTranspose]
    require: spatial_rank <= 3
    otherwise: rejected
    message: cannot slide over {spatial_rank} spatial axes
    why: Relax has pooling and convolution in one, two and three dimensions.
    advice: Merge or loop over the extra axes in the export.
    source: https://github.com/apache/tvm/pull/16681
    evidence: run
    examples:
      pass:
        - '(float[1,2,6] x) => (y) { y = MaxPool<kernel_shape=[2]>(x) }'
        - '(float[1,2,6,6] x) => (y) { y = AveragePool<kernel_shape=[2,2]>(x) }'
        - {target: relax@0.16, graph: '(float[1,2,4,4,4] x) => (y) { y = AveragePool<kernel_shape=[2,2,2]>(x) }'}
      fail: ['(float[1,1,2,2,2,2] x, float[1,1,1,1,1,1] W) => (y) { y = Conv(x, W) }']

  - id: relax/maxpool-same-lower
    ops: [MaxPool]
    when: auto_pad == 'SAME_LOWER' and x.fixed
    require: all(size % stride == 0 for size, stride in zip(input_size, strides))
    otherwise: miscompiled
    message: >-
      the output is {[size // stride for size, stride in zip(input_size, strides)]} instead of {output_size}, because
      the strides {strides} do not divide the input {input_size}
    why: For SAME_LOWER the converter rounds the output size down, where the specification rounds up.
    rewrite: explicit-pads
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L3915
    evidence: run
    examples:
      pass: ['(float[1,1,8] x) => (y) { y = MaxPool<kernel_shape=[3], strides=[2], auto_pad="SAME_LOWER">(x) }']
      fail: ['(float[1,1,7] x) => (y) { y = MaxPool<kernel_shape=[3], strides=[2], auto_pad="SAME_LOWER">(x) }']

  - id: relax/pool-same-symbolic
    ops: [$pools]
    when: same_padding and not x.lost and known(x.rank)
    require: all(surely(is_number(d)) for d in read_sizes)
    otherwise: rejected
    message: "{auto_pad} needs static {'' if op == 'MaxPool' else 'spatial '}sizes, got {x.dims}"
    why: The converter works out the padding from numbers. For MaxPool it reads every size, the batch too.
    advice: Pin the input shapes.
    rewrite: explicit-pads
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L3915
    evidence: run
    examples:
      pass: ['(float[N,1,8] x) => (y) { y = AveragePool<kernel_shape=[3], auto_pad="SAME_UPPER">(x) }']
      fail:
        - '(float[N,1,8] x) => (y) { y = MaxPool<kernel_shape=[3], auto_pad="SAME_UPPER">(x) }'
        - '(float[1,1,N] x) => (y) { y = AveragePool<kernel_shape=[3], auto_pad="SAME_UPPER">(x) }'

  - id: relax/pool-same-dilated
    ops: [$pools]
    when: same_padding
    require: kernel_extent == kernel_shape
    otherwise: unknown
    message: "{auto_pad} with dilations {dilations} may be padded differently from the specification"
    why: >-
      The specification, onnxruntime and TVM disagree here. For AveragePool TVM ignores the dilation when it pads, as
      onnxruntime does; for MaxPool it sometimes matches neither.
    rewrite: explicit-pads
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L3915
    evidence: run
    examples:
      pass: ['(float[1,1,8] x) => (y) { y = MaxPool<kernel_shape=[3], dilations=[2], pads=[2,2]>(x) }']
      fail: ['(float[1,1,8] x) => (y) { y = MaxPool<kernel_shape=[3], dilations=[2], auto_pad="SAME_UPPER">(x) }']

  - id: relax/pool-window-too-large
    ops: [$pools]
    require: not surely(min(output_size) < 1)
    otherwise: miscompiled
    message: the window {kernel_extent} is larger than the padded input {input_size}, so the output is empty
    why: >-
      TVM rounds the number of windows down to none, as the specification does, where onnxruntime computes one window
      from the part that fits. A model that works there gives no values here.
    advice: Use a kernel that fits, a global pool, or a larger input.
    source: https://github.com/apache/tvm/blob/v0.26.0/src/relax/op/nn/pooling.cc
    evidence: run
    examples:
      pass: ['(float[1,1,2] x) => (y) { y = MaxPool<kernel_shape=[3], strides=[2], ceil_mode=1>(x) }']
      fail: ['(float[1,1,2] x) => (y) { y = MaxPool<kernel_shape=[3], strides=[2]>(x) }']

  - id: relax/maxpool-indices
    ops: [MaxPool]
    require: len(outputs) == 1
    otherwise: rejected
    message: the Indices output is declared, and the importer does not make it
    why: The converter returns the values alone, and the importer insists on every declared output, used or not.
    advice: Export the pool without return_indices.
    rewrite: drop-unused-indices
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L3915
    evidence: run
    examples:
      pass: ['(float[1,1,8] x) => (y) { y = MaxPool<kernel_shape=[2], storage_order=1>(x) }']
      fail: ['(float[1,1,8] x) => (y) { y, i = MaxPool<kernel_shape=[2]>(x) }']

  - id: relax/lppool-overhang
    ops: [LpPool]
    when: ceil_mode and not same_padding
    require: surely(all(exact <= given for exact, given in zip(exact_pads_end, pads_end)))
    otherwise: miscompiled
    some_inputs: true
    message: >-
      the last values are too large {'because' if known(input_size) else 'for the sizes at which'} ceil_mode's last
      window overhangs the padded input
    why: The converter multiplies an average by the whole kernel size, but the average leaves the overhang out.
    rewrite: explicit-pads
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L4011
    evidence: run
    examples:
      pass: ['(float[1,1,6] x) => (y) { y = LpPool<kernel_shape=[2], strides=[2], ceil_mode=1>(x) }']
      fail:
        - '(float[1,1,5] x) => (y) { y = LpPool<kernel_shape=[2], strides=[2], ceil_mode=1>(x) }'
        - '(float[1,1,N] x) => (y) { y = LpPool<kernel_shape=[2], strides=[2], ceil_mode=1>(x) }'

  - id: relax/lppool-odd-power
    ops: [LpPool]
    versions: "<0.26"
    require: p % 2 == 0 or surely(x.nonnegative)
    otherwise: miscompiled
    message: with p = {p}, negative inputs give wrong values or NaN
    why: The converter raises the input to the power without taking its absolute value.
    rewrite: abs-before-lppool
    source: https://github.com/apache/tvm/blob/v0.25.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L3698
    evidence: run
    examples:
      pass: ['(float[1,1,6] x) => (y) { a = Abs(x) y = LpPool<kernel_shape=[2], p=3>(a) }']
      fail: ['(float[1,1,6] x) => (y) { y = LpPool<kernel_shape=[2], p=3>(x) }']

  - id: relax/unpool-output-shape
    ops: [MaxUnpool]
    require: not has('output_shape')
    otherwise: rejected
    message: the output_shape input does not import
    why: The converter uses that input as if it were a numpy array.
    advice: Leave output_shape out, and Pad the result if it must be larger.
    rewrite: drop-output-shape
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L4063
    evidence: run
    examples:
      pass: ['(float[1,1,2] x) => (y) <int64[1,1,2] i = {0, 3}> { y = MaxUnpool<kernel_shape=[2], strides=[2]>(x, i) }']
      fail:
        - '(float[1,1,2] x) => (float[1,1,4] y) <int64[1,1,2] i = {0, 3}, int64[3] s = {1, 1, 4}>
           { y = MaxUnpool<kernel_shape=[2], strides=[2]>(x, i, s) }'

  - id: relax/unpool-pads
    ops: [MaxUnpool]
    when: has('pads')
    require: >-
      all(pads[2 * i] + pads[2 * i + 1] == pads[i] + pads[i + len(kernel_shape)] for i in range(len(kernel_shape)))
    otherwise: miscompiled
    message: the pads {pads} are taken from the wrong axes, so the output has the wrong shape
    why: The converter reads the pads as a pair per axis, where ONNX lists all the begins and then all the ends.
    advice: Unpool without pads, and crop the result with Slice.
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L4063
    evidence: run
    examples:
      pass:
        - '(float[1,1,2,2] x) => (y) <int64[1,1,2,2] i = {0, 1, 2, 3}>
           { y = MaxUnpool<kernel_shape=[2,2], strides=[2,2], pads=[1,1,1,1]>(x, i) }'
      fail:
        - '(float[1,1,2,2] x) => (y) <int64[1,1,2,2] i = {0, 1, 2, 3}>
           { y = MaxUnpool<kernel_shape=[2,2], strides=[2,2], pads=[1,0,1,0]>(x, i) }'
