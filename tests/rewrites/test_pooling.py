import math

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

from tests.rewrites.harness import op_types, refusal, rewritten
from tests.rewrites.layers import POOLS, Layer, dims, layers, seeded, windows

FLOOR = ("explicit", "none", "VALID", "SAME_UPPER", "SAME_LOWER")
NEWEST = st.just(22)  # before it, onnx's checker miscounts the windows of ceil_mode


def pool(attributes, op="MaxPool", shape="1,2,16,16"):
    return f"(float[{shape}] x) => (y) {{ y = {op}<{attributes}>(x) }}"


def no_large_overhang(layer):
    """An average cannot leave more overhang uncounted than its kernel has rows."""
    return not (layer.op == "AveragePool" and {"ceil_mode", "dilations"} <= layer.attributes.keys())


@seeded(80)
@given(layers(POOLS[:2], kernels=(1, 2, 3), strides=(1, 2, 3, 4), paddings=("explicit", "ceil", "none")))
def test_undilate_pool_leaves_no_dilated_pool(layer):
    assume("dilations" in layer.attributes)
    graph = rewritten("undilate-pool", layer.text, opset=layer.opset)
    assert not any(node.has("dilations") for node in graph.nodes if node.op_type in POOLS)


@pytest.mark.parametrize(
    ("model", "ops"),
    [
        (pool("kernel_shape=[3,3], dilations=[2,2], strides=[2,4], pads=[2,1,2,1]"), ["Slice", "MaxPool"]),
        (pool("kernel_shape=[2,2], dilations=[2,2]", shape="N,2,H,W"), ["Slice", "Slice", "Max"] * 2),
        (pool("kernel_shape=[2,2], dilations=[2,1], pads=[1,0,1,0]"), ["Pad", "Slice", "Slice", "Max", "MaxPool"]),
        (pool("kernel_shape=[3,3], dilations=[2,2]", "AveragePool", "N,2,H,W"), ["Conv"]),
        (pool("kernel_shape=[3,3], dilations=[2,2], pads=[2,2,2,2]", "AveragePool"), ["Conv", "Mul"]),
        (pool("kernel_shape=[2], dilations=[2]", "AveragePool", "1,C,9"), ["Slice", "Slice", "Sum", "Mul"]),
    ],
)
def test_undilate_pool_picks_the_cheapest_form(model, ops):
    assert op_types(rewritten("undilate-pool", model)) == ops


@seeded(60)
@given(layers((*POOLS, "Conv", "QLinearConv"), ranks=(1, 2), strides=(1, 2, 4, 5, 6)))
def test_stride_then_slice_leaves_small_strides(layer):
    assume(max(layer.attributes["strides"]) > 3 and no_large_overhang(layer))
    (window,) = windows(rewritten("stride-then-slice", layer.text, opset=layer.opset, max_stride=3))
    assert max(window.strides) <= 3
    assert layer.op not in POOLS or all(1 in pair for pair in zip(window.strides, window.dilations, strict=True))


@pytest.mark.parametrize(
    ("model", "ops", "strides"),
    [
        (pool("kernel_shape=[3,3], strides=[4,6]", shape="N,2,H,W"), ["MaxPool", "Slice"], (2, 3)),
        (pool("kernel_shape=[3,3], strides=[2,2], dilations=[2,1]"), ["MaxPool", "Slice"], (1, 2)),
        (pool("kernel_shape=[16,16], strides=[16,16]", "AveragePool"), ["AveragePool"], (1, 1)),
        (pool("kernel_shape=[14,14], strides=[14,14]", "AveragePool"), ["Slice", "AveragePool"], (1, 1)),
    ],
)
def test_stride_then_slice_keeps_as_much_stride_as_it_can(model, ops, strides):
    graph = rewritten("stride-then-slice", model, max_stride=3)
    assert (op_types(graph), windows(graph)[0].strides) == (ops, strides)


@seeded(50)
@given(layers(POOLS[:2], ranks=(1, 2), kernels=range(1, 10), strides=(1, 3, 4, 6, 8, 9), dilations=(1,)))
def test_split_pool_leaves_small_strides(layer):
    assume(max(layer.attributes["strides"]) > 3)
    graph = rewritten("split-pool", layer.text, opset=layer.opset, max_stride=3)
    assert max(stride for window in windows(graph) for stride in window.strides) <= 3


@pytest.mark.parametrize(
    ("op", "kernel", "stride", "kernels"),
    [("MaxPool", 5, 4, [3, 2]), ("MaxPool", 3, 4, [3, 1]), ("AveragePool", 8, 8, [2, 2, 2])],
)
def test_split_pool_shares_out_the_kernel(op, kernel, stride, kernels):
    graph = rewritten("split-pool", pool(f"kernel_shape=[{kernel}], strides=[{stride}]", op, "1,2,17"))
    assert [window.kernel[0] for window in windows(graph)] == kernels


@seeded(50)
@given(
    layers((*POOLS, "Conv", "QLinearConv", "ConvTranspose"), ranks=(1,), paddings=FLOOR)
    | layers(POOLS, ranks=(1,), opsets=NEWEST)
)
@example(Layer("GlobalMaxPool", 13, ["N", 2, "W"], {}))
@example(Layer("MaxPool", 13, [1, 1, 7], {"kernel_shape": [2]}))
@example(Layer("ConvTranspose", 13, [1, 2, 4], {"strides": [2], "output_shape": [8]}, [2, 3, 3]))
def test_lift_to_2d_makes_the_height_one(layer):
    graph = rewritten("lift-to-2d", layer.text, opset=layer.opset)
    assert op_types(graph) == ["Unsqueeze", layer.op, "Squeeze"]
    assert windows(graph)[0].input[0] == 1


def test_lift_to_2d_unsqueezes_run_time_weights():
    graph = rewritten("lift-to-2d", "(float[1,2,8] x, float[3,2,3] w) => (y) { y = Conv(x, w) }")
    assert op_types(graph) == ["Unsqueeze", "Unsqueeze", "Conv", "Squeeze"]


@seeded(30)
@given(layers(POOLS, ranks=(3,), kernels=(1, 1, 2, 3), strides=(1, 1, 2)))
def test_flatten_3d_pool_leaves_2d_pools(layer):
    assume(no_large_overhang(layer))
    graph = rewritten("flatten-3d-pool", layer.text, opset=layer.opset)
    assert {len(window.kernel) for window in windows(graph)} == {2}


def test_a_flat_3d_pool_needs_one_2d_pool():
    model = pool("kernel_shape=[1,2,2], strides=[1,2,2]", shape="N,2,3,8,8")
    assert op_types(rewritten("flatten-3d-pool", model)) == ["Reshape", "MaxPool", "Reshape"]


@seeded(20)
@given(layers(POOLS, batches=(2, 3), paddings=FLOOR))
@example(Layer("GlobalAveragePool", 13, [3, 2, "H", "W"], {}))
def test_batch_to_channels_pools_one_image(layer):
    graph = rewritten("batch-to-channels", layer.text, opset=layer.opset)
    assert graph.nodes[1].x.shape[0] == 1


@pytest.mark.parametrize(
    ("batch", "node"),
    [
        ("N", "c = Constant<value_floats=[1.0,1.0,2.0,1.5]>()  y = Resize(x, , c)"),
        ("2", 'c = Constant<value_ints=[2,3,8,5]>()  y = Resize<mode="linear">(x, , , c)'),
        ("N", "c = Constant<value_ints=[8,5]>()  y = Resize<axes=[3,2]>(x, , , c)"),
        ("N", "c = Constant<value_ints=[-1,-2]>()  y = ReduceMean(x, c)"),
        ("2", "c = Constant<value_ints=[2,3]>()  y = ReduceMean<keepdims=0>(x, c)"),
    ],
)
def test_batch_to_channels_resizes_and_averages_one_image(batch, node):
    graph = rewritten("batch-to-channels", f"(float[{batch},3,4,4] x) => (y) {{ {node} }}")
    assert graph.nodes[-2].x.shape[0] == 1


def resize(factors, attributes='mode="nearest"', opset=20, shape=(1, 2, 2, 3)):
    inputs = {10: "x, scales", 11: "x, roi, scales"}.get(opset, "x, , scales")
    return f"""(float{dims(shape)} x) => (y) <float[0] roi = {{}}, float[4] scales = {{1,1,{dims(factors)[1:-1]}}}>
        {{ y = Resize<{attributes}>({inputs}) }}"""


@seeded(20)
@given(
    st.sampled_from([9, 12, 16, 32, 128]), st.sampled_from([1, 4, 16]), st.sampled_from([10, 11, 13, 19]), st.booleans()
)
def test_split_resize_takes_small_steps(height, width, opset, asymmetric):
    floor = ', coordinate_transformation_mode="asymmetric", nearest_mode="floor"' * (asymmetric and opset > 10)
    graph = rewritten(
        "split-resize",
        resize([height, width], f'mode="nearest"{floor}', opset, ("N", 1, 2, 3)),
        opset=opset,
        max_scale=8,
    )
    steps = [node.argument("scales")[2] for node in graph.nodes]
    assert max(steps) <= 8
    assert math.prod(steps) == height


@pytest.mark.parametrize(
    ("rewrite", "stride", "limits", "strides"),
    [
        ("stride-then-slice", 3, {"max_stride": 2}, [1]),
        ("stride-then-slice", 8, {"max_stride": 4}, [4]),
        ("stride-then-slice", 6, {}, [1]),
        ("split-pool", 8, {"max_stride": 4}, [2, 4]),
        ("split-pool", 10, {"max_stride": 5}, [2, 5]),
        ("split-pool", 12, {}, [2, 2, 3]),
    ],
)
def test_the_stride_to_aim_for_comes_from_the_rule(rewrite, stride, limits, strides):
    graph = rewritten(rewrite, pool(f"kernel_shape=[{stride}], strides=[{stride}]", shape="1,2,25"), **limits)
    assert [window.strides[0] for window in windows(graph)] == strides


@pytest.mark.parametrize(("limits", "steps"), [({"max_scale": 4}, [3, 4]), ({}, [2, 2, 3])])
def test_the_scale_to_aim_for_comes_from_the_rule(limits, steps):
    graph = rewritten("split-resize", resize([12, 12]), **limits)
    assert [node.argument("scales")[2] for node in graph.nodes] == steps


@pytest.mark.parametrize(
    ("rewrite", "model", "limits", "reason"),
    [
        ("stride-then-slice", pool("kernel_shape=[3,3], strides=[3,3]"), {"max_stride": 3}, "at most 3 already"),
        ("split-pool", pool("kernel_shape=[3,3], strides=[3,3]"), {"max_stride": 3}, "at most 3 already"),
        ("split-pool", pool("kernel_shape=[3,3], strides=[3,3]"), {"max_stride": 2}, "product of numbers up to 2"),
        ("split-resize", resize([8, 8]), {"max_scale": 8}, "no scale is above 8"),
        ("split-resize", resize([22, 16]), {"max_scale": 8}, "factor 11"),
    ],
)
def test_a_limit_that_is_met_or_out_of_reach(rewrite, model, limits, reason):
    assert reason in refusal(rewrite, model, **limits)


def test_sixteen_is_four_twice():
    model = "(float[1,2,2,3] x) => (y) <int64[4] sizes = {1,2,32,48}> { y = Resize(x, , , sizes) }"
    assert [node.argument("scales") for node in rewritten("split-resize", model, max_scale=8).nodes] == [
        [1, 1, 4, 4]
    ] * 2


@pytest.mark.parametrize(
    ("rewrite", "model", "reason"),
    [
        ("undilate-pool", pool("kernel_shape=[2,2]"), "not dilated"),
        (
            "undilate-pool",
            pool("kernel_shape=[3], dilations=[2], pads=[1,1]", "AveragePool", "1,2,W"),
            "symbolic size W",
        ),
        ("undilate-pool", pool("kernel_shape=[2], dilations=[2], pads=[1,1]", "AveragePool", "1,2,1"), "wholly in"),
        ("split-pool", pool("kernel_shape=[3,3], strides=[4,4], dilations=[2,2]"), "dilated"),
        ("lift-to-2d", pool("kernel_shape=[2,2]"), "not 1-D"),
        ("flatten-3d-pool", pool("kernel_shape=[2,2]"), "not 3-D"),
        ("flatten-3d-pool", pool("kernel_shape=[1,2,2]", shape="1,2,3,H,W"), "two symbolic sizes"),
        ("batch-to-channels", pool("kernel_shape=[2,2]"), "already 1"),
        ("batch-to-channels", pool("kernel_shape=[2,2]", shape="N,C,4,4"), "batch may be empty"),
        ("batch-to-channels", "(float[2,1,4] x) => (y) <int64[1] a = {1}> { y = ReduceMean(x, a) }", "channels alone"),
        ("batch-to-channels", "(float[2,2,4] x) => (y) <float[3] s = {1,1.2,2}> { y = Resize(x, , s) }", "alone"),
        ("split-resize", resize([16.25, 16]), "whole numbers"),
        ("split-resize", resize([16, 16], 'mode="linear"'), "repeat pixels"),
        ("split-resize", resize([16, 16], 'nearest_mode="floor"'), "repeat pixels"),
    ],
)
def test_refusals(rewrite, model, reason):
    assert reason in refusal(rewrite, model)
