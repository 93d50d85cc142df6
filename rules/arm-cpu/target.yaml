format: 1
target: arm-cpu
title: TVM Relay arm_cpu kernel choice, Winograd included
extends: relay
caveat: For AArch64, with no tuning log. A normal build fetches TopHub logs, which can change the default for the shapes that they list.

options:
  layout:
    values: [nchw, nhwc]
    help: nhwc converts the convolutions, as tvmc's --desired-layout does
  mattr:
    values: [+neon, +dotprod, +i8mm, +sve, +fullfp16, +v8.2a]
    many: true
    help: the CPU's features, as in LLVM's -mattr

support:
  - {when: vanishes, placement: folded}
  - {when: has_converter}
