# Results with the right values in the wrong type, and ops that lack a type.
sets:
  scaled_normalizations: [BatchNormalization, InstanceNormalization]

define:
  peers:
    doc: The operands that must share one type.
    cases:
      - {ops: [Where], value: "[input('X'), input('Y')]"}
      - {ops: [Pow], value: "operands if left.dtype == right.dtype else [left]"}
      - {ops: [$broadcasting, Concat, MatMul, Gemm, Conv, ConvTranspose, PRelu], value: operands}
      - {ops: [$scaled_normalizations], when: all(t.dtype == x.dtype for t in operands), value: operands}
      - {ops: [QuantizeLinear], when: x.dtype == quantization_scale.dtype, value: "[x, quantization_scale]"}
      - {ops: [ScatterElements, ScatterND], value: "[x, input('updates')]"}
    value: operands[:1]
  conditions:
    doc: The operands that must be bool.
    cases:
      - {ops: [Not, And, Or, Xor], value: operands}
      - {ops: [Where, Compress], value: "[input('condition')]"}
  mixes_types:
    doc: An operand has the wrong type in TVM, so that it no longer fits the others.
    value: >-
      any(t.retyped for t in operands) and not all_constant
      and (len(unique([t.held_dtype for t in peers])) > 1 or any(t.retyped for t in conditions))
  given_dtype:
    doc: The type that the converter gives to a result whatever the model says; otherwise none.
    cases:
      - {ops: [OneHot], versions: ">=0.26", value: "'float64' if 'float' in y.dtype else 'int64'"}
      - {ops: [OneHot], versions: ">=0.19", value: "'float32' if 'float' in y.dtype else 'int64'"}
      - {ops: [ReduceMean], when: "'int' in y.dtype and reduced_axes", value: "'int64'"}
      - {ops: [TopK], versions: "<0.26", value: "'int32'"}
      - {ops: [Clip], when: opset < 11 and x.dtype == 'float16', value: "'float32'"}
      - {ops: [Dropout], value: x.dtype}
      - {ops: [DequantizeLinear], versions: "<0.26", value: "'float32'"}
      - {ops: [$ordering], versions: ">=0.18,<0.27", when: all_constant, value: left.dtype}
      - {ops: [Pow], versions: ">=0.22", when: all_constant and left.dtype != right.dtype, value: "'float64'"}
      - {ops: [$arithmetic], versions: ">=0.26", when: on_dims and y.numeric and 'float' in y.dtype, value: "'float64'"}
  given_result:
    doc: The result that gets that type. It is the indices of a TopK and the mask of a Dropout.
    cases:
      - {ops: [TopK, Dropout], value: "[t for t in outputs if t.position == 1][0]"}
    value: y

flows:
  retyped:
    doc: The type that the tensor has in TVM, where that is not its type in the model; otherwise none.
    start: none
    cases:
      - ops: [OneHot, ReduceMean, TopK, Clip, Dropout, DequantizeLinear, $ordering, $arithmetic]
        when: surely(given_dtype and tensor == given_result and given_dtype != tensor.dtype)
        value: given_dtype
      - {ops: [Cast, CastLike, Shape, Size, ArgMax, ArgMin, NonZero, OneHot, Not, And, Or, Xor], value: none}
      - {ops: [TopK, Unique], when: tensor.position > 0, value: none}
      - {ops: [SequenceConstruct, SplitToSequence, SequenceAt, SequenceInsert, ConcatFromSequence], value: x.retyped}
      - when: any(t.retyped for t in operands)
        value: "[t.retyped for t in peers if t.retyped and surely(t.dtype == tensor.dtype) and not mixes_types][0]"
  held_dtype:
    doc: The type that the tensor has in TVM.
    start: tensor.retyped or tensor.dtype

regions:
  wrong_type_shows:
    doc: The wrong type reaches a graph output, or an op that cannot take it, before any Cast.
    member: any(t.retyped for t in outputs) or mixes_types
    through: tensor.retyped
    value: any(n.mixes_types or any(t.retyped and t.is_output for t in n.outputs) for n in nodes)

rules:
  - id: relax/result-type
    ops: [OneHot, ReduceMean, TopK, Clip, Dropout, DequantizeLinear, $ordering, $arithmetic]
    when: surely(given_dtype and given_result.retyped == given_dtype)
    require: not wrong_type_shows
    otherwise: miscompiled
    message: "{given_result.name} comes out as {given_dtype} instead of {given_result.dtype}"
    why: >-
      The values are right, but the converter does not ask for the type, and no Cast follows before the tensor reaches
      an output or meets one of the right type.
    rewrite: [cast-result, compute-in-float32, fold-constants]
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L4882
    evidence: run
    examples:
      pass:
        - '(int64[3] i) => (y) <int64 d = {4}, int64[2] v = {0, 1}> { y = OneHot(i, d, v) }'
        - '(int32[3] x) => (y) { m = ReduceMean(x) y = Cast<to=6>(m) }'
        - '(float[4] x) => (y) { y, mask = Dropout(x) }'
      fail:
        - '(int64[3] i) => (y) <int64 d = {4}, float[2] v = {0, 1}> { h = OneHot(i, d, v) y = Neg(h) }'
        - '(int32[3] x) => (y) { y = ReduceMean(x) }'
        - '(float[4] x) => (y, mask) { y, mask = Dropout(x) }'
        - {target: relax@0.25, graph: '(float[4] x) => (y, i) <int64[1] k = {2}> { y, i = TopK(x, k) }'}
        - {target: relax@0.25, graph: '(int8[4] q, float16 S) => (y) { y = DequantizeLinear(q, S) }'}
        - {target: relax@0.26, graph: '(float[2] A, float[2] B) => (y) { y = Less(A, B) }'}

  - id: relax/mixed-types
    ops: [$broadcasting, Concat, MatMul, Gemm, Conv, ConvTranspose, PRelu, $scaled_normalizations, ScatterElements,
          ScatterND, QuantizeLinear, Compress, Not]
    require: not mixes_types
    otherwise: rejected
    message: "{join([text(t.name, ' is ', t.retyped, ' in TVM, not ', t.dtype) for t in operands if t.retyped])}"
    why: An earlier op gave its result the wrong type, and this one does not convert its operands.
    advice: Put a Cast after the op that relax/result-type names.
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L575
    evidence: run
    examples:
      pass: ['(int32[3] x) => (y) { m = ReduceMax(x) y = Sub(x, m) }']
      fail:
        - '(int32[3] x) => (y) { m = ReduceMean(x) y = Sub(x, m) }'
        - '(int64[3] i, float[4] S) => (y) <int64 d = {4}, float[2] v = {0, 1}>
           { h = OneHot(i, d, v) y = BatchNormalization(h, S, S, S, S) }'
        - {target: relax@0.26, graph: '(float[2] x, float[2] A) => (y) { c = Less(A, A) y = Where(c, x, A) }'}

  - id: relax/float32-only
    ops: [Elu, Selu, ThresholdedRelu, LRN, MeanVarianceNormalization]
    require: x.held_dtype == 'float32'
    otherwise: rejected
    message: "{op} cannot take {x.held_dtype}"
    why: The converter writes the op's formula with float32 constants, which do not mix with another type.
    rewrite: compute-in-float32
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L1710
    evidence: run
    examples:
      pass: ['(float[4] x) => (y) { y = Elu(x) }']
      fail: ['(float16[4] x) => (y) { y = Elu(x) }']

  - id: relax/float16-intrinsic
    ops: [Acos, Acosh, Asin, Asinh, Atan, Cosh, Sinh]
    require: x.held_dtype != 'float16'
    otherwise: rejected
    message: "{op} of {x.held_dtype} fails to compile"
    why: TVM's code generator for the CPU has this function only for float32 and float64.
    rewrite: compute-in-float32
    source: https://github.com/apache/tvm/blob/v0.26.0/src/target/intrin_rule.cc
    evidence: run
    examples:
      pass: ['(float[4] x) => (y) { y = Atan(x) }']
      fail: ['(float16[4] x) => (y) { y = Atan(x) }']

  - id: relax/unsigned-sign
    ops: [Sign, Shrink]
    require: "'uint' not in x.dtype"
    otherwise: rejected
    message: needs a signed type, got {x.dtype}
    why: The op is lowered with a constant -1 of the input's type.
    advice: Cast the input to a signed type, and the result back.
    source: https://github.com/apache/tvm/blob/v0.26.0/include/tvm/topi/elemwise.h
    evidence: run
    examples:
      pass: ['(int8[4] x) => (y) { y = Sign(x) }']
      fail: ['(uint8[4] x) => (y) { y = Sign(x) }']

  - id: relax/pow-types
    ops: [Pow]
    when: y.form == 'tensor'
    require: left.dtype == right.dtype and 'float' in left.dtype
    otherwise: rejected
    message: cannot raise {left.dtype} to a power of type {right.dtype}
    why: Relax does not convert the operands of a binary op, and its power has no integer form.
    rewrite: cast-exponent
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L700
    evidence: run
    examples:
      pass: ['(float[4] x) => (y) <float e = {2}> { y = Pow(x, e) }']
      fail:
        - '(float[4] x) => (y) <int64 e = {2}> { y = Pow(x, e) }'
        - '(int32[4] x) => (y) <int32 e = {2}> { y = Pow(x, e) }'

  - id: relax/equal-bool
    ops: [Equal]
    when: y.form == 'tensor'
    require: x.dtype != 'bool'
    otherwise: rejected
    message: cannot compare bool tensors
    why: The code that TVM generates for it fails LLVM's verification.
    advice: Write it as Not(Xor(a, b)).
    source: https://github.com/apache/tvm/blob/v0.26.0/src/target/llvm/codegen_llvm.cc
    evidence: run
    examples:
      pass: ['(int32[4] a, int32[4] b) => (y) { y = Equal(a, b) }']
      fail: ['(bool[4] a, bool[4] b) => (y) { y = Equal(a, b) }']

  - id: relax/cast-to-string
    ops: [Cast]
    require: y.dtype != 'string'
    otherwise: rejected
    message: cannot cast to string
    why: TVM has no string tensors.
    advice: Keep text processing outside the model.
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L1243
    evidence: run
    examples:
      pass: ['(float[4] x) => (y) { y = Cast<to=6>(x) }']
      fail: ['(float[4] x) => (y) { y = Cast<to=8>(x) }']

  - id: relax/isinf-sign
    ops: [IsInf]
    require: detect_negative and detect_positive
    otherwise: miscompiled
    some_inputs: true
    message: detect_negative and detect_positive are ignored, so both infinities give true
    why: The converter reads neither attribute.
    rewrite: signed-isinf
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L2386
    evidence: run
    examples:
      pass: ['(float[4] x) => (y) { y = IsInf(x) }']
      fail: ['(float[4] x) => (y) { r = Relu(x) q = Log(r) y = IsInf<detect_negative=0>(q) }']
