define:
  samples_volumes:
    doc: The converter of this release can take this GridSample of a 5-D input.
    cases:
      - {versions: ">=0.26", value: x.rank == 5 and mode != 'cubic'}
  nms_limits:
    doc: The box limit and the two thresholds of a NonMaxSuppression, where it has them.
    value: operands[2:]
  box_limit:
    doc: The most boxes that it selects for a class.
    value: max(attr('max_output_boxes_per_class'))
  shape_readers:
    doc: The ops that read the importer's shape for this node's result.
    value: "[user.op for user in y.consumers if user.reads_shape or user.op == 'Shape']"
  samples_by_box_size:
    doc: The number of samples follows the size of the box, which only output_half_pixel raises to one pixel.
    value: sampling_ratio <= 0 and coordinate_transformation_mode == 'half_pixel'

rules:
  - id: relax/roialign-scale
    ops: [RoiAlign]
    when: coordinate_transformation_mode == 'half_pixel'
    require: spatial_scale == 1
    otherwise: miscompiled
    message: with spatial_scale {spatial_scale} every box is shifted by {0.5 - 0.5 * spatial_scale} pixels
    why: The converter subtracts the half pixel before the boxes are scaled instead of after.
    rewrite: scale-rois
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L3615
    evidence: run
    examples:
      pass:
        - '(float[1,1,8,8] x) => (y) <float[1,4] r = {2, 2, 6, 6}, int64[1] b = {0}> { y = RoiAlign(x, r, b) }'
      fail:
        - '(float[1,1,8,8] x) => (y) <float[1,4] r = {2, 2, 6, 6}, int64[1] b = {0}>
           { y = RoiAlign<spatial_scale=0.5>(x, r, b) }'

  - id: relax/roialign-adaptive-sampling
    ops: [RoiAlign]
    versions: "<0.27"
    require: sampling_ratio > 0
    otherwise: rejected
    why: With the default of 0 the number of samples depends on the box, and such a loop fails to compile.
    advice: Export with a fixed sampling_ratio, such as 2.
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/topi/vision/roi_align.py
    evidence: run
    examples:
      pass:
        - '(float[1,1,8,8] x) => (y) <float[1,4] r = {2, 2, 6, 6}, int64[1] b = {0}>
           { y = RoiAlign<sampling_ratio=2>(x, r, b) }'
      fail: ['(float[1,1,8,8] x) => (y) <float[1,4] r = {2, 2, 6, 6}, int64[1] b = {0}> { y = RoiAlign(x, r, b) }']

  - id: relax/roialign-empty-box
    ops: [RoiAlign]
    versions: ">=0.27"
    when: samples_by_box_size and known(input('rois').value)
    require: all(box[2] > box[0] and box[3] > box[1] for box in input('rois').value)
    otherwise: miscompiled
    message: a box in {input('rois').name} has no width or height, and its result is never written
    why: Such a box gets no samples, and TVM then leaves the output as it found it instead of writing 0.
    advice: Export with a fixed sampling_ratio, such as 2.
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/topi/vision/roi_align.py
    evidence: run
    examples:
      pass: ['(float[1,1,8,8] x) => (y) <float[1,4] r = {2, 2, 6, 2.5}, int64[1] b = {0}> { y = RoiAlign(x, r, b) }']
      fail: ['(float[1,1,8,8] x) => (y) <float[1,4] r = {2, 2, 6, 2}, int64[1] b = {0}> { y = RoiAlign(x, r, b) }']

  - id: relax/roialign-box-may-be-empty
    ops: [RoiAlign]
    versions: ">=0.27"
    when: samples_by_box_size
    require: known(input('rois').value)
    otherwise: risk
    message: if a box in {input('rois').name} has no width or height, its result is never written
    why: Such a box gets no samples, and TVM then leaves the output as it found it instead of writing 0.
    advice: Export with a fixed sampling_ratio, such as 2, or drop empty boxes first.
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/topi/vision/roi_align.py
    evidence: run
    examples:
      pass: ['(float[1,1,8,8] x, float[1,4] r) => (y) <int64[1] b = {0}> { y = RoiAlign<sampling_ratio=2>(x, r, b) }']
      fail: ['(float[1,1,8,8] x, float[1,4] r) => (y) <int64[1] b = {0}> { y = RoiAlign(x, r, b) }']

  - id: relax/roialign-max
    ops: [RoiAlign]
    require: mode != 'max'
    otherwise: unknown
    message: with mode max, TVM and onnxruntime give different values
    why: onnxruntime warns that its own result for this mode is wrong, so there is no reference to judge TVM by.
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L3615
    evidence: run
    examples:
      pass: ['(float[1,1,8,8] x) => (y) <float[1,4] r = {2, 2, 6, 6}, int64[1] b = {0}> { y = RoiAlign(x, r, b) }']
      fail:
        - '(float[1,1,8,8] x) => (y) <float[1,4] r = {2, 2, 6, 6}, int64[1] b = {0}>
           { y = RoiAlign<mode="max">(x, r, b) }'

  - id: relax/nms-run-time-limits
    ops: [NonMaxSuppression]
    require: all(t.form == 'constant' for t in nms_limits)
    otherwise: miscompiled
    some_inputs: true
    message: >-
      {join([t.name for t in nms_limits if t.form != 'constant'])} is ignored, and a fixed box limit or threshold is
      used instead
    why: A run-time box limit becomes 0 (100 before 0.25), an IoU threshold 0.5 and a score threshold 0.
    advice: No rewrite helps if they are inputs of the model; export them as constants.
    rewrite: fold-constants
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L5309
    evidence: run
    examples:
      pass:
        - '(float[1,4,4] b, float[1,1,4] s) => (y) <int64 n = {1}, float u = {0.5}, float t = {0}>
           { y = NonMaxSuppression(b, s, n, u, t) }'
      fail:
        - '(float[1,4,4] b, float[1,1,4] s, int64 n) => (y) <float u = {0.5}, float t = {0}>
           { y = NonMaxSuppression(b, s, n, u, t) }'

  - id: relax/nms-limit-overflow
    ops: [NonMaxSuppression]
    when: has('max_output_boxes_per_class') and known(box_limit)
    require: box_limit <= 2147483647
    otherwise: rejected
    message: the box limit {box_limit} does not fit int32
    why: >-
      The kernel reserves room for as many boxes as the limit allows, and counts them in int32. torchvision writes
      "no limit" as the largest int64.
    advice: Export it with the most boxes that you want.
    rewrite: bound-nms
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/transform/legalize_ops/vision.py
    evidence: run
    examples:
      pass:
        - '(float[1,4,4] b, float[1,1,4] s) => (y) <int64 n = {4}, float u = {0.5}, float t = {0}>
           { y = NonMaxSuppression(b, s, n, u, t) }'
      fail:
        - '(float[1,4,4] b, float[1,1,4] s) => (y) <int64 n = {9223372036854775807}, float u = {0.5}, float t = {0}>
           { y = NonMaxSuppression(b, s, n, u, t) }'

  - id: relax/nms-default-thresholds
    ops: [NonMaxSuppression]
    when: has('max_output_boxes_per_class')
    require: has('iou_threshold') and (has('score_threshold') or surely(input('scores').nonnegative))
    otherwise: risk
    message: >-
      {'without a score threshold, boxes that score 0 or less are dropped' if has('iou_threshold')
      else 'without an IoU threshold, 0.5 is used instead of 0'}
    why: The converter's defaults for absent thresholds are not those of ONNX.
    advice: Give both thresholds in the export.
    rewrite: bound-nms
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L5309
    evidence: run
    examples:
      pass:
        - '(float[1,4,4] b, float[1,1,4] s) => (y) <int64 n = {1}, float u = {0.5}, float t = {0}>
           { y = NonMaxSuppression(b, s, n, u, t) }'
      fail:
        - '(float[1,4,4] b, float[1,1,4] s) => (y) <int64 n = {1}, float u = {0.5}> { y = NonMaxSuppression(b, s, n, u) }'

  - id: relax/nms-padded-shape
    ops: [NonMaxSuppression]
    require: not shape_readers
    otherwise: miscompiled
    some_inputs: true
    message: "{join(shape_readers)} sees as many boxes as the limit allows, even when fewer are selected"
    why: The importer gives the result its largest possible shape, and only legalization trims it.
    advice: End the model at the NonMaxSuppression, or read its result with Gather.
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L5309
    evidence: run
    examples:
      pass:
        - '(float[1,4,4] b, float[1,1,4] s) => (y) <int64 n = {4}, float u = {0.5}, float t = {0.1}, int64 i = {2}>
           { k = NonMaxSuppression(b, s, n, u, t) y = Gather<axis=1>(k, i) }'
      fail:
        - '(float[1,4,4] b, float[1,1,4] s) => (y) <int64 n = {4}, float u = {0.5}, float t = {0.1}>
           { k = NonMaxSuppression(b, s, n, u, t) y = Flatten(k) }'

  - id: relax/nms-list-limits
    ops: [NonMaxSuppression]
    versions: "<0.26"
    require: all(t.rank == 0 for t in nms_limits if t.form == 'constant')
    otherwise: rejected
    message: needs the box limit and thresholds as scalars, got shapes {[t.shape for t in nms_limits]}
    why: The converter applies int() and float() to the arrays, which numpy allows for scalars alone.
    advice: Export them as scalars, or use TVM 0.26.
    source: https://github.com/apache/tvm/blob/v0.25.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L4887
    evidence: run
    examples:
      pass: ['(float[1,4,4] b, float[1,1,4] s) => (y) <int64 n = {1}> { y = NonMaxSuppression(b, s, n) }']
      fail: ['(float[1,4,4] b, float[1,1,4] s) => (y) <int64[1] n = {1}> { y = NonMaxSuppression(b, s, n) }']

  - id: relax/gridsample-rank
    ops: [GridSample]
    require: x.rank == 4 or samples_volumes
    otherwise: rejected
    message: cannot sample an input of rank {x.rank} with mode {mode}
    why: The converter handles images, and from 0.26 also volumes unless the mode is cubic.
    advice: Sample 2-D slices in the export.
    source: https://github.com/apache/tvm/blob/v0.26.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L5499
    evidence: run
    examples:
      pass: ['(float[1,1,3,3,3] x, float[1,2,2,2,3] g) => (y) { y = GridSample(x, g) }']
      fail:
        - '(float[1,1,3] x, float[1,2,1] g) => (y) { y = GridSample(x, g) }'
        - {target: relax@0.25, graph: '(float[1,1,3,3,3] x, float[1,2,2,2,3] g) => (y) { y = GridSample(x, g) }'}

  - id: relax/gridsample-inferred-shape
    ops: [GridSample]
    versions: "<0.26"
    when: y.consumers and x.rank == 4
    require: y.shape[2:] == [2, 2]
    otherwise: unknown
    message: >-
      the importer takes the output size for {[2, input('grid').shape[1]]} instead of {y.shape[2:]}, which may break
      later ops
    why: >-
      Shape inference reads the wrong axes of the grid. The values are right, but a later op that checks or reads the
      shape is rejected or misled.
    advice: Use TVM 0.26 or later.
    source: https://github.com/apache/tvm/blob/v0.25.0/src/relax/op/image/resize.cc
    evidence: run
    examples:
      pass: ['(float[1,1,4,4] x, float[1,3,5,2] g) => (y) { y = GridSample(x, g) }']
      fail: ['(float[1,1,4,4] x, float[1,3,5,2] g, float[1,1,3,5] z) => (y) { s = GridSample(x, g) y = Add(s, z) }']

  - id: relax/affinegrid-form
    ops: [AffineGrid]
    versions: "<0.26"
    require: align_corners == 1 and target_shape.size == 4
    otherwise: rejected
    message: cannot make a {target_shape.size - 2}-D grid with align_corners {align_corners}
    why: Relax's affine_grid had only the 2-D form with aligned corners.
    advice: Write the grid as a MatMul with constant coordinates, or use TVM 0.26.
    source: https://github.com/apache/tvm/blob/v0.25.0/python/tvm/relax/frontend/onnx/onnx_frontend.py#L3319
    evidence: run
    examples:
      pass: ['(float[1,2,3] t) => (y) <int64[4] s = {1, 1, 3, 3}> { y = AffineGrid<align_corners=1>(t, s) }']
      fail: ['(float[1,2,3] t) => (y) <int64[4] s = {1, 1, 3, 3}> { y = AffineGrid(t, s) }']
