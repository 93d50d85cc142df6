# Quantized ops at import, and what FakeQuantizationToInteger (qdq=fuse) makes of DequantizeLinear ... QuantizeLinear.
format: 1

sets:
  qlinear_ops: [QLinearConv, QLinearMatMul, QGemm, ConvInteger, MatMulInteger, QLinearAdd, QLinearMul, QLinearConcat,
                QLinearAveragePool, QLinearGlobalAveragePool, QLinearSigmoid, QLinearLeakyRelu, QLinearSoftmax]
  # The float ops that have an integer form, by the quantization that their result has.
  keeps_quantization: [Reshape, Flatten, Squeeze, Unsqueeze, Slice, Split, Transpose, MaxPool, DepthToSpace, ReduceMax,
                       ReduceMin, ReduceMean, Resize, Upsample, Expand, Gather, Clip, Relu, LeakyRelu, Pad]
  takes_output_quantization: [Add, Sub, Mul, Sum, Min, Max, Concat, AveragePool, Sqrt, Exp, Erf, Sigmoid, Tanh, Abs, Log]
  accumulates: [Conv, ConvTranspose, Gemm, MatMul, GlobalAveragePool]
  # Imported as dequantize, the float op, quantize.
  float_inside: [QLinearAdd, QLinearAveragePool, QLinearGlobalAveragePool]

define:
  fusing: options.qdq == 'fuse'
  scale_and_zero: '[flat(inputs[1].value), flat(inputs[2].value), inputs[2].dtype]'
  # A float op, or the float middle of a com.microsoft QLinear op, that runs on integers.
  integer:
    - {ops: [QLinearAdd, QLinearMul, QLinearAveragePool, QLinearGlobalAveragePool, QLinearSigmoid], value: fusing}
    - {value: y.dequantized and ends_in_quantize and leads_on}
  leads_on: any(any(n.op == 'QuantizeLinear' or n.y.dequantized for n in t.consumers) for t in outputs)
  # A QuantizeLinear or DequantizeLinear of which the pass leaves nothing.
  absorbed:
    - ops: [DequantizeLinear]
      value: y.dequantized and not y.is_output and all(n.integer or n.op == 'QuantizeLinear' for n in y.consumers)
    - ops: [QuantizeLinear]
      value: x.dequantized and (x.quantization == 'output' or surely(x.quantization == scale_and_zero))
  # The type that the op computes on.
  data_type: (x.storage if x.dequantized else x.dtype) if integer else 'float32' if op in float_inside else x.dtype
  quantized: integer or op in qlinear_ops

regions:
  ends_in_quantize:
    member: y.dequantized and op != 'DequantizeLinear'
    through: tensor.dequantized
    value: any(any(any(n.op == 'QuantizeLinear' for n in t.consumers) for t in m.outputs) for m in nodes)

flows:
  # Made from DequantizeLinear results and constants alone, by ops that have an integer form.
  dequantized:
    cases:
      - {ops: [DequantizeLinear], value: fusing}
      - ops: [Conv, ConvTranspose]
        value: x.dequantized and w.dequantized and surely(spatial_rank == 2) and (not bias or bias.dequantized or bias.frozen)
      - {ops: [Gemm, MatMul], value: x.dequantized and w.dequantized and (not bias or bias.dequantized or bias.frozen)}
      - {ops: [MaxPool, AveragePool], value: x.dequantized and surely(spatial_rank == 2)}
      - {ops: [GlobalAveragePool], value: x.dequantized and surely(spatial_rank <= 2)}
      - {ops: [Concat], value: all(t.dequantized for t in operands)}
      - ops: [$takes_output_quantization]
        value: any(t.dequantized for t in operands) and all(t.dequantized or t.frozen for t in operands)
      - {ops: [$keeps_quantization], value: "x.dequantized and all(t.frozen for t in operands[1:])"}
  # The integer type that holds such a tensor.
  storage:
    start: none
    cases:
      - {ops: [DequantizeLinear], value: x.dtype}
      - {ops: [$accumulates], value: "'int32'"}
      - {when: tensor.dequantized, value: "[t.storage for t in operands if t.dequantized][0]"}
  # Its scale, zero point and type; or 'output' for those of the closing QuantizeLinear.
  quantization:
    start: none
    cases:
      - {ops: [DequantizeLinear], value: scale_and_zero}
      - {ops: [$keeps_quantization], value: x.quantization}
      - {ops: [$takes_output_quantization], when: tensor.storage != 'int32', value: "'output'"}

rules:
  - id: relay/missing-zero-point
    ops: [QuantizeLinear, DequantizeLinear]
    require: inputs[2]
    otherwise: rejected
    message: there is no zero point
    why: The converter unpacks three inputs, although the third is optional.
    rewrite: add-zero-point
    source: &importer https://github.com/apache/tvm/blob/v0.19.0/python/tvm/relay/frontend/onnx.py
    examples:
      pass: ['(uint8[4] x, float S, uint8 Z) => (y) { y = DequantizeLinear(x, S, Z) }']
      fail: ['(uint8[4] x, float S) => (y) { y = DequantizeLinear(x, S) }']

  - id: relay/newer-quantization
    ops: [QuantizeLinear, DequantizeLinear]
    require: >-
      not block_size and inputs[1].dtype == 'float32'
      and (y.dtype if op == 'QuantizeLinear' else x.dtype) in ['int8', 'uint8', 'int16', 'uint16', 'int32']
    otherwise: unknown
    message: it uses blocks, a scale that is not float32, or a 4-bit or float8 type
    why: These forms came after the converter, which does not look for them.
    source: *importer
    evidence: source
    examples:
      opset: 21
      pass: ['(uint8[4] x, float S, uint8 Z) => (y) { y = DequantizeLinear(x, S, Z) }']
      fail: ['(uint8[1,4] x, float[1,2] S, uint8[1,2] Z) => (y) { y = DequantizeLinear<block_size=2>(x, S, Z) }']

  - id: relay/qlinearconv-rank
    ops: [QLinearConv, ConvInteger]
    require: spatial_rank == 2
    otherwise: rejected
    why: Relay has a quantized convolution only in two dimensions.
    rewrite: lift-to-2d
    source: *importer
    examples:
      pass: ['(uint8[1,2,4,4] x, uint8[2,2,3,3] W, float S, uint8 Z) => (y) { y = QLinearConv(x, S, Z, W, S, Z, S, Z) }']
      fail: ['(uint8[1,2,4] x, uint8[2,2,3] W, float S, uint8 Z) => (y) { y = QLinearConv(x, S, Z, W, S, Z, S, Z) }']

  - id: relay/qlinearconv-zero-points
    ops: [QLinearConv]
    when: inputs[4].rank == 1 or inputs[5].rank == 1
    require: inputs[4].shape == inputs[5].shape == [out_channels]
    otherwise: rejected
    message: >-
      needs {out_channels} weight scales and as many zero points, got shapes {inputs[4].shape} and {inputs[5].shape}
    why: Once either is a vector, the converter expects one of each for every output channel.
    rewrite: add-zero-point
    source: *importer
    examples:
      pass:
        - >-
          (uint8[1,2,4,4] x, uint8[2,2,3,3] W, float S, uint8 Z, float[2] Ws, uint8[2] Wz) => (y)
          { y = QLinearConv(x, S, Z, W, Ws, Wz, S, Z) }
      fail:
        - >-
          (uint8[1,2,4,4] x, uint8[2,2,3,3] W, float S, uint8 Z, float[2] Ws) => (y)
          { y = QLinearConv(x, S, Z, W, Ws, Z, S, Z) }

  - id: relay/matmulinteger-mixed-types
    ops: [MatMulInteger]
    require: x.dtype == w.dtype
    otherwise: rejected
    why: The converter asserts that both operands have one type.
    rewrite: float-integer-op
    source: *importer
    examples:
      pass: ['(uint8[2,4] x, uint8[4,2] W) => (y) { y = MatMulInteger(x, W) }']
      fail: ['(uint8[2,4] x, int8[4,2] W) => (y) { y = MatMulInteger(x, W) }']

  - id: relay/integer-average-pool-layout
    ops: [AveragePool, QLinearAveragePool]
    versions: ">=0.13"
    when: integer
    require: not x.nhwc
    otherwise: rejected
    message: an integer AveragePool follows a convolution that was converted to NHWC
    why: Layout conversion raises when the NHWC layout reaches qnn.avg_pool2d.
    source: https://github.com/apache/tvm/blob/v0.19.0/src/relay/qnn/op/avg_pool2d.cc
    examples:
      options: {qdq: fuse}
      pass:
        - >-
          (uint8[1,2,4,4] x, float S, uint8 Z) => (y)
          { y = com.microsoft.QLinearAveragePool<kernel_shape=[2,2]>(x, S, Z, S, Z) }
      fail:
        - >-
          (uint8[1,2,6,6] x, uint8[2,2,3,3] W, float S, uint8 Z) => (y)
          { c = QLinearConv(x, S, Z, W, S, Z, S, Z) y = com.microsoft.QLinearAveragePool<kernel_shape=[2,2]>(c, S, Z, S, Z) }
