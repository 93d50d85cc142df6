"""Read what PyTorch's exporters recorded about where a node came from."""

from __future__ import annotations

import ast
import re
from functools import lru_cache
from typing import Any, NamedTuple

import onnx

REWRITE_KEY = "tvm_compat.rewrite"  # in the metadata of a node that fix made: the rewrite's id
_PREFIX = "pkg.torch.onnx."
_FRAME = r'(?m)^\s*File "([^"<][^"]*)", line (\d{1,9})\b'
_INSTALLED = r"(^|/)(site|dist)-packages/"
_TORCH = r"(^|-packages/)torch/|/torch/(nn|_\w+|ao|fx|export|onnx|utils)/|/torch/functional\.py"
_CALL = r"%(\S+) .*?target=(?:torch\.ops\.)?([^\]\s]+)\]"
_LONGEST_CALL = 4000


class Trace(NamedTuple):
    op: str | None = None
    module: str | None = None
    module_class: str | None = None
    file: str | None = None
    line: int | None = None
    call: str | None = None  # the op's node in the exported program, which all that came from it share
    code: str | None = None
    rewrite: str | None = None


def trace_of(node: onnx.NodeProto) -> Trace:
    if not node.metadata_props:
        return Trace(module=_scope(node.name))
    recorded = {entry.key: entry.value for entry in node.metadata_props if isinstance(entry.value, str)}
    scopes, classes = (_quoted(recorded.get(_PREFIX + key, "")) for key in ("name_scopes", "class_hierarchy"))
    call, stack = recorded.get(_PREFIX + "fx_node"), recorded.get(_PREFIX + "stack_trace", "")
    code = [line.strip() for line in stack.splitlines()[-2:] if line.strip(" ^~") and not re.match(_FRAME, line)]
    target = re.match(_CALL, call or "")
    return Trace(
        target[2] if target else classes[-1] if classes else None,
        (scopes[-2] or None) if len(scopes) > 1 else _scope(node.name),
        classes[-2] if len(classes) > 1 else None,
        *_users_frame(stack),
        call,
        code[-1] if code else None,
        recorded.get(REWRITE_KEY),
    )


def record_call(node: onnx.NodeProto, text: str) -> None:
    """Give a node the trace of "OP(ARGUMENTS) in CLASS", for an example. The same text means the same call."""
    call, _, module_class = text.partition(" in ")
    op, _, arguments = call.removesuffix(")").partition("(")
    printed = f"%call : = call_function[target=torch.ops.{op}](args = ({arguments or '%x'},), kwargs = {{}})"
    node.metadata_props.add(key=_PREFIX + "fx_node", value=printed)
    node.metadata_props.add(key=_PREFIX + "class_hierarchy", value=str([module_class or "Model", op]))


def _quoted(text: str) -> list[str]:
    return re.findall(r"'([^']*)'", text)


def _scope(name: str) -> str | None:
    """The older exporter calls a node /blocks/blocks.2/act/Mul."""
    path: list[str] = []
    for part in name.split("/")[1:-1] if name.startswith("/") else ():
        path[-1:] = [part] if path and part.startswith(f"{path[-1]}.") else [*path[-1:], part]
    return ".".join(path) or None


@lru_cache(maxsize=4096)
def _users_frame(stack: str) -> tuple[str | None, int | None]:
    """The innermost frame of the user's own code, or else of a library that is not torch."""
    frames = [
        (file, int(line)) for file, line in re.findall(_FRAME, stack) if not re.search(_TORCH, file.replace("\\", "/"))
    ]
    own = [frame for frame in frames if not re.search(_INSTALLED, frame[0].replace("\\", "/"))]
    return (own or frames)[-1] if frames else (None, None)


@lru_cache(maxsize=256)
def call_arguments(call: str | None) -> tuple[list[Any], list[Any]] | None:
    """The positional arguments, and the others as [name, value]. A tensor is its name. None if they cannot be read."""
    found = call and len(call) <= _LONGEST_CALL and re.search(r"\(args = (.*), kwargs = (\{.*\})\)\s*\Z", call)
    try:
        arguments = found and _value(ast.parse(f"{found[1]}, {found[2]}".replace("%", ""), mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    return (arguments[0], arguments[1]) if arguments else None


def _value(tree: ast.expr | None) -> Any:
    match tree:
        case ast.Constant(value=None | bool() | int() | float() | str() as value):
            return value
        case ast.Name(id="inf" | "nan" as name):
            return float(name)
        case ast.UnaryOp(op=ast.USub(), operand=operand) if isinstance(number := _value(operand), int | float):
            return -number
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return list(map(_value, items))
        case ast.Dict(keys=keys, values=values):
            return [[_value(key), _value(value)] for key, value in zip(keys, values, strict=True)]
    return tree and ast.unparse(tree)
