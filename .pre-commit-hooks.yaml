- id: tvm-compat
  name: tvm-compat
  description: Check the ONNX models against the policy and the baseline, as CI does.
  entry: tvm-compat check
  language: python
  files: '(?i)(\.onnx|(^|/)(tvm-compat[^/]*\.(ya?ml|json)|pyproject\.toml))$'
  # The policy says which models count, and a change to it concerns all of them.
  pass_filenames: false
