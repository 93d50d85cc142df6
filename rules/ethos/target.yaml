format: 1
target: ethos
title: What the int8 Ethos-U targets of ExecuTorch share
extends: tosa
abstract: true
partitioning:
  strategy: merged
  # A quantize and dequantize pair follows the node. It takes part in merging, and is stripped from the borders later.
  trailing: >-
    y.dtype == 'float32' and (y.is_output or quantized or any(n.quantized for n in y.consumers))
disable:
  - tosa/batch-norm-rank
  - tosa/cast-types
  - tosa/int32-lowering
  - tosa/integer-operand
  - tosa/max-with-indices
  - tosa/resize-nearest-exact
  - tosa/symbolic-shape
  - tosa/topk-form
  - tosa/topk-indices
