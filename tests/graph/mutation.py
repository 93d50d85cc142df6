"""Seeded damage to a valid model: to its structure, or to its bytes."""

import onnx
from onnx import AttributeProto, TensorProto, helper

NUMBERS = [
    0,
    1,
    -1,
    2,
    3,
    -2,
    4,
    5,
    7,
    -7,
    64,
    65,
    10**4,
    2**31 - 1,
    2**31,
    -(2**31),
    2**32,
    2**62,
    2**63 - 1,
    -(2**63),
]
FLOATS = [0.0, -1.0, 0.5, 2.0, 1e-30, 1e30, float("inf"), float("nan")]
WORDS = ["", "SAME_UPPER", "VALID", "linear", "reflect", "reverse", "...,ab->", "a,,b->ab...", "\0", "\xe9", "{x}"]
OPS = sorted({schema.name for schema in onnx.defs.get_all_schemas() if not schema.domain})


def mutated(proto, random):
    """The bytes of a copy with one to three changes."""
    if random.random() < 0.2:
        return _with_damaged_bytes(bytearray(proto.SerializeToString()), random)
    copy = onnx.ModelProto.FromString(proto.SerializeToString())
    for _ in range(random.choice([1, 1, 2, 3])):
        graph = random.choice(list(_graphs(copy.graph)))
        if graph.node:
            random.choice(_CHANGES)(copy, graph, random.choice(graph.node), random)
    return copy.SerializeToString()


def _with_damaged_bytes(data, random):
    for _ in range(random.choice([1, 1, 2, 4])):
        start = random.randrange(len(data))
        data[start : start + random.choice([1, 1, 1, 1, 1, 0, 3])] = [
            random.choice([0, 1, 0xFF, random.randrange(256)])
        ]
    return bytes(data)


def _graphs(graph):
    yield graph
    for node in graph.node:
        for attribute in node.attribute:
            if attribute.HasField("g"):
                yield from _graphs(attribute.g)


def _edit_list(items, choices, random):
    action = random.randrange(6) if items else 0
    if action == 0:
        items.append(random.choice(choices))
    elif action == 1:
        del items[random.randrange(len(items))]
    elif action == 2:
        del items[:]
    else:
        items[random.randrange(len(items))] = random.choice(choices)


def _value(kind, random):
    numbers = random.choices(NUMBERS, k=random.randrange(1, 5))
    tensor = helper.make_tensor("", TensorProto.INT64, [len(numbers)], numbers)
    values = {"INT": numbers[0], "INTS": numbers, "FLOAT": random.choice(FLOATS), "FLOATS": random.choices(FLOATS, k=2)}
    values |= {"STRING": random.choice(WORDS), "STRINGS": random.choices(WORDS, k=2), "TENSOR": tensor}
    return values.get(kind) if kind in values and random.random() < 0.85 else random.choice(list(values.values()))


def _set_attribute(model, graph, node, random):
    known = onnx.defs.get_schema(node.op_type).attributes if onnx.defs.has(node.op_type) else {}
    kinds = {name: attribute.type.name for name, attribute in known.items()}
    kinds |= {attribute.name: AttributeProto.AttributeType.Name(attribute.type) for attribute in node.attribute}
    name = random.choice(sorted(kinds) or ["axis", "channels_last", "kernel_shape", "transA"])
    kept = [attribute for attribute in node.attribute if attribute.name != name]
    del node.attribute[:]
    node.attribute.extend([*kept, helper.make_attribute(name, _value(kinds.get(name), random))])


def _edit_attribute(model, graph, node, random):
    if not node.attribute:
        return
    attribute = random.choice(node.attribute)
    action = random.randrange(8)
    if action == 0:
        node.attribute.remove(attribute)
    elif action == 1:
        attribute.type = random.choice(AttributeProto.AttributeType.values())
    elif attribute.HasField("t"):
        _damage_tensor(attribute.t, random)
    else:
        _edit_list(attribute.ints, NUMBERS, random)


def _damage_tensor(tensor, random):
    action = random.randrange(6)
    if tensor.external_data and random.random() < 0.5:
        entry = random.choice(tensor.external_data)
        entry.value = str(random.choice([*NUMBERS, *WORDS, ".", "model.onnx", "x" * 5000]))
    elif action == 0:
        _edit_list(tensor.dims, NUMBERS, random)
    elif action == 1:
        tensor.data_type = random.randrange(30)
    elif action == 2:
        tensor.raw_data = tensor.raw_data[:-1]
    else:
        floating = tensor.data_type == TensorProto.FLOAT
        dims = random.choice([[], [0], [1], [2], [4], [2, 2], [8], tensor.dims[:1], tensor.dims[:1]])
        dims = [min(max(size, 0), 8) for size in dims]
        values = random.choices(FLOATS if floating else NUMBERS, k=dims[0] ** len(dims) if dims else 1)
        tensor.CopyFrom(
            helper.make_tensor(tensor.name, TensorProto.FLOAT if floating else TensorProto.INT64, dims, values)
        )


def _edit_constant(model, graph, node, random):
    if graph.initializer:
        _damage_tensor(random.choice(graph.initializer), random)


def _edit_type(model, graph, node, random):
    if not graph.input:
        return
    value = random.choice([*graph.input, *graph.input, *graph.output])
    tensor, action = value.type.tensor_type, random.randrange(9)
    if action == 0:
        tensor.elem_type = random.randrange(30)
    elif action == 1:
        tensor.ClearField("shape")
    elif action == 2:
        value.type.CopyFrom(random.choice([onnx.TypeProto(), helper.make_sequence_type_proto(value.type)]))
    elif action == 3 or not tensor.shape.dim:
        tensor.shape.dim.add(dim_value=random.choice(NUMBERS))
    elif action == 4:
        del tensor.shape.dim[random.randrange(len(tensor.shape.dim)) :]
    elif action == 5:
        random.choice(tensor.shape.dim).dim_param = random.choice(["N", "?", ""])
    else:
        random.choice(tensor.shape.dim).dim_value = random.choice(NUMBERS)


def _rewire(model, graph, node, random):
    names = [value.name for value in (*graph.input, *graph.initializer)]
    names += [name for other in graph.node for name in other.output]
    _edit_list(node.input, ["", *names], random)


def _edit_outputs(model, graph, node, random):
    _edit_list(node.output, ["", "extra", "another"], random)


def _swap_op(model, graph, node, random):
    node.op_type = random.choice(OPS)
    if random.random() < 0.5:
        del node.attribute[:]


def _change_opset(model, graph, node, random):
    random.choice(model.opset_import).version = random.choice([*range(1, 32), 99, 99, 0, 2**40])


def _change_domain(model, graph, node, random):
    node.domain = random.choice(["", "ai.onnx", "com.microsoft", "ai.onnx.ml", "local"])


_CHANGES = [_set_attribute, _edit_attribute, _edit_constant, _edit_type] * 3
_CHANGES += [_rewire, _rewire, _swap_op, _change_opset, _edit_outputs, _change_domain]
