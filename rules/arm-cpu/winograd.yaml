# Why a convolution is no candidate for Winograd. Padding, batch, channels, bias and mattr make no difference.
format: 1

rules:
  - id: arm-cpu/winograd-needs-tuning
    ops: [Conv]
    when: "'conv2d_nchw_winograd.arm_cpu' in kernels"
    then: note
    message: eligible for Winograd, but only tuning selects it; the default is {default_kernel}
    why: Winograd has a lower priority than the other candidates, so it runs only where a tuning log chose it.
    source: &change https://github.com/apache/tvm/pull/5363
    examples:
      pass: ['(float[1,4,8,8] x, float[4,4,1,1] W) => (y) { y = Conv(x, W) }']
      fail: [&eligible '(float[1,4,8,8] x, float[4,4,3,3] W) => (y) { y = Conv(x, W) }']

  - id: arm-cpu/winograd-rank
    ops: [$convolutions]
    require: spatial_rank == 2
    otherwise: note
    why: Winograd exists only for 2-D convolutions.
    source: *change
    examples:
      pass: [*eligible]
      fail: ['(float[1,4,8] x, float[4,4,3] W) => (y) { y = Conv(x, W) }']

  - id: arm-cpu/winograd-layout
    ops: [$convolutions]
    when: conv2d
    require: options.layout == 'nchw'
    otherwise: note
    why: The NHWC strategy has no Winograd implementation.
    source: *change
    examples:
      pass: [*eligible]
      fail: [{options: {layout: nhwc}, graph: *eligible}]

  - id: arm-cpu/winograd-dtype
    ops: [$convolutions]
    when: conv2d
    require: not quantized
    otherwise: note
    message: needs float data and weights, got {data_type}
    why: 'Winograd needs float data and weights: its transforms are not exact in integers.'
    source: *change
    examples:
      pass: [*eligible]
      fail: ['(int8[1,4,8,8] x, int8[4,4,3,3] W) => (y) { y = ConvInteger(x, W) }']

  - id: arm-cpu/winograd-groups
    ops: [$convolutions]
    when: conv2d
    require: group == 1
    otherwise: note
    why: Grouped and depthwise convolutions have no Winograd implementation.
    source: *change
    examples:
      pass: [*eligible]
      fail: ['(float[1,4,8,8] x, float[4,2,3,3] W) => (y) { y = Conv<group=2>(x, W) }']

  - id: arm-cpu/winograd-kernel
    ops: [$convolutions]
    when: conv2d
    require: kernel_shape == [3, 3]
    otherwise: note
    why: Winograd is a candidate only for 3x3 kernels.
    source: *change
    examples:
      pass: [*eligible]
      fail: ['(float[1,4,8,8] x, float[4,4,5,5] W) => (y) { y = Conv(x, W) }']

  - id: arm-cpu/winograd-stride
    ops: [$convolutions]
    when: conv2d
    require: strides == [1, 1]
    otherwise: note
    why: Winograd is not a candidate for a strided convolution.
    source: *change
    examples:
      pass: [*eligible]
      fail: ['(float[1,4,8,8] x, float[4,4,3,3] W) => (y) { y = Conv<strides=[2,2]>(x, W) }']

  - id: arm-cpu/winograd-dilation
    ops: [$convolutions]
    when: conv2d
    require: dilations == [1, 1]
    otherwise: note
    why: Winograd is not a candidate for a dilated convolution.
    source: *change
    examples:
      pass: [*eligible]
      fail: ['(float[1,4,8,8] x, float[4,4,3,3] W) => (y) { y = Conv<dilations=[2,2]>(x, W) }']
