# SRAM and flash as Vela 5.2 allocates them when it optimises for speed, which is how ExecuTorch calls it.
format: 1

sets:
  weighted: [Conv, ConvTranspose, Gemm, MatMul]
  # Each output value comes from the input values at the same place.
  one_to_one: [
    $by_lookup_table, Abs, Add, BatchNormalization, Cast, Clip, Div, Equal, Greater, GreaterOrEqual, LeakyRelu, Less,
    LessOrEqual, Max, Min, Mul, Neg, Relu, Sub, Sum, Where,
  ]
  sliding: [Conv, ConvTranspose, MaxPool, AveragePool, Resize, Upsample]
  rearranging: [Transpose, Reshape, Flatten, Gather, Slice, Split, Pad, ReduceMean, ReduceSum, DepthToSpace]
  by_lookup_table: [
    Acos, Acosh, Asin, Asinh, Atan, Atanh, Ceil, Celu, Cos, Cosh, Elu, Erf, Exp, Floor, Gelu, HardSigmoid, HardSwish, Log,
    Pow, Reciprocal, Selu, Sigmoid, Sin, Sinh, Softplus, Sqrt, Swish, Tan, Tanh,
  ]

define:
  has_weights:
    doc: Vela runs it as a convolution with constant weights.
    value: op in weighted and w.constant
  filters:
    doc: The output channels of a convolution or a matrix product.
    value: y.shape[-1] if op in ['Gemm', 'MatMul'] else out_channels
  encoded_bytes:
    doc: >-
      The weight stream of a node, with 10 bytes of bias and scale for each filter. Random weights hardly compress.
    value: w.size + 10 * filters if has_weights else 0
  macs_per_cycle:
    doc: The number at the end of the accelerator's name.
    value: max(n for n in [32, 64, 128, 256, 512, 1024, 2048] if text('-', n) in options.accelerator_config)
  cycles:
    doc: Roughly how long the NPU takes for it, if it never waits for weights.
    cases:
      - {ops: [ConvTranspose], value: x.size * w.size / in_channels / macs_per_cycle}
      - {ops: [Conv], when: group == in_channels, value: 8 * y.size * w.size / filters / macs_per_cycle}
      - {when: has_weights, value: y.size * w.size / filters / macs_per_cycle}
    value: 192 * y.size / macs_per_cycle
  buffers_weights:
    doc: >-
      Vela copies its weights to SRAM, at a byte a cycle from flash. That pays only if the op uses each weight often.
    value: has_weights and options.memory_mode != 'Sram_Only' and y.size / filters > 64
  first_slice:
    doc: The weights that arrive while the op before is running, and at least those of 16 filters.
    value: min(encoded_bytes, max(x.slack_cycles, 16 * encoded_bytes / filters))
  weight_buffers:
    doc: Two buffers, of which the second holds what arrives while the first is in use.
    cases:
      - {when: buffers_weights, value: "min(encoded_bytes, 2 * first_slice * max(cycles / encoded_bytes, 1))"}
    value: 0
  temporary_bytes:
    doc: >-
      What the op's parts need beside its inputs and its output, mostly an int32 result before it is scaled. A Concat
      needs less, since its inputs are written straight into the output.
    cases:
      - {ops: [ConvTranspose], value: "4 * y.brick_bytes - min(x.size, y.size)"}
      - {ops: [Softmax, LogSoftmax], value: 5 * x.brick_bytes - x.room - y.room}
      - {ops: [LayerNormalization, ArgMax], value: 4 * x.brick_bytes}
      - {ops: [InstanceNormalization, GroupNormalization], value: 4 * x.size}
      - {ops: [Mul], when: x == w, value: 4 * y.brick_bytes}
      - {ops: [PRelu], value: y.brick_bytes}
      - {ops: [ReduceMean, ReduceSum], value: x.size}
      - {ops: [MatMul], when: not has_weights, value: 4 * x.size + w.size}
      - {ops: [Concat], value: -sum(t.size for t in operands if t.sole_consumer and t.producer.offloaded)}
    value: 0
  beside_a_table:
    doc: It is one of several nodes that spell a single function, for which the NPU has a lookup table.
    value: >-
      offloaded and op not in by_lookup_table and any(n.op in by_lookup_table for n in unit)
      and all(n.op in one_to_one or n.folded for n in unit)
  fused_into_producer:
    doc: Vela applies it to the result of the op before, on the way out.
    cases:
      - {when: beside_a_table, value: true}
      - {when: not offloaded or not x.sole_consumer or not x.producer.offloaded, value: false}
      - {ops: [Relu, Clip], value: x.producer.op not in reshaping}
      - {ops: [BatchNormalization], value: "x.producer.op in ['Conv', 'ConvTranspose']"}
      - {ops: [Add], value: x.producer.op == 'MatMul' and w.constant}
    value: false

flows:
  channels_last:
    doc: ExecuTorch keeps it as NHWC, which it does from a sliding window on, and through the ops that do not mind.
    cases:
      - {when: not offloaded or tensor.rank < 3, value: false}
      - {ops: [$sliding], value: true}
      - ops: [$one_to_one, PRelu, Concat, Softmax, Identity, Dropout]
        value: all(t.channels_last for t in operands if not t.constant and t.size == tensor.size or op == 'Concat')
  channels:
    doc: The size of the axis that is innermost in Vela.
    start: tensor.shape[1] if tensor.channels_last else tensor.shape[-1] or 1
  in_bricks:
    doc: >-
      Vela stores it as NHCWB16, with the channels rounded up to 16. That needs every op around it to see the same width
      and channels, and each part of a concatenation to start a brick.
    cases:
      - {ops: [$rearranging], value: false}
      - {ops: [Concat], value: "all(t.channels % 16 == 0 for t in operands[:-1])"}
      - {when: tensor.sole_consumer.op == 'Concat', value: tensor.sole_consumer.y.in_bricks}
      - {value: tensor.rank >= 3 and not any(user.op in rearranging for user in tensor.consumers)}
  slack_cycles:
    doc: The cycles of the op that made it in which no weights of that op are being copied.
    start: 0
    cases:
      - {when: not offloaded, value: 0}
      - {when: fused_into_producer or op in reshaping, value: x.slack_cycles}
      - {when: has_weights and cycles < 3 * encoded_bytes, value: cycles / 10}
      - {value: cycles}
  brick_bytes:
    doc: Its bytes as int8, with the channels rounded up to 16.
    start: tensor.size // tensor.channels * ceil(tensor.channels / 16) * 16
  room:
    doc: Its bytes as int8, in the format that Vela gives it.
    start: tensor.brick_bytes if tensor.in_bricks and not tensor.is_output else tensor.size

memory:
  stored_as:
    - {when: tensor.dtype != 'float32', value: "'int32' if tensor.dtype == 'int64' and offloaded else none"}
    - {when: tensor.constant and has_weights and tensor == bias and offloaded, value: "'int32'"}
    - {when: offloaded or not tensor.constant and any(user.offloaded for user in tensor.consumers), value: "'int8'"}
  view: [{when: fused_into_producer, value: true}]
  sram:
    - {when: at_border or not tensor.size or not tensor.in_bricks, value: ceil(bytes / 16) * 16}
    - {value: bytes // tensor.size * tensor.brick_bytes}
  # The NPU works on NHWC, so a delegate starts and ends with a transposition.
  border_copy:
    - {when: tensor.channels_last and tensor.channels > 1, value: bytes}
    - {when: "any(user.op in sliding for user in tensor.consumers) and tensor.shape[1] > 1", value: bytes}
  in_place: op in one_to_one
  flash:
    - {when: has_weights, value: encoded_bytes}
    - {ops: [$by_lookup_table], value: 256}
    - {ops: [LSTM, GRU, RNN], value: sum(t.size for t in operands if t.constant) + 2048}
    - {ops: [Softmax, LogSoftmax, LayerNormalization], value: 512 + sum(t.size for t in operands if t.constant)}
    - {when: fused_into_producer, value: 0}
    - {ops: [$one_to_one, PRelu, Gather, Concat, Where], value: sum(t.size for t in operands if t.constant)}
  # In these modes the activations are in DRAM, and SRAM is a cache for them.
  most_sram:
    - {when: options.memory_mode == 'Dedicated_Sram_256KB', value: 256 * 1024}
    - {when: options.memory_mode == 'Dedicated_Sram_384KB', value: 384 * 1024}
    - {when: options.memory_mode == 'Dedicated_Sram_512KB', value: 512 * 1024}
  buffer: weight_buffers + temporary_bytes
  prefetch: [{when: buffers_weights, value: first_slice}]
