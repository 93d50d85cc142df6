define:
  target_shape:
    doc: The input that gives the shape of the result of an Expand, Reshape, ConstantOfShape or AffineGrid.
    cases:
      - {ops: [ConstantOfShape], value: x}
      - {ops: [AffineGrid], value: input('size')}
    value: input('shape')
  expanded_axes:
    doc: The axes whose size an Expand changes, outermost first, where 1 is the last.
    value: >-
      [k for k in range(len(target_shape.entries), 0, -1)
      if not surely(target_shape.entries[-k] in [1, -1, x.dims[-k]])]
  expanded_from:
    doc: The input's size on the first of those axes.
    value: x.dims[-expanded_axes[0]] or 1
  expanded_to:
    doc: The target's size on that axis.
    value: target_shape.entries[-expanded_axes[0]]
  target_has_no_idle_one:
    doc: Wherever the input is larger than 1, the target is not known to be 1.
    value: >-
      all(surely(x.shape[-k] == 1) or (known(len(target_shape.value)) and not surely(target_shape.value[-k] == 1))
      for k in range(1, x.rank + 1))

rules:
  - id: relax/expand-symbolic-input
    ops: [Expand]
    when: target_shape.form == 'constant' and not x.lost and known(x.rank)
    require: x.fixed
    otherwise: rejected
    message: a constant target needs an input of static shape, got {x.dims}
    why: For a constant target the converter reads each of the input's sizes as a number.
    rewrite: expand-by-mul
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L3063
    evidence: run
    examples:
      pass: ['(float[2,1] x) => (y) <int64[2] s = {1, 4}> { y = Expand(x, s) }']
      fail: ['(float[N,1] x) => (y) <int64[2] s = {1, 4}> { y = Expand(x, s) }']

  - id: relax/expand-symbolic-to-number
    ops: [Expand]
    versions: ">=0.19"
    when: target_shape.form == 'shape' and not x.fixed and not x.lost and surely(len(expanded_axes) > 0)
    require: not surely(is_number(expanded_to) and not surely(is_number(expanded_from)))
    otherwise: rejected
    message: cannot expand the symbolic size {expanded_from} to {expanded_to}
    why: The converter compares the two shapes as Python lists, which raises for a number against a symbol.
    advice: Pin the input shapes.
    rewrite: expand-by-mul
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L3063
    evidence: run
    examples:
      pass: ['(float[N,1] x, float[N,3] z) => (y) { s = Shape(z) y = Expand(x, s) }']
      fail: ['(float[N,1] x, float[5,3] z) => (y) { s = Shape(z) y = Expand(x, s) }']

  - id: relax/expand-lower-rank
    ops: [Expand]
    when: target_shape.form != 'constant'
    require: target_shape.size >= x.rank
    otherwise: rejected
    message: needs a target with at least the input's {x.rank} axes, got {target_shape.size}
    why: Only a constant target is padded with leading ones.
    rewrite: [fold-constants, expand-by-mul]
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L3063
    evidence: run
    examples:
      pass: ['(float[2,1] x, float[2,4] z) => (y) { s = Shape(z) y = Expand(x, s) }']
      fail: ['(float[2,1] x, float[4] z) => (y) { s = Shape(z) y = Expand(x, s) }']

  - id: relax/expand-run-time-ones
    ops: [Expand]
    when: target_shape.form == 'tensor'
    require: target_has_no_idle_one
    otherwise: miscompiled
    some_inputs: true
    message: >-
      a 1 in the run-time target {target_shape.name} shrinks that axis of the input {x.shape} to 1 instead of keeping it
    why: A run-time target becomes the output's shape as it is, without being broadcast against the input's.
    advice: The result is right while the target spells out every size. Otherwise make it a constant.
    rewrite: [fold-constants, expand-by-mul]
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L3063
    evidence: run
    examples:
      pass: ['(float[1,1] x, int64[2] s) => (y) { y = Expand(x, s) }']
      fail: ['(float[3,1] x, int64[2] s) => (y) { y = Expand(x, s) }']

  - id: relax/expand-unit-axes
    ops: [Expand]
    versions: ">=0.19,<0.26"
    when: target_shape.form == 'shape' and y.rank > x.rank
    require: not surely(y.shape == [1] * (y.rank - x.rank) + x.shape)
    otherwise: miscompiled
    message: the output keeps the shape {x.shape} instead of becoming {y.shape}
    why: The converter returns its input when a shape value only adds leading axes of size 1.
    rewrite: [fold-constants, expand-by-mul]
    source: https://github.com/apache/tvm/blob/v0.25.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L2819
    evidence: run
    examples:
      pass: ['(float[3] x, float[2,3] z) => (y) { s = Shape(z) y = Expand(x, s) }']
      fail: ['(float[3] x, float[1,3] z) => (y) { s = Shape(z) y = Expand(x, s) }']
