# Models that the partitioner takes, and that the passes after it or Vela then get wrong.
sets:
  # PyTorch gives each of these a float result for an int8 operand.
  promoting: [
    Acos, Acosh, Asin, Asinh, Atan, Atanh, Cos, Cosh, Erf, Exp, Log, Reciprocal, Sigmoid, Sin, Sinh, Sqrt, Tan, Tanh,
  ]
  # These keep the type of their operand, and nothing rescales it first.
  type_keeping: [Ceil, Celu, Elu, Floor, Gelu, HardSigmoid, HardSwish, MaxPool, Neg, Selu, Swish]
  channels_last_ops: [Conv, ConvTranspose, MaxPool, AveragePool, GlobalAveragePool, Resize, Upsample]

flows:
  typed_as_float:
    doc: It is int8, but counts as float until the backend has turned the op that makes it into a lookup table.
    cases:
      - {when: not delegated, value: false}
      - {ops: [$promoting], value: true}
      # x ** 2 keeps the type and x ** 2.0 does not, which only a trace tells apart.
      - {ops: [Pow], when: "traced and is_int(source_args[1])", value: x.typed_as_float}
      - {ops: [Pow], value: constant_exponent}
      - {ops: [Div], when: "older_export and x.constant and x.size == 1 and w.producer.op == 'Sqrt'", value: true}
      - {when: "torch_op in ['log10', 'expm1']", value: true}
      - {ops: [Mul], when: torch_op == 'silu', value: any(t.typed_as_float for t in operands if t.producer not in unit)}
      - {ops: [Cast], when: x.dtype == y.dtype, value: x.typed_as_float}
      - {when: borrows or op in type_keeping, value: any(t.typed_as_float for t in operands)}
  transposed_back:
    doc: The last thing done to it in the delegate is a transposition from channels last.
    cases:
      - {when: not delegated, value: false}
      - {when: works_channels_last, value: true}
      - {when: fused_conv, value: true}
      - {ops: [Add, Sub, Mul, Concat], value: all(t.transposed_back and t.sole_consumer for t in operands)}

define:
  averages:
    doc: The backend lowers it to an average pool.
    value: op in ['AveragePool', 'GlobalAveragePool'] or torch_op == 'adaptive_avg_pool2d' and lead == node
  works_channels_last:
    doc: TOSA does its work with the channels last, so the backend puts a transposition on each side.
    value: op in channels_last_ops or averages
  transposes_at_once:
    doc: Its first step in the delegate is to transpose its input.
    cases:
      - {ops: [Conv, MaxPool], value: not is_sliced}
      - {ops: [AveragePool], value: not is_sliced and not (count_include_pad == 1 and max(pads) > 0)}
    value: works_channels_last
  working_users:
    doc: The nodes that read its result at run time, and not only its shape.
    value: "[user for user in y.consumers if not user.folded]"
  may_lose_output:
    doc: Its result leaves channels last and has further users, with sizes for which that moves data.
    value: >-
      len(working_users) + y.is_output > 1 and y.transposed_back and y.shape[1] > 1 and prod(y.shape[2:]) > 1
  undoes_its_producer:
    doc: It gives back the tensor that the reshape or transposition before it read.
    cases:
      - {ops: [$reshaping], value: x.producer.op in reshaping and surely(x.producer.x.shape == y.shape)}
      - {ops: [Transpose], value: "x.producer.op == 'Transpose' and [x.producer.perm[i] for i in perm] == range(y.rank)"}
    value: false

rules:
  - id: ethos/table-before-average-pool
    versions: ">=1.3"
    when: averages and delegated
    require: not x.typed_as_float
    otherwise: rejected
    message: lowering raises on an average pool of the result of a lookup table such as sigmoid, tanh or exp
    why: The backend types the pool before it makes the table, and until then the int8 input counts as float.
    advice:
      - {when: "y.size == x.shape[0] * x.shape[1]", text: "Write x.mean((2, 3), keepdim=True), which becomes a sum."}
      - text: Put a convolution or a multiplication between the two, or pool first.
    source: https://github.com/pytorch/executorch/blob/v1.6.0/backends/arm/_passes/rewrite_avg_pool2d_pass.py
    evidence: run
    examples:
      pass:
        - '(float[1,2,4,4] x) => (y) { a = HardSwish(x) y = AveragePool<kernel_shape=[2,2]>(a) }'
        - graph: '(float[1,2,4,4] x) => (y) <float p = {2}> { a = Pow(x, p) y = GlobalAveragePool(a) }'
          torch: {a: "aten.pow.Tensor_Scalar(%x, 2)"}
      fail:
        - graph: '(float[1,2,4,4] x) => (y) <float p = {2}> { a = Pow(x, p) y = GlobalAveragePool(a) }'
          torch: {a: "aten.pow.Tensor_Scalar(%x, 2.0)"}
        - '(float[1,2,4,4] x) => (y) { a = Tanh(x) y = AveragePool<kernel_shape=[2,2]>(a) }'
        - '(float[1,2,4,4] x) => (y) { a = Sigmoid(x) y = GlobalAveragePool(a) }'
        - '(float[1,2,4,4] x) => (y) { a = Tanh(x) b = HardSwish(a) y = GlobalAveragePool(b) }'

  - id: ethos/vela-lost-output
    scope: partition
    versions: ">=1.6"
    at: >-
      may_lose_output and (y.is_output or any(user not in nodes for user in working_users))
      and unique([user.transposes_at_once for user in working_users if user in nodes]) == [true]
    then: miscompiled
    message: Vela leaves out this result, which the delegate both returns and uses
    why: >-
      The result is transposed for the caller, and straight back for the next convolution, pool or resize. Vela 5.2
      merges the two transpositions, and with them removes that output from the command stream.
    advice: >-
      If a host op splits the model between the result and one of its users, fix that op. Otherwise return the result
      only from a module that ends there.
    source: https://github.com/pytorch/executorch/blob/v1.6.0/backends/arm/arm_vela.py
    evidence: run
    examples:
      pass:
        - '(float[1,2,4,4] x, float[2,2,1,1] W) => (a, y) { a = Conv(x, W) s = Sigmoid(a) y = Conv(s, W) }'
        - '(float[1,2,4,4] x, float[2,2,1,1] W) => (y) { a = Conv(x, W) b = Conv(a, W) s = Shape(a) y = Reshape(b, s) }'
      fail: ['(float[1,2,4,4] x, float[2,2,1,1] W) => (a, y) { a = Conv(x, W) y = Conv(a, W) }']

  - id: ethos/returns-its-input
    scope: partition
    versions: ">=1.6"
    when: any(n.holds_partition for n in nodes)
    at: >-
      undoes_its_producer and x.producer in nodes and x.producer.x.producer not in nodes
      and (y.is_output or any(user not in nodes and (user.delegated or op == 'Transpose') for user in working_users))
    then: rejected
    message: Vela refuses a delegate that returns its own input, which is what this and the op before it amount to
    why: >-
      The backend removes reshapes and transpositions that cancel out, and then no op writes that output. Reshapes
      that a host op reads stay on the host, and do no harm.
    advice: Leave both ops out, and use the tensor itself.
    source: https://github.com/pytorch/executorch/blob/v1.6.0/backends/arm/arm_vela.py
    evidence: run
    examples:
      pass:
        - '(float[2,4] x) => (y) { a = Transpose<perm=[1,0]>(x) b = Transpose<perm=[1,0]>(a) y = Relu(b) }'
        - '(float[2,4] x) => (y) <int64[2] s = {2,4}> { a = Flatten<axis=0>(x) y = Reshape(a, s) }'
        - '(float[2,4] x) => (y) { r = Relu(x) a = Transpose<perm=[1,0]>(r) y = Transpose<perm=[1,0]>(a) }'
      fail:
        - '(float[2,4] x) => (b, y) { a = Transpose<perm=[1,0]>(x) b = Transpose<perm=[1,0]>(a) y = Relu(b) }'
        - '(float[2,4] x) => (b, y) <int64[2] s = {2,4}> { a = Flatten<axis=0>(x) b = Reshape(a, s) y = Relu(x) }'
