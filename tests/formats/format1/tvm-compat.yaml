# Every key of format 1. Files like this one are in users' repositories: never edit it to make a test pass.
format: 1
models: [models/*.onnx]
rules: [rules]
targets:
  - npu@2
  - {name: npu, version: "1", options: {mode: fast}}
options: {mode: exact}
input-shapes: {image: 1x4x16x16}
dims: {N: 1}
fail-on: warning
min-offload: 99.5
max-partitions: 1
baseline: tvm-compat.baseline.json
ignore:
  - {rule: npu/sigmoid, reason: Runs once., node: sigmoid*, target: npu}
overrides:
  - models: models/b.onnx
    targets: npu@1
    options: {mode: fast}
    input-shapes: {image: [2, 4, 16, 16]}
    dims: {N: 2}
    fail-on: error
    min-offload: 0
    max-partitions: 3
    ignore:
      - {rule: npu/softmax, reason: Never shipped.}
