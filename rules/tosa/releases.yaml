# Ops and forms that older releases leave on the host.
rules:
  - id: tosa/op-before-0.7
    ops: [$added_in_0_7]
    versions: "<0.7"
    then: fallback
    message: this release has no lowering for {op}
    why: The op is not on this release's support list.
    advice: Use a newer ExecuTorch.
    source: https://github.com/pytorch/executorch/blob/v0.6.0/backends/arm/operator_support/tosa_supported_operators.py
    evidence: source
    examples:
      pass: ['(float[4] x) => (y) { y = Exp(x) }']
      fail: ['(float[4] x) => (y) { y = Erf(x) }']

  - id: tosa/op-before-1.0
    ops: [$added_in_1_0]
    versions: "<1.0"
    then: fallback
    message: this release has no lowering for {op}
    why: The op is not on this release's support list.
    advice: Use a newer ExecuTorch.
    source: https://github.com/pytorch/executorch/blob/v0.7.0/backends/arm/operator_support/tosa_supported_operators.py
    evidence: source
    examples:
      pass: ['(float[4] x) => (y) { y = Sinh(x) }']
      fail: ['(float[4] x) => (y) { y = Cosh(x) }']

  - id: tosa/op-before-1.1
    ops: [Tan, Mod]
    versions: "<1.1"
    when: op == 'Tan' or fmod == 0
    then: fallback
    message: this release has no lowering for {op}
    why: The op is not on this release's support list.
    advice: Use a newer ExecuTorch.
    source: https://github.com/pytorch/executorch/blob/v1.0.0/backends/arm/operator_support/tosa_profile_supported_op_lists.py
    evidence: source
    examples:
      pass: ['(float[4] x) => (y) { y = Atan(x) }']
      fail: ['(float[4] x) => (y) { y = Tan(x) }']

  - id: tosa/op-before-1.2
    ops: [ConvTranspose, GatherElements]
    versions: "<1.2"
    then: fallback
    message: this release has no lowering for {op}
    why: The op is not on this release's support list.
    advice: Use a newer ExecuTorch. For upsampling, a nearest resize followed by a convolution also works.
    rewrite: transposed-to-depth-to-space
    source: https://github.com/pytorch/executorch/blob/v1.1.0/backends/arm/operator_support/convolution_support.py
    evidence: source
    examples:
      pass: ['(float[1,2,4,4] x, float[2,2,2,2] W) => (y) { y = Conv(x, W) }']
      fail: ['(float[1,2,4,4] x, float[2,2,2,2] W) => (y) { y = ConvTranspose(x, W) }']

  - id: tosa/op-before-1.4
    ops: [ArgMax, Slice]
    versions: "<1.4"
    when: op == 'ArgMax' or flipped_axes
    then: fallback
    message: this release has no lowering for {'flip' if op == 'Slice' else op}
    why: The op is not on this release's support list.
    advice: Use a newer ExecuTorch.
    source: https://github.com/pytorch/executorch/blob/v1.3.0/backends/arm/operator_support/tosa_profile_supported_op_lists.py
    evidence: source
    examples:
      pass: ['(float[8] x) => (y) <int64[1] b = {0}, int64[1] e = {4}> { y = Slice(x, b, e) }']
      fail: ['(float[8] x) => (y) <int64[1] m = {-1}, int64[1] e = {-9}> { y = Slice(x, m, e, m, m) }']

  - id: tosa/op-after-1.4
    ops: [IsNaN, IsInf, ReduceProd, TopK]
    versions: "<1.5"
    then: fallback
    message: this release has no lowering for {op}
    why: The op is not on this release's support list. Release 1.6 has it.
    advice: Use a newer ExecuTorch.
    source: https://github.com/pytorch/executorch/blob/v1.4.1/backends/arm/operator_support/tosa_profile_supported_op_lists.py
    evidence: source
    examples:
      pass: ['(float[4] x) => (y) { y = Equal(x, x) }']
      fail: ['(float[4] x) => (y) { y = IsNaN(x) }']

  - id: tosa/slice-step
    ops: [Slice]
    versions: "<1.2"
    require: max(slice_steps) <= 1
    otherwise: fallback
    message: needs steps of 1, got {slice_steps}
    why: TOSA's SLICE has no step, and this release does not decompose one.
    advice: Use a newer ExecuTorch, or subsample with a max pool of kernel 1.
    source: https://github.com/pytorch/executorch/blob/v1.1.0/backends/arm/operator_support/slice_copy_support.py
    evidence: source
    examples:
      pass: ['(float[8] x) => (y) <int64[1] z = {0}, int64[1] e = {8}, int64[1] s = {1}> { y = Slice(x, z, e, z, s) }']
      fail: ['(float[8] x) => (y) <int64[1] z = {0}, int64[1] e = {8}, int64[1] s = {2}> { y = Slice(x, z, e, z, s) }']

define:
  slice_steps: attr('steps') or [1]
  # torch.flip exports as a Slice with step -1.
  flipped_axes: "[a % x.rank for a, step in zip(axes or range(len(slice_steps)), slice_steps) if step < 0]"
