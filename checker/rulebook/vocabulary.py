"""The names that conditions may use. analysis/facts gives them values; the reference is generated from here."""

NODE_FACTS = {
    "node": "the node itself, to compare with another",
    "name": "its name, or that of its first output",
    "op": "its op type, without the domain",
    "kind": "the float op with its geometry: `Conv` for QLinearConv; empty for an unfamiliar op",
    "domain": "its domain; empty for standard ops",
    "opset": "the version that the model imports for that domain",
    "is_function": "it calls a local function",
    "inputs": "its input tensors by position; none where one is left out",
    "operands": "the inputs that are present, without a quantized op's scales and zero points",
    "outputs": "the outputs that it declares",
    "x": "the first operand",
    "w": "the second operand: the weights of a Conv or Gemm",
    "bias": "the third operand",
    "y": "the first output",
    "live": "some graph output depends on it",
    "parent": "the If, Loop or Scan that holds it",
    "body_nodes": "the nodes of its branches or loop body",
    "spatial_rank": "the number of axes that a Conv or pool slides over",
    "input_size": "the input's size on those axes",
    "output_size": "the output's size on those axes",
    "kernel_shape": "the kernel, from the weights if need be; the input size for a global pool",
    "kernel_extent": "the kernel's size with dilation",
    "strides": "one per spatial axis",
    "dilations": "one per spatial axis",
    "pads": "begins, then ends, with auto_pad worked out; for Pad, its argument",
    "pads_begin": "the first half of the window's pads",
    "pads_end": "the second half of the window's pads",
    "remainders": "per axis, the padded rows left over after the last whole window",
    "exact_pads_end": "the end pads with which the last window stops at the edge; negative if input rows go unused",
    "auto_pad": "NOTSET if absent",
    "group": "1 if absent",
    "in_channels": "the channels of the first operand",
    "out_channels": "the channels of the first output",
    "options": "the target's options, as in `options.layout`",
    "model": "facts about the whole model",
    "listed": "the target's `support` table has an entry for it",
    "folded": "that entry says `placement: folded`",
    "lowered": "the names of the steps that it lowers to",
    "offloaded": "the names of those steps that no fallback rule sends to the host",
    "kernels": "the names of its kernel candidates",
    "default_kernel": "the candidate of highest priority",
}

# A rule file may use one of these names for something of its own, which then hides the fact.
HIDEABLE_NODE_FACTS = {
    "branch": "which of its parent's bodies holds it: 1 for an If's else branch, otherwise 0",
    "out_of_order": "the file holds it before a node that it reads from",
    "passes": "the names of the passes that made it what it is",
    "unit": "the nodes that are judged as one with it, itself included",
    "unit_name": "the name of the group that made that unit; none for a node alone",
    "lead": "the node at which that group was in scope; the node itself if it is alone",
    "source_op": "the PyTorch op that the exporter recorded, such as `aten.relu6.default`; else none",
    "source_name": "that op without its namespace and overload, such as `relu6`; else none",
    "source_call": "the call as the exporter printed it; else none",
    "source_code": "the innermost line of Python that made the call, which may be torch's own; else none",
    "source_args": "that call's arguments: numbers, lists, text, and for a tensor its name",
    "source_kwargs": "its keyword arguments, as `[name, value]` pairs",
    "source_class": "the class of the innermost module, such as `torch.nn.modules.activation.Mish`; else none",
    "source_module": "that module's path, such as `blocks.2.act`, also from the older exporter's scopes; else none",
    "source_nodes": "the nodes that came from the same call of `source_op`, itself included; else empty",
    "scope_nodes": "the nodes from the same call of `source_module`, and not from a module inside it; else empty",
    "rewritten": "the id of the rewrite by which `fix` made it; else none",
}
NODE_FACTS |= HIDEABLE_NODE_FACTS

TENSOR_FACTS = {
    "name": "its name",
    "dtype": "as numpy spells it, such as `float32`; `sequence` or `optional` for those",
    "shape": "a list; a symbolic size is unknown, yet equal to itself and open to integer arithmetic",
    "rank": "the length of the shape",
    "size": "the number of elements",
    "static": "the shape has no symbolic size",
    "value": "a number or nested list, for at most 64 elements known at compile time",
    "stored": "it is an initializer or a Constant's output",
    "constant": "it is stored, or computed from stored tensors alone",
    "foldable": "it is constant, or computed from constants and static shapes",
    "declared_dims": "for a graph input, its dims as written: a number (perhaps -1), a name, or empty",
    "is_input": "it is a run-time input of its graph",
    "is_output": "it is an output of its graph",
    "position": "which of its producer's outputs it is",
    "producer": "the node that writes it",
    "consumers": "the live nodes that read it, once per use",
    "sole_consumer": "its only user; none if there are several, or if it is a graph output",
    "used": "it has a live consumer or is a graph output",
}

HIDEABLE_TENSOR_FACTS = {
    "annotated": "the file states its whole shape, as that of an input or output or in `value_info`",
    "rank_annotated": "the file states at least its rank there",
    "sparse": "it is an initializer that the file holds in sparse form",
    "feedable": "it is an initializer that is only the default value of an input",
}
TENSOR_FACTS |= HIDEABLE_TENSOR_FACTS

MODEL_FACTS = {
    "name": "the graph's name",
    "opset": "the standard opset version; 0 if none is imported",
    "inputs": "the run-time inputs",
    "outputs": "the graph outputs",
    "initializers": "the top-level initializers",
    "nodes": "every node",
    "static": "every input has a static shape",
}

LOOKUPS = {
    "attr": "`attr('axis')`: the attribute or small input of that name, else its default at this opset, else none",
    "input": "`input('scales')`: the input tensor that the ONNX specification calls so, else none",
    "has": "`has('axes')`: the node gives that attribute or input",
}

# Each of these is short for attr('NAME').
ARGUMENTS = frozenset(
    """
    K activation activation_alpha activation_beta activations align_corners allowzero alpha antialias
    approximate axes axis batch_axis batch_dims beta bias bits block_size blocksize broadcast case_change_action
    ceil_mode center_point_box chunk_size clip constant_value coordinate_transformation_mode count_include_pad
    cubic_coeff_a delimiter delta depth detect_negative detect_positive dilation direction directions end ends
    epsilon equation exclude_outside exclusive extrapolation_value fmod format gamma group_size hidden_size high
    ignore_index indices interleaved inverse is_case_sensitive is_causal is_test k keep_aspect_ratio_policy
    keepdims kv_num_heads lambd largest layout left_window_size limit linear_before_reset locale low max
    max_gram_length max_skip_count maxsplit mean min min_gram_length mode momentum nearest_mode new_axis
    ngram_counts ngram_indexes noop_with_empty_axes num_groups num_heads num_outputs num_scan_inputs
    offset_group onesided output_datatype output_dtype output_height output_padding output_shape output_type
    output_width p padding_mode pattern periodic perm pixel_format pool_int64s pool_strings pooled_shape
    precision q_num_heads qk_matmul_output_mode radix ratio reduction repeats reverse right_window_size roi
    rotary_embedding_dim round_mode sample_size sampling_ratio saturate scale scales scan_input_axes
    scan_input_directions scan_output_axes scan_output_directions seed select_last_index shape size sizes
    softcap softmax_precision sorted spatial spatial_scale split start starts stash_type steps stopwords
    storage_order time_axis to training_mode transA transB update_rule upper v_num_heads weights
    """.split()  # noqa: SIM905
)
