"""Multiply-accumulate counts."""

from __future__ import annotations

from .symbols import Dim, product, symbol
from .view import Node
from .window import GLOBAL_POOLS, POOLS


def macs(node: Node) -> Dim:
    """Counts convolutions, matrix products and recurrent layers, and each value that a pool or reduction takes in."""
    if node.function:
        return sum(map(macs, node.function.nodes))
    if node.kind in POOLS and node.y.shape:
        return product(node.y.shape) * product(node.argument("kernel_shape"))
    if (node.kind in GLOBAL_POOLS or node.kind.startswith("Reduce")) and not node.y.foldable:
        return product(node.x.shape) if node.operands and node.x.shape else 0
    if node.kind not in ("Conv", "ConvTranspose", "Gemm", "MatMul", "Einsum", "RNN", "GRU", "LSTM"):
        return 0
    shapes = [tensor.shape for tensor in node.operands[:3] if tensor.shape]
    if node.kind == "Einsum" and len(node.operands) < 2:
        return 0
    if len(shapes) < 2 or not node.x.shape or node.y.shape is None:
        return symbol(f"MACs of {node.y.name}", typical=0)
    data, weights = shapes[:2]
    if node.kind == "Conv":
        return product(node.y.shape) * product(weights[1:])
    if node.kind == "ConvTranspose":
        return product(data) * product(weights[1:])
    if node.kind in ("Gemm", "MatMul"):
        return product(node.y.shape) * data[0 if node.argument("transA") else -1]
    if node.kind == "Einsum":
        terms = node.argument("equation").replace(" ", "").split("->")[0].split(",")
        pairs = zip(terms, shapes, strict=False)
        return product({k: size for term, shape in pairs for k, size in _labelled(term, shape)}.values())
    return product(data[:2]) * sum(product(shape) for shape in shapes[1:])


def _labelled(term: str, shape: tuple[Dim, ...]) -> list[tuple[str, Dim]]:
    before, _, after = term.partition("...")
    unnamed = [str(count) for count in range(len(shape) - len(before) - len(after), 0, -1)]
    return list(zip([*before, *unnamed, *after], shape, strict=False))
