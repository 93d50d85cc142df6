import pytest

from tests.rules.judging import judge
from tvm_compat import InputError

OPS = """
partitioning: {strategy: merged}
support:
  - {ops: [Identity], placement: folded}
  - {ops: [Transpose], when: y.constant, placement: folded}
  - ops: [Relu, Tanh, Add, Concat, MatMul, Reshape, DequantizeLinear, Erf, If]
rules: [{id: toy/erf, ops: [Erf], then: fallback}]
"""
MODEL = OPS + "memory: {sram: bytes, flash: sum(t.size for t in operands if t.constant)%s}"
SKIP = "(float[10] x) => (y) { a = Relu(x) b = Tanh(a) c = Tanh(b) y = Add(a, c) }"


def test_a_tensor_lives_until_its_last_use(judged):
    memory = judged(OPS, SKIP).memory
    assert (memory.live_bytes, memory.peak_activation_bytes) == ([80, 80, 120, 120], 120)
    assert (memory.peak.node, [tensor.name for tensor in memory.peak.tensors]) == ("c", ["a", "b", "c"])
    assert (memory.sram_bytes, memory.flash_bytes, memory.modelled) == (None, None, False)


def test_an_output_stays_and_a_view_costs_nothing(judged):
    model = """(float[10] x) => (a, y) <int64[2] s = {2,5}>
        { a = Relu(x) r = Reshape(a, s) i = Identity(r) b = Tanh(i) y = Tanh(b) }"""
    memory = judged(OPS, model).memory
    assert (memory.live_bytes, memory.weight_bytes) == ([80, 40, 40, 80, 120], 0)


@pytest.mark.parametrize(
    ("declared", "nodes", "size"),
    [
        ("float[4,4] W", "a = MatMul(x, W) y = MatMul(a, W)", 64),
        ("float[4,4] W", "t = Transpose(W) y = MatMul(x, t)", 64),
        ("int8[4,4] W, float S", "w = DequantizeLinear(W, S) y = MatMul(x, w)", 20),
        ("float[4,4] W, float[9] Unused", "y = MatMul(x, W)", 64),
    ],
)
def test_each_weight_counts_once_in_the_form_that_is_stored(judged, declared, nodes, size):
    assert judged(OPS, f"(float[1,4] x, {declared}) => (y) {{ {nodes} }}").memory.weight_bytes == size


def test_the_rules_say_in_which_type_a_tensor_is_stored(judged):
    rules = OPS + "memory: {stored_as: [{when: offloaded, value: \"'int8'\"}]}"
    memory = judged(rules, "(float[1,4] x, float[4,8] W) => (y) { a = MatMul(x, W) y = Erf(a) }").memory
    assert (memory.weight_bytes, memory.live_bytes) == (32, [12, 40])
    assert [(tensor.dtype, tensor.bytes) for tensor in memory.peak.tensors] == [("float32", 32), ("int8", 8)]


def test_a_symbolic_size_is_null_until_it_is_pinned(judged):
    model = "(float[N,4] x, float[4,4] W) => (y) { y = MatMul(x, W) }"
    memory = judged(MODEL % "", model).memory
    assert (memory.weight_bytes, memory.peak_activation_bytes, memory.sram_bytes) == (64, None, None)
    assert "--dim N=SIZE" in memory.open_because
    pinned = judged(MODEL % "", model, dims={"N": 2}).memory
    assert (pinned.sram_bytes, pinned.flash_bytes, pinned.open_because) == (64, 16, None)


def test_branches_do_not_run_together(judged):
    model = """(bool c, float[10] x) => (y) { y = If<then_branch = t () => (float[10] a) { p = Relu(x) a = Relu(p) },
        else_branch = e () => (float[10] b) { q = Tanh(x) b = Tanh(q) }>(c) }"""
    assert judged(OPS, model).memory.peak_activation_bytes == 121


@pytest.mark.parametrize(
    ("more", "live"),
    [
        ("", [80, 80, 120, 120]),
        (", in_place: true", [40, 80, 80, 80]),
        (", buffer: [{ops: [Relu], value: 7}]", [87, 80, 120, 120]),
        (", prefetch: [{ops: [Add], value: 7}]", [80, 80, 127, 120]),
        (", border_copy: 3 * bytes", [160, 80, 120, 160]),
        (", most_sram: 100", [80, 80, 100, 100]),
    ],
)
def test_each_key_of_a_memory_model(judged, more, live):
    memory = judged(MODEL % more, SKIP).memory
    assert (memory.live_bytes, memory.sram_bytes, memory.peak_activation_bytes) == (live, max(live), 120)


def test_partitions_share_sram_and_add_up_their_flash(judged):
    model = "(float[1,4] x, float[4,2] V, float[2,8] W) => (y) { a = MatMul(x, V) e = Erf(a) y = MatMul(e, W) }"
    memory = judged(MODEL % "", model).memory
    assert (memory.live_bytes, memory.sram_bytes, memory.flash_bytes) == ([24, 0, 40], 40, 24)


def test_a_memory_model_that_gives_no_number_leaves_the_size_open(judged):
    memory = judged(MODEL % ", buffer: op", SKIP).memory
    assert (memory.sram_bytes, "memory.buffer" in memory.open_because) == (None, True)
    with pytest.raises(InputError, match="both `sram` and `flash`"):
        judged(OPS + "memory: {sram: bytes}", SKIP)


TWO_CONVS = """(float[1,3,512,512] x, float[32,3,3,3] V, float[32,32,3,3] W, float[32] B) => (y)
    { a = Conv<pads=[1,1,1,1]>(x, V) r = Relu(a) b = Conv<pads=[1,1,1,1]>(r, W, B) y = Relu(b) }"""


def test_the_ethos_targets_count_int8():
    memory = judge(TWO_CONVS, "ethos-u55").memory
    assert (memory.peak_activation_bytes, memory.weight_bytes) == (16 * 2**20, 864 + 9216 + 4 * 32)
    assert 16 * 2**20 < memory.sram_bytes < 16.1 * 2**20
    assert judge(TWO_CONVS, "relax").memory.peak_activation_bytes == 64 * 2**20


def test_the_memory_mode_decides_what_sram_holds():
    assert judge(TWO_CONVS, "ethos-u55", memory_mode="Sram_Only").memory.sram_bytes == 16 * 2**20
    assert judge(TWO_CONVS, "ethos-u85", memory_mode="Dedicated_Sram_384KB").memory.sram_bytes == 384 * 1024


@pytest.mark.parametrize(
    ("size", "coordinates", "vela"),
    [
        (48, "half_pixel", 46_080),
        (72, "half_pixel", 414_720),
        (48, "align_corners", 184_320),
        (47, "align_corners", 44_560),
    ],
)
def test_a_bilinear_resize_needs_int32_unless_it_can_shift(size, coordinates, vela):
    model = f"""(float[1,16,24,24] x, float[16,16,1,1] V, float[4,16,1,1] W) => (y)
        <int64[4] s = {{1, 16, {size}, {size}}}>
        {{ a = Conv(x, V) b = Resize<mode="linear", coordinate_transformation_mode="{coordinates}">(a, , , s)
           y = Conv(b, W) }}"""
    assert judge(model, "ethos-u85").memory.sram_bytes == vela


@pytest.mark.parametrize(
    ("shape", "channels", "scale", "vela"), [("1,16,24,24", 3, 4, 175_104), ("2,4,48,48", 4, 2, 147_456)]
)
def test_a_resized_output_is_in_bricks_only_for_a_single_image(shape, channels, scale, vela):
    model = f"""(float[{shape}] x, float[{channels},{shape.split(",")[1]},1,1] W) => (y)
        <float[4] s = {{1, 1, {scale}, {scale}}}>
        {{ a = Conv(x, W)
           y = Resize<coordinate_transformation_mode="asymmetric", nearest_mode="floor">(a, , s) }}"""
    assert judge(model, "ethos-u85").memory.sram_bytes == vela


def test_a_node_of_unknown_placement_leaves_sram_open(judged):
    memory = judged(MODEL % "", "(float[4] x) => (y) { y = Sin(x) }").memory
    assert (memory.peak_activation_bytes, memory.sram_bytes, memory.flash_bytes) == (32, None, None)
