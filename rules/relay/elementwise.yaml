format: 1

define:
  clip_is_dropped:
    doc: The converter takes a constant bound off the inputs and then returns the data as it is.
    value: input('min').literal and not input('max').literal or input('max').literal and not has('min')

rules:
  - id: relay/clip-one-bound
    ops: [Clip]
    versions: ">=0.8"
    when: input('min').literal or input('max').literal
    require: input('min').literal and input('max').literal
    otherwise: miscompiled
    some_inputs: true
    message: only one bound is a constant, and it is dropped, so values pass unclipped
    why: The converter takes a constant bound off the inputs, but uses it only if the other is a constant too.
    rewrite: bound-clip
    source: &importer https://github.com/apache/tvm/blob/v0.19.0/python/tvm/relay/frontend/onnx.py
    examples:
      pass: ['(float[4] x, float Low, float High) => (y) { y = Clip(x, Low, High) }']
      fail:
        - '(float[4] x, float Low) => (y) { y = Clip(x, Low) }'
        - '(float[4] x, float High) => (y) { y = Clip(x, , High) }'

  - id: relay/float32-constants
    ops: [HardSigmoid, HardSwish, Elu, Selu, Softsign, ThresholdedRelu, MeanVarianceNormalization]
    when: not integer
    require: x.dtype == 'float32'
    otherwise: rejected
    why: The converter mixes in float32 constants, which fails type checking.
    rewrite: compute-in-float32
    source: *importer
    examples:
      pass: ['(float[4] x) => (y) { y = HardSigmoid(x) }']
      fail: ['(float16[4] x) => (y) { y = HardSigmoid(x) }']

  - id: relay/gelu-tanh
    ops: [Gelu]
    require: approximate != 'tanh'
    otherwise: miscompiled
    message: the exact Gelu runs in place of its tanh approximation, which differs by up to 0.0005
    why: The converter was written for onnxruntime's Gelu, which has no such attribute.
    rewrite: decompose-activation
    source: *importer
    examples:
      pass: ['(float[4] x) => (y) { y = Gelu(x) }']
      fail: ['(float[64] x) => (y) { y = Gelu<approximate="tanh">(x) }']

  - id: relay/mean-broadcast
    ops: [Mean]
    require: not any(surely(t.shape != x.shape) for t in operands)
    otherwise: rejected
    message: needs inputs of one shape, got {[t.shape for t in operands]}
    why: The converter stacks the inputs without broadcasting them.
    advice: Write it as a Sum and a Div.
    source: *importer
    examples:
      pass: ['(float[2,3] x, float[2,3] B) => (y) { y = Mean(x, B) }']
      fail: ['(float[2,3] x, float[3] B) => (y) { y = Mean(x, B) }']

  - id: relay/dropout-arguments
    ops: [Dropout]
    require: len(inputs) == 1 and not has('seed')
    otherwise: rejected
    message: it has a seed, or a ratio or training_mode as an input
    why: The converter passes every input and attribute on to an op that takes only a rate.
    rewrite: drop-identity
    source: *importer
    examples:
      pass: ['(float[4] x) => (y) { y = Dropout(x) }']
      fail: ['(float[4] x, float Ratio) => (y) { y = Dropout(x, Ratio) }']

  - id: relay/dropout-mask
    ops: [Dropout]
    require: not outputs[1].used
    otherwise: rejected
    message: its mask is used
    why: The importer drops the mask output, and raises KeyError when something asks for it.
    source: *importer
    examples:
      pass: ['(float[4] x) => (y) { y, mask = Dropout(x) }']
      fail: ['(float[4] x) => (y, mask) { y, mask = Dropout(x) }']

  - id: relay/float16-function
    ops: [Acos, Acosh, Asin, Asinh, Atan, Atanh]
    require: x.dtype != 'float16'
    otherwise: rejected
    message: there is no float16 {op}
    why: The code generator calls the C library for these functions, which has them only for 32 and 64 bits.
    rewrite: compute-in-float32
    source: https://github.com/apache/tvm/blob/v0.19.0/src/target/intrin_rule.h
    examples:
      pass: ['(float[4] x) => (y) { y = Atan(x) }']
      fail: ['(float16[4] x) => (y) { y = Atan(x) }', '(float16[4] x) => (y) { y = Asinh(x) }']
