format: 1

flows:
  in_bricks:
    cases: [{ops: [$resizes], when: blends_in_int32 and tensor.channels < 8, value: false}]

define:
  blends_in_int32:
    doc: >-
      It is a bilinear resize whose weights are not fractions of a power of two, so the NPU stores their sums before it
      scales them. That is usual with align_corners, where the ratio is that of the sizes less one.
    # The ratio's denominator is a power of two just if it divides a large one, for which 4096 will do.
    value: >-
      mode == 'linear'
      and any((before - 1) * 4096 % max(after - 1, 1) != 0 if coordinate_transformation_mode == 'align_corners'
      else before * 4096 % after != 0 for before, after in zip(x.shape[2:], y.shape[2:]))
  temporary_bytes:
    - ops: [$resizes]
      when: blends_in_int32
      value: 4 * (y.size if y.channels < 8 else y.brick_bytes) - min(x.room, y.room)
    # A strided ConvTranspose is one convolution for each phase, into an int32 tensor that is not in bricks.
    - {ops: [ConvTranspose], when: max(strides) > 1, value: "4 * y.size - min(x.size, y.size)"}
    - {ops: [MatMul, Softmax, LogSoftmax], value: 0}
    - {ops: [LayerNormalization], value: 2 * x.brick_bytes}
  transposed_bytes:
    doc: An input after the transposition to NHWC, which this NPU writes in bricks unless rows are cut off it.
    cases:
      - ops: [$sliding]
        when: x.rank >= 3 and x.shape[1] > 1 and not x.producer.offloaded and not min(exact_pads_end) < 0
        value: x.size // x.shape[1] * ceil(x.shape[1] / 16) * 16

memory:
  sram: [{when: tensor == x and transposed_bytes, value: transposed_bytes}]
  border_copy:
    - {when: tensor == x and transposed_bytes, value: transposed_bytes}
    - ops: [$resizes]
      when: tensor == y and y.shape[0] == 1 and y.channels > 1 and not blends_in_int32
      value: y.brick_bytes
  # Vela picks the format that is quicker to decode, and larger.
  flash: [{ops: [Conv], when: has_weights and prod(kernel_shape) > 1, value: 1.1 * encoded_bytes}]
