# A target of the tests' own, so that a change to the shipped rules moves nothing in the gate's tests.
target: npu
title: An accelerator without dilated pools
versions: ["1", "2"]
options:
  mode: {values: [fast, exact], help: exact keeps Sigmoid on the host}
partitioning: {strategy: merged}
support:
  - ops: [Conv, MaxPool, Relu, Sigmoid, Tanh, Softmax, Slice, Max]
rules:
  - id: npu/dilation
    ops: [MaxPool]
    require: dilations == [1, 1]
    otherwise: fallback
    why: The pooling unit has no dilation.
    advice: Train without it.
    rewrite: undilate-pool
    source: https://example.org/pooling
    examples:
      pass: ['(float[1,2,8,8] x) => (y) { y = MaxPool<kernel_shape=[2,2]>(x) }']
      fail: ['(float[1,2,8,8] x) => (y) { y = MaxPool<kernel_shape=[2,2], dilations=[2,2]>(x) }']
  - id: npu/softmax
    ops: [Softmax]
    then: rejected
    message: Softmax does not compile
    why: The compiler has no Softmax.
    source: https://example.org/softmax
    examples:
      pass: [&relu '(float[4] x) => (y) { y = Relu(x) }']
      fail: ['(float[4] x) => (y) { y = Softmax(x) }']
  - id: npu/tanh
    ops: [Tanh]
    versions: "<2"
    then: fallback
    message: Tanh stays on the host
    why: Tanh came in version 2.
    source: https://example.org/tanh
    examples:
      pass: [*relu]
      fail: ['(float[4] x) => (y) { y = Tanh(x) }']
  - id: npu/sigmoid
    ops: [Sigmoid]
    require: options.mode == 'fast'
    otherwise: fallback
    why: The lookup table is approximate.
    source: https://example.org/sigmoid
    examples:
      pass: ['(float[4] x) => (y) { y = Sigmoid(x) }']
      fail: [{options: {mode: exact}, graph: '(float[4] x) => (y) { y = Sigmoid(x) }'}]
  - id: npu/batch
    ops: [Conv]
    require: x.shape[0] == 1
    otherwise: fallback
    why: The convolution unit takes one image.
    source: https://example.org/batch
    examples:
      pass: ['(float[1,2,4,4] x, float[2,2,1,1] W) => (y) { y = Conv(x, W) }']
      fail: ['(float[2,2,4,4] x, float[2,2,1,1] W) => (y) { y = Conv(x, W) }']
