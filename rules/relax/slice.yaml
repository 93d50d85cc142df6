# A Slice takes one of three paths: bounds that are numbers, bounds with a symbolic dim, or run-time bounds.
define:
  late_bounds:
    doc: One of starts, ends, axes and steps is a run-time tensor to the importer.
    value: any(t.form == 'tensor' for t in operands[1:])
  symbolic_bounds:
    doc: None is a run-time tensor, but one holds a symbolic dim.
    value: not late_bounds and not all(t.numeric for t in operands[1:])
  slices_data:
    doc: It slices a tensor of known rank rather than a shape value, with its bounds as inputs.
    value: opset > 9 and x.form != 'shape' and known(x.rank)
  slices_by_numbers:
    doc: It slices such a tensor, and every bound is a number.
    value: slices_data and not late_bounds and not symbolic_bounds
  held_starts:
    doc: The starts as the importer has them, each a number or a symbolic size.
    value: input('starts').entries
  held_ends:
    doc: The ends, likewise.
    value: input('ends').entries
  cut_axes:
    doc: The sliced axes, counted from the front.
    value: "[a % x.rank for a in axes or range(len(held_starts))]"
  cuts:
    doc: For each sliced axis, its size to the importer and the start, end and step.
    value: zip([x.dims[a] for a in cut_axes], held_starts, held_ends, steps or [1] * len(held_starts))
  cut_sizes:
    doc: For each sliced axis, the importer's size for the result. Beside a symbolic bound, nothing is clamped.
    value: >-
      [y.shape[a] if surely(is_number(size) and is_number(first) and is_number(last))
      else (last - first + step - 1) // step
      if symbolic_bounds and not any(surely(not is_number(bound)) for bound in [first, last])
      else text(size, '[', first, ':', last, ':', step, ']')
      for a, size, first, last, step in [[a] + cut for a, cut in zip(cut_axes, cuts)]]
  sliced_dims:
    doc: The importer's shape for the result.
    value: >-
      [[size for a, size in zip(cut_axes, cut_sizes) if a == i][0] if i in cut_axes[:len(cuts)] else x.dims[i]
      for i in range(x.rank)]
  wrapped_cuts:
    doc: The cuts on axes of static size, with negative bounds counted from the end.
    value: >-
      [[size, first + size if first < 0 else first, last + size if last < 0 else last, step]
      for size, first, last, step in cuts if surely(is_number(size))]
  static_cut_is_backwards:
    doc: On an axis of static size, the start lies beyond the end once both are clamped.
    value: >-
      any(min(max(last, 0), size) < min(max(first, 0), size) if step > 0
      else min(max(first, -1), size - 1) < min(max(last, -1), size - 1)
      for size, first, last, step in wrapped_cuts)
  symbolic_cut_is_backwards:
    doc: On an axis of symbolic size, the two count from the same side and the start lies beyond the end.
    value: >-
      any((first < 0) == (last < 0) and (last - first) * step < 0
      for size, first, last, step in cuts if not surely(is_number(size)))
  starts_are_inside:
    doc: Each start is a position on its axis as it is written, with no need to wrap or clamp it.
    value: >-
      all(first >= 0 and (step > 0 or first == 0 or surely(is_number(size) and first < size))
      for size, first, last, step in cuts)
  starts_are_sizes:
    doc: The starts are symbolic sizes, with no minus sign before them.
    value: known(len(starts)) and not known(starts) and not input('starts').negated
  reverses_to_far_end:
    doc: It reverses a symbolic axis with the end -(2^63 - 1), as PyTorch exports a flip.
    value: >-
      any(last == -9223372036854775807 and first == -1 and step == -1 and not surely(is_number(size))
      for size, first, last, step in cuts)
  negative_start:
    doc: A start counts from the end, as a number or as a negated size.
    value: input('starts').negated or any(surely(is_number(first) and first < 0) for first in held_starts)
  negative_end:
    doc: An end counts from the end of its axis, likewise.
    value: input('ends').negated or any(surely(is_number(last) and last < 0) for last in held_ends)
  open_end:
    doc: An end is the huge number that means "to the end". Up to 0.26 the size of x[-n:] wraps around, and the model runs.
    cases:
      - {versions: "<0.27", when: input('starts').negated, value: false}
    value: any(surely(is_number(last) and last >= 2147483647) for last in held_ends)
  ends_from_own_shape:
    doc: The ends are computed from the shape of the sliced tensor alone, as in x[:n // 2].
    value: input('ends').measured == x
  ends_are_inside:
    doc: Each end is its axis's size, is computed from that size, or is no larger.
    value: >-
      all(surely(last == size) or (ends_from_own_shape and not surely(is_number(last)))
      or (not any(surely(not is_number(d)) for d in [last, size]) and surely(last <= size))
      for size, first, last, step in cuts)
  cuts_table:
    doc: It cuts a stored table, such as position ids, which is made long enough for every input that the model accepts.
    value: x.constant and not known(held_ends)

rules:
  - id: relax/slice-attributes
    ops: [Slice]
    require: opset > 9
    otherwise: rejected
    message: Slice of opset {opset}, with its bounds as attributes, does not import
    why: The only converter reads the bounds from the inputs that opset 10 introduced.
    rewrite: modern-slice
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L2741
    evidence: run
    examples:
      pass: ['(float[4] x) => (y) <int64[1] a = {1}, int64[1] b = {3}> { y = Slice(x, a, b) }']
      fail: [{opset: 9, graph: '(float[4] x) => (y) { y = Slice<starts=[1], ends=[3]>(x) }'}]

  - id: relax/slice-bounds-from-shape
    ops: [Slice]
    versions: "<0.26"
    when: opset > 9 and not late_bounds
    require: not surely(len(held_starts) != len(held_ends))
    otherwise: rejected
    message: the importer has {len(held_starts)} starts and {len(held_ends)} ends
    why: The bounds come from a Shape whose start and end the importer ignores.
    rewrite: fold-constants
    source: https://github.com/apache/tvm/blob/v0.25.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L2556
    evidence: run
    examples:
      pass: ['(float[6] x, float[3] z) => (y) <int64[1] a = {0}> { b = Shape(z) y = Slice(x, a, b) }']
      fail: ['(float[6] x, float[1,3] z) => (y) <int64[1] a = {0}> { b = Shape<start=1>(z) y = Slice(x, a, b) }']

  - id: relax/slice-start-past-end
    ops: [Slice]
    when: slices_by_numbers
    require: not static_cut_is_backwards and not symbolic_cut_is_backwards
    otherwise: rejected
    message: the start {starts} lies beyond the end {ends}, which raises instead of giving an empty tensor
    why: TVM's strided_slice checks the order of its bounds, or on a symbolic shape allocates a negative size.
    rewrite: modern-slice
    source: https://github.com/apache/tvm/blob/v0.26.0/include/tvm/topi/detail/strided_slice.h
    evidence: run
    examples:
      pass: ['(float[5] x) => (y) <int64[1] a = {2}, int64[1] b = {2}> { y = Slice(x, a, b) }']
      fail: ['(float[5] x) => (y) <int64[1] a = {4}, int64[1] b = {2}> { y = Slice(x, a, b) }']

  - id: relax/slice-start-unwrapped
    ops: [Slice]
    versions: "<0.27"
    when: slices_by_numbers and not x.fixed
    require: starts_are_inside
    otherwise: miscompiled
    some_inputs: true
    message: >-
      the start {starts} {'is not counted from the end, so it' if min(starts) < 0 else 'is not clamped, so a shorter axis'}
      reads outside the tensor
    why: When any size of the input is symbolic, the output's shape is right but the data is read from the raw start.
    advice: Pin the input shapes.
    rewrite: modern-slice
    source: https://github.com/apache/tvm/blob/v0.26.0/include/tvm/topi/transform.h
    evidence: run
    examples:
      pass:
        - '(float[2,5] x) => (y) <int64[1] a = {-3}, int64[1] b = {5}, int64[1] k = {1}> { y = Slice(x, a, b, k) }'
        - '(float[N,5] x) => (y) <int64[1] a = {2}, int64[1] b = {-1}, int64[1] k = {1}> { y = Slice(x, a, b, k) }'
      fail: ['(float[N,5] x) => (y) <int64[1] a = {-3}, int64[1] b = {5}, int64[1] k = {1}> { y = Slice(x, a, b, k) }']

  - id: relax/slice-run-time-start
    ops: [Slice]
    versions: ">=0.24,<0.27"
    when: slices_data and late_bounds
    require: surely(input('starts').nonnegative) or starts_are_sizes
    otherwise: miscompiled
    some_inputs: true
    message: a negative start in {input('starts').name} is not counted from the end, and reads outside the tensor
    why: With run-time bounds the output's shape is right, but the data is read from the raw start.
    advice: The result is right while no start is negative. Add the axis's size to negative starts, or use TVM 0.27.
    rewrite: [modern-slice, fold-constants]
    source: https://github.com/apache/tvm/blob/v0.26.0/include/tvm/topi/transform.h
    evidence: run
    examples:
      pass: ['(float[5] x, int64[1] b) => (y) <int64[1] a = {0}> { y = Slice(x, a, b) }']
      fail:
        - '(float[5] x, int64[1] b) => (y) <int64[1] a = {-5}> { y = Slice(x, a, b) }'
        - '(float[5] x, int64[1] n) => (y) <int64[1] b = {5}> { a = Neg(n) y = Slice(x, a, b) }'

  - id: relax/slice-reverse-overflow
    ops: [Slice]
    versions: ">=0.27"
    when: slices_by_numbers and not x.fixed
    require: not reverses_to_far_end
    otherwise: rejected
    message: reversing a symbolic axis up to the end {ends} overflows at compile time
    why: The formula for the output's size leaves the range of int64. An end of -2^63 or -(2^31 - 1) works.
    rewrite: modern-slice
    source: https://pypi.org/project/apache-tvm/0.27.0.post1/
    evidence: run
    examples:
      pass:
        - '(float[N] x) => (y) <int64[1] m = {-1}, int64[1] e = {-2147483647}, int64[1] k = {0}>
           { y = Slice(x, m, e, k, m) }'
      fail:
        - '(float[N] x) => (y) <int64[1] m = {-1}, int64[1] e = {-9223372036854775807}, int64[1] k = {0}>
           { y = Slice(x, m, e, k, m) }'

  - id: relax/slice-dim-to-open-end
    ops: [Slice]
    when: slices_data and symbolic_bounds
    require: not negative_end and not open_end
    otherwise: rejected
    message: beside a symbolic bound, the end {held_ends} is taken literally, which fails to compile or to allocate
    why: Once a bound is a symbolic dim the importer assumes that all are in range, so none is wrapped or clamped.
    advice: Pin the input shapes, or give the axis's size as the end.
    rewrite: [modern-slice, fold-constants]
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L2741
    evidence: run
    examples:
      pass: ['(float[8] x, float[N] z) => (y) <int64[1] e = {8}> { n = Shape(z) y = Slice(x, n, e) }']
      fail:
        - '(float[8] x, float[N] z) => (y) <int64[1] e = {-1}> { n = Shape(z) y = Slice(x, n, e) }'
        - '(float[8] x, float[N] z) => (y) <int64[1] e = {9223372036854775807}> { n = Shape(z) y = Slice(x, n, e) }'

  - id: relax/slice-dim-unclamped
    ops: [Slice]
    when: slices_data and symbolic_bounds and not cuts_table
    require: not negative_start and ends_are_inside
    otherwise: miscompiled
    some_inputs: true
    message: >-
      the bounds {held_starts} to {held_ends} are not wrapped or clamped, so the output has the wrong size whenever the
      start is negative or the end exceeds the axis
    why: Once a bound is a symbolic dim the importer assumes that all are in range.
    advice: Pin the input shapes, unless the bounds are in range for every input that you feed.
    rewrite: [modern-slice, share-nonzero, drop-whole-slices, fold-constants]
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L2741
    evidence: run
    examples:
      pass:
        - '(float[N] x, float[N] z) => (y) <int64[1] a = {1}> { n = Shape(z) y = Slice(x, a, n) }'
        - '(float[N] x) => (y) <int64 i = {0}, int64 two = {2}, int64[1] a = {0}>
           { s = Shape(x) n = Gather(s, i) h = Div(n, two) e = Unsqueeze(h, a) y = Slice(x, a, e) }'
      fail: ['(float[3] x, float[N] z) => (y) <int64[1] a = {1}> { n = Shape(z) y = Slice(x, a, n) }']

  - id: relax/slice-of-table
    ops: [Slice]
    when: slices_data and symbolic_bounds
    require: not cuts_table
    otherwise: note
    message: the end {held_ends} is not clamped, so it must not exceed the stored table of shape {x.shape}
    why: Once a bound is a symbolic dim the importer assumes that it is in range, and a longer input reads past the table.
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L2741
    evidence: run
    examples:
      pass: ['(float[8] T, float[5] z) => (y) <int64[1] a = {0}> { n = Shape(z) y = Slice(T, a, n) }']
      fail: ['(float[8] T, float[N] z) => (y) <int64[1] a = {0}> { n = Shape(z) y = Slice(T, a, n) }']
