format: 1
target: ethos-u55
title: ExecuTorch's Arm backend, int8, with Vela for the Ethos-U55
extends: ethos
