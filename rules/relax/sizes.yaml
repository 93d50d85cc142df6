# What the importer knows of each tensor's shape, which is often less than follows from the model.
sets:
  broadcasting: [Add, Sub, Mul, Div, Pow, Mod, Less, LessOrEqual, Greater, GreaterOrEqual, Equal, And, Or, Xor,
                 BitwiseAnd, BitwiseOr, BitwiseXor, BitShift, Sum, Mean, Min, Max, Where]

define:
  # Groups of sizes that must be equal; for a broadcast, the operands' sizes other than 1 on each axis of the result.
  columns:
    - ops: [MatMul, MatMulInteger]
      value: >-
        [[t.dims[-k] for t in operands[:2] if t.rank >= k and not surely(t.dims[-k] == 1)]
        for k in range(max(x.rank, w.rank), 2, -1)]
    - ops: [Concat]
      value: "[[t.dims[i] for t in operands] for i in range(x.rank) if i != axis % x.rank]"
    - ops: [ScatterND]
      value: zip(bias.dims, w.dims[:-1] + x.dims[w.shape[-1]:])
    - ops: [Gemm]
      value: >-
        [[y.dims[-k], bias.dims[-k]] for k in [1, 2] if bias and bias.rank >= k and not surely(bias.dims[-k] == 1)
        and not surely(y.dims[-k] == 1)]
    - value: >-
        [[t.dims[-k] for t in operands if t.rank >= k and not surely(t.dims[-k] == 1)] for k in range(y.rank, 0, -1)]
  clashes:
    - ops: [$broadcasting, MatMul, MatMulInteger, Gemm, Concat, ScatterND]
      when: not all(t.fixed for t in operands) and all(known(t.rank) for t in operands) and known(len(columns))
      value: "[column for column in columns if not all(surely(d == column[0]) for d in column[1:])]"
    - {value: "[]"}
  merged: "[column[0] if column else 1 for column in columns]"
  reduced_axes:
    - {ops: [ArgMax, ArgMin], value: "[axis % x.rank]"}
    - {ops: [$global_pools], value: "range(2, x.rank)"}
    - {value: "[a % x.rank for a in axes] if axes else [] if noop_with_empty_axes else range(x.rank)"}
  late_layout: len(operands) > 1 and w.form == 'tensor'
  # The converter reads sizes from the importer's shape, so it raises where that is lost.
  reads_shape:
    - ops: [Flatten, Resize, Upsample, $pools, $global_pools, InstanceNormalization, GroupNormalization, PRelu, Expand,
            Pad, Einsum, Hardmax, ArgMax, ArgMin, DepthToSpace, SpaceToDepth, MaxUnpool, CumSum]
      value: true
    - {ops: [$variadic], versions: "<0.27", value: len(operands) > 0}
    - {ops: [Clip], value: opset < 11 or len(operands) > 1}
    - {ops: [Tile], value: not late_layout}
    - {ops: [Conv], value: "auto_pad in ['SAME_UPPER', 'SAME_LOWER']"}
    - {ops: [Reshape], value: surely(-1 in w.entries or 0 in w.entries)}
    - {ops: [Trilu], value: late_layout}
    - {ops: [Unique], value: has('axis')}
    - {value: false}

flows:
  # The importer knows the rank alone. Where a Slice is the cause, legalization later gives each axis a new symbol.
  lost:
    cases:
      - {ops: [Slice], when: late_bounds, value: true}
      - {ops: [$broadcasting, MatMul, MatMulInteger, Concat], when: clashes, value: true}
      - {ops: [Reshape, Shape, Size, NonZero, Unique, ConstantOfShape], value: false}
      - {when: not any(t.lost for t in operands) or reads_shape, value: false}
      - {ops: [Squeeze, Unsqueeze, Tile], value: not late_layout}
      - {ops: [$reductions], value: surely(len(reduced_axes) < x.rank)}
      - {value: true}

  # The shape, with a text in place of each size that the importer holds as a symbol or formula of its own making.
  # Two such sizes can be proved equal only if their texts are.
  dims:
    start: >-
      [text('unnamed') if written == '' else size for size, written in zip(tensor.shape, tensor.declared_dims)]
      if tensor.declared_dims else tensor.shape
    cases:
      - {ops: [Slice], when: late_bounds, value: tensor.new_symbols}
      - {ops: [Squeeze, Unsqueeze, Tile, Expand], when: late_layout, value: tensor.new_symbols}
      - {ops: [Range], versions: ">=0.27", when: not all_constant, value: tensor.new_symbols}
      - ops: [Squeeze]
        versions: "<0.26"
        when: opset < 13 and x.fixed
        value: "[d for d in x.dims if d != 1]"
      - ops: [Slice]
        when: opset > 9 and x.form != 'shape' and (symbolic_bounds or not x.fixed)
        value: >-
          [([cut[1] for cut in sliced_sizes if cut[0] == i] + [x.dims[i]])[0] for i in range(x.rank)]
      - ops: [Split]
        when: has('split') and not x.fixed
        value: >-
          [text(tensor.name, [i]) if i == axis % x.rank and not surely(is_number(x.dims[i]))
          else tensor.shape[i] if i == axis % x.rank else x.dims[i] for i in range(x.rank)]
      - ops: [Resize]
        when: not x.fixed
        value: >-
          x.dims[:2] + [y.shape[i] if has('sizes') or surely(is_number(x.dims[i]))
          else text('int(', scales[i], ' * ', x.dims[i], ')') for i in range(2, x.rank)]
      - {ops: [Shape, Size], value: tensor.shape}
      - {ops: [ConstantOfShape], when: x.form == 'shape' and known(len(x.entries)), value: x.entries}
      - ops: [Reshape]
        when: w.form != 'tensor' and known(len(w.entries)) and (x.opaque or (w.form == 'shape' and not w.numeric))
        value: >-
          [x.dims[i] if surely(w.entries[i] == 0) else w.entries[i] if not surely(w.entries[i] == -1)
          else text(tensor.name, [i]) if x.opaque else y.shape[i] for i in range(y.rank)]
      - ops: [Expand]
        when: w.form == 'shape' and known(len(w.entries)) and not (w.numeric and x.fixed)
        value: >-
          [x.dims[-k] or 1 if surely(w.entries[-k] in [1, -1, None]) else w.entries[-k] for k in range(y.rank, 0, -1)]
      - {when: not any(t.opaque for t in operands), value: tensor.shape}
      - {ops: [$broadcasting], value: merged}
      - ops: [MatMul, MatMulInteger]
        value: merged + x.dims[-2:-1] + (w.dims[-1:] if w.rank > 1 else [])
      - {ops: [Gemm], value: "[x.dims[1 if transA else 0], w.dims[0 if transB else 1]]"}
      - {ops: [Transpose], value: "[x.dims[i] for i in perm] if perm else x.dims[::-1]"}
      - ops: [Gather]
        value: x.dims[:axis % x.rank] + w.dims + x.dims[axis % x.rank + 1:]
      - {ops: [GatherElements], value: w.dims}
      - {ops: [OneHot], when: axis == -1, value: "x.dims + y.shape[-1:]"}
      - ops: [$reductions, ArgMax, ArgMin, $global_pools]
        value: >-
          [1 if i in reduced_axes else x.dims[i] for i in range(x.rank) if keepdims != 0 or i not in reduced_axes]
      - ops: [Unsqueeze]
        value: >-
          [1 if any(a % y.rank == i for a in axes) else x.dims[i - len([a for a in axes if a % y.rank < i])]
          for i in range(y.rank)]
      - {ops: [Squeeze], when: has('axes'), value: "[x.dims[i] for i in range(x.rank) if i not in reduced_axes]"}
      - ops: [Concat]
        value: >-
          [x.dims[i] if i != axis % x.rank or len(operands) == 1 else y.shape[i]
          if all(surely(t.dims[i] == t.shape[i]) for t in operands) else text('sum', [t.dims[i] for t in operands])
          for i in range(x.rank)]
      - ops: [Conv, ConvTranspose]
        value: "x.dims[:1] + y.shape[1:2] + tensor.by_axis[2:]"
      - {ops: [TopK], value: "[y.shape[i] if i == axis % x.rank else x.dims[i] for i in range(x.rank)]"}
      - {when: surely(tensor.rank == x.rank), value: tensor.by_axis}
      - {value: tensor.new_symbols}

  # For an op that maps each axis of its input to the same axis of its output.
  by_axis:
    start: None
    cases:
      - when: surely(x.opaque and tensor.rank == x.rank)
        value: >-
          [held if surely(before == after) else after if surely(held == before) else text(held, ' resized to ', after)
          for held, before, after in zip(x.dims, x.shape, tensor.shape)]
      - {value: tensor.shape}

  new_symbols:
    start: "[text(tensor.name, [i]) for i in range(tensor.rank)]"

  opaque:
    start: not tensor.stored and known(tensor.rank) and known(len(tensor.dims)) and not surely(tensor.dims == tensor.shape)

  # Every size is a number to the importer.
  fixed:
    start: surely(all(is_number(d) for d in tensor.dims)) if tensor.opaque else tensor.static
