# Which ops can take a shape or a dim. values.yaml says where those come from.
define:
  equal_lists:
    doc: The operands are constants or shape values, all 1-D and of one length.
    value: all_early and all(t.rank == 1 and t.shape == x.shape for t in operands)
  takes_shape:
    doc: The converter can take the shape values among this node's operands.
    cases:
      - {ops: [Resize], versions: "<0.22", value: false}
      - {ops: [Squeeze], versions: "<0.19", value: false}
      - {ops: [Squeeze], versions: "<0.24", value: "input('axes').value == [0]"}
      - {ops: [Cast], versions: "<0.17", value: false}
      - {ops: [Slice], versions: ">=0.17,<0.19", value: x.form == 'shape'}
      - {ops: [ConstantOfShape, Shape, Squeeze, Cast, CastLike, Slice], value: true}
      - {ops: [Expand, Resize], value: x.form != 'shape'}
      - {ops: [Concat], value: surely(joins_shapes)}
      - {ops: [Equal], value: equal_lists}
      - {ops: [Reshape], versions: "<0.24", value: "x.form != 'shape' or shape == [-1]"}
      - {ops: [Gather], versions: "<0.26", value: index_tensor.form == 'constant' and index_tensor.rank < 2}
      - {ops: [Gather], versions: "<0.27", value: index_tensor.form != 'shape'}
      - {ops: [Where], versions: "<0.27", value: equal_lists}
      - {ops: [Reshape, Gather, Where], value: true}
    value: false
  makes_shape_of_dim:
    doc: An Unsqueeze makes a list of one integer size.
    value: not late_layout and axes in [[0], [-1]] and (x.numeric or x.dtype == 'int64')
  takes_dim:
    doc: The converter can take the scalar dims among this node's operands.
    cases:
      - {ops: [Sub, Pow, $ordering], versions: "<0.17", value: false}
      - {ops: [Div], versions: "==0.18", value: false}
      - ops: [$arithmetic, $ordering, $logic]
        versions: ">=0.18,<0.22"
        when: on_dims
        value: all(t.form == 'dim' or t.rank == 0 for t in operands)
      - {ops: [$arithmetic, $ordering, $logic], value: "'tensor' in forms or all(t.size == 1 for t in operands)"}
      - {ops: [Equal], value: any(t.form == 'tensor' or (t.form == 'constant' and t.rank > 0) for t in operands)}
      - {ops: [Unsqueeze], versions: "<0.24", value: "makes_shape_of_dim and axes == [0]"}
      - {ops: [Unsqueeze], value: makes_shape_of_dim}
      - {ops: [Neg], versions: "<0.20", value: false}
      - {ops: [Slice, Trilu], value: x.form != 'dim'}
      - {ops: [Cast, CastLike, Identity, If, Neg, Range], value: true}
    value: false
  computes_on_symbols:
    doc: The converter can apply this op to a scalar dim that is symbolic.
    cases:
      - {versions: "<0.18", value: false}
      - ops: [Add, Sub, Mul]
        versions: ">=0.22,<0.26"
        value: any(t.form == 'constant' and t.rank > 0 for t in operands)
      - {ops: [Add, Sub, Mul], value: true}
      - {ops: [Div], versions: ">=0.26", value: true}
      - {ops: [Mod], versions: ">=0.27", value: not fmod}
    value: false
  selects_target:
    doc: The result of this Equal only drives a Where, as in the test for -1 that exporters put before an Expand.
    value: y.sole_consumer.op == 'Where'
  false_is_right:
    doc: >-
      False is a harmless answer for each pair of entries. They differ, or one is the -1 of that test, or a symbolic size
      meets a negative number.
    value: >-
      all(surely(a != b) or (selects_target and surely(-1 in [a, b])) or (not known([a, b]) and surely(a < 0 or b < 0))
      for a, b in zip(left.value, right.value))

rules:
  - id: relax/shape-operand
    ops: [$converted]
    when: "'shape' in forms and has_converter"
    require: takes_shape
    otherwise: rejected
    message: "{op} cannot take the shape value {join([t.name for t in operands if t.form == 'shape'])} here"
    why: >-
      The importer keeps the result of Shape, and any Concat of 1-D int64 constants, as a list of sizes rather than a
      tensor. Only a few ops accept such a list, even when every size is static.
    advice:
      - when: not model.static
        text: Pin the input shapes so that the arithmetic can be folded, or take single sizes with a scalar Gather.
    rewrite: [scalar-sizes, fold-constants]
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L5787
    evidence: run
    examples:
      pass:
        - '(float[2,3] x, float[6] z) => (y) { s = Shape(x) y = Reshape(z, s) }'
        - '(float[2,3] x, float[6] z) => (y) { s = Shape(x) y = Gather(z, s) }'
      fail:
        - '(float[2,3] x) => (y) { s = Shape(x) y = ReduceProd(s) }'
        - '(float[3] x) => (y) <int64[1] a = {1}> { p = Concat<axis=0>(a, a) y = Pad(x, p) }'
        - '(float[2,3] x, int64[1] n) => (y) { s = Shape(x) y = Concat<axis=0>(s, n) }'
        - {target: relax@0.26, graph: '(float[2,3] x, float[6] z) => (y) { s = Shape(x) y = Gather(z, s) }'}

  - id: relax/cast-symbolic-shape
    ops: [Cast]
    versions: "<0.27"
    when: x.form == 'shape'
    require: x.numeric
    otherwise: rejected
    message: cannot cast the shape value {x.entries}, which has a symbolic size
    why: A shape value is turned into an array only when all its sizes are numbers.
    advice: Pin the input shapes.
    rewrite: [scalar-sizes, fold-constants]
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L1243
    evidence: run
    examples:
      pass: ['(float[2,3] x) => (y) { s = Shape(x) y = Cast<to=6>(s) }']
      fail: ['(float[N,3] x) => (y) { s = Shape(x) y = Cast<to=6>(s) }']

  - id: relax/dim-operand
    ops: [$converted]
    when: "'dim' in forms and has_converter"
    require: takes_dim
    otherwise: rejected
    message: "{op} cannot take the scalar dim {join([t.name for t in operands if t.form == 'dim'])} here"
    why: >-
      One entry of a shape stays a bare number in the importer, not a tensor, and so does arithmetic on it. Little more
      than arithmetic, Cast, Unsqueeze and Range accepts one.
    advice:
      - when: not model.static
        text: Pin the input shapes so that the arithmetic can be folded.
    rewrite: [scalar-sizes, fold-constants, scalar-gather]
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L1321
    evidence: run
    examples:
      pass: ['(float[2,4] x) => (y) <int64 i = {1}> { s = Shape(x) d = Gather(s, i) f = Cast<to=1>(d) y = Div(x, f) }']
      fail: ['(float[2,4] x) => (y) <int64 i = {1}> { s = Shape(x) d = Gather(s, i) f = Cast<to=1>(d) y = Sqrt(f) }']

  - id: relax/symbolic-dim-arithmetic
    ops: [$arithmetic, $ordering, $logic]
    when: on_dims and not all(t.numeric for t in operands)
    require: computes_on_symbols
    otherwise: rejected
    message: cannot apply {op} to the symbolic size {join([text(t.entries[0]) for t in operands if not t.numeric])}
    why: Arithmetic on scalar dims goes through numpy, which handles a symbolic size for few ops only, and hardly any in 0.25.
    advice: Pin the input shapes.
    rewrite: fold-constants
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L575
    evidence: run
    examples:
      pass: ['(float[N] x) => (y) <int64 i = {0}> { s = Shape(x) d = Gather(s, i) y = Mul(d, d) }']
      fail:
        - '(float[N] x) => (y) <int64 i = {0}> { s = Shape(x) d = Gather(s, i) y = Less(d, i) }'
        - target: relax@0.25
          graph: '(float[N] x) => (y) <int64 i = {0}> { s = Shape(x) d = Gather(s, i) y = Mul(d, d) }'

  - id: relax/dim-loses-rank
    ops: [$arithmetic, $ordering, Gather, Cast, Neg, Identity]
    when: y.is_output and y.form == 'dim'
    require: y.rank == 0
    otherwise: miscompiled
    message: the output is one scalar instead of a tensor of shape {y.shape}
    why: A size that meets a one-element constant stays a scalar, as does a 1-D Gather from a shape up to 0.25.
    rewrite: [scalar-sizes, fold-constants, scalar-gather]
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L575
    evidence: run
    examples:
      pass: ['(float[4] x) => (y) <int64 i = {0}> { s = Shape(x) d = Gather(s, i) y = Add(d, i) }']
      fail: ['(float[4] x) => (y) <int64 i = {0}, int64[1] k = {2}> { s = Shape(x) d = Gather(s, i) y = Add(d, k) }']

  - id: relax/shape-equals-constant
    ops: [Equal]
    when: sorted(forms) == ['constant', 'shape']
    require: false_is_right
    otherwise: miscompiled
    some_inputs: true
    message: comparing {left.value} with {right.value} gives false even where the sizes are equal
    why: >-
      The importer compares the structure of the two sides, and a size never has that of a plain number. Exporters'
      test for -1 before an Expand survives this, because the Expand converter understands -1.
    rewrite: fold-constants
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L805
    evidence: run
    examples:
      pass: ['(float[3,4] x) => (y) <int64[2] k = {2, 5}> { s = Shape(x) y = Equal(s, k) }']
      fail: ['(float[3,4] x) => (y) <int64[2] k = {3, 5}> { s = Shape(x) y = Equal(s, k) }']

  - id: relax/shape-start-end
    ops: [Shape]
    versions: "<0.26"
    when: has('start') or has('end')
    require: y.shape == [x.rank]
    otherwise: miscompiled
    message: start and end are ignored, so all {x.rank} sizes come out instead of {y.shape[0]}
    why: The converter predates the attributes of opset 15.
    rewrite: slice-shape
    source: https://github.com/apache/tvm/blob/v0.25.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L1482
    evidence: run
    examples:
      pass: ['(float[2,3,4] x) => (y) { y = Shape<start=0>(x) }']
      fail: ['(float[2,3,4] x) => (y) { y = Shape<start=1>(x) }']

  - id: relax/shape-of-lost-shape
    ops: [Shape]
    when: x.lost
    require: not y.consumers
    otherwise: rejected
    message: the importer has lost the shape of {x.name}, so nothing can compute with it
    why: The Shape of such a tensor exists only at run time, and the converters need its sizes when they run.
    advice: Pin the input shapes, or read the sizes from a tensor before the Slice with run-time bounds.
    rewrite: [scalar-sizes, fold-constants, scalar-gather]
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L1631
    evidence: run
    examples:
      pass: ['(float[6] x) => (y) { s = Shape(x) y = ConstantOfShape(s) }']
      fail: ['(float[6] x, int64[1] a, int64[1] b) => (y) { p = Slice(x, a, b) s = Shape(p) y = ConstantOfShape(s) }']

  - id: relax/computed-shape
    ops: [Reshape, ConstantOfShape, AffineGrid]
    require: target_shape.form not in ['tensor', 'dim']
    otherwise: rejected
    message: the shape {target_shape.name} is a run-time tensor to the importer, and must be a constant or a shape value
    why: >-
      The importer folds little. A Slice of a constant, a 1-D Gather from a shape and a Cast of a symbolic shape all
      give run-time tensors, even where the sizes are static.
    advice:
      - when: not model.static
        text: Pin the input shapes so that the target can be folded.
      - {when: not target_shape.foldable, text: A target that depends on the values of the inputs cannot import.}
    rewrite: [scalar-sizes, fold-constants, scalar-gather]
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L1546
    evidence: run
    examples:
      pass:
        - '(float[N,2,3] x) => (y) <int64 i = {0}, int64[1] z = {0}, int64[1] m = {-1}>
           { s = Shape(x) d = Gather(s, i) n = Unsqueeze(d, z) t = Concat<axis=0>(n, m) y = Reshape(x, t) }'
      fail:
        - '(float[N,2,3] x) => (y) <int64[1] z = {0}, int64[1] m = {-1}>
           { s = Shape(x) n = Gather(s, z) t = Concat<axis=0>(n, m) y = Reshape(x, t) }'
        - '(int64[2] s) => (y) { y = ConstantOfShape(s) }'
