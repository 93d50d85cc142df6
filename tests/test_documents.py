"""YAML is read with its lines, and without its traps."""

import msgspec
import pytest

from tests.support import write
from tvm_compat.documents import read_yaml
from tvm_compat.errors import InputError


class Entry(msgspec.Struct, forbid_unknown_fields=True):
    size: int = 0


class Settings(msgspec.Struct, forbid_unknown_fields=True):
    version: str = ""
    listed: list[Entry] = []
    named: dict[str, Entry] = {}


@pytest.fixture
def read(tmp_path):
    return lambda content: read_yaml(write(tmp_path / "a.yaml", content))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("12", 12), ("-0.5", -0.5), ("True", True), ("~", None), ("", None), ("'on'", "on"), ("'0.20'", "0.20")],
        *[("010", 10), ("1:30", "1:30"), ("0x10", "0x10"), ("2025-01-02", "2025-01-02"), ("9" * 5000, "9" * 5000)],
        ("[&a {b: 1}, *a]", [{"b": 1}, {"b": 1}]),
        ("{on: 1, 0.20: 2}", {"on": 1, "0.20": 2}),
    ],
    ids=lambda value: str(value)[:20],
)
def test_values_are_what_they_look_like(read, text, value):
    assert read(f"key: {text}").data == {"key": value}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("version: 0.20", ":2: version: expected text, got a number; put it in quotes"),
        ("version: no", ":2: YAML reads 'no' as a boolean"),
        ("version: a\nversion: b", ":3: the key 'version' is repeated"),
        ("version: !!python/object/apply:os.getcwd []", ":2: the YAML tag"),
        ("listed: &a [*a]", ":2: the alias *a refers to nothing above it"),
        ("[a]: b", ":2: a key must be plain text"),
        ("version: a\n---\nversion: b", ":3: a second YAML document"),
        ("listed: [\nversion: a", ":4: not valid YAML"),
        ("listed:\n  - size: 1\n  - sise: 2", ":4: unknown key 'sise'; did you mean 'size'?"),
        ('"a` - at `$.named[...]": 1', ":2: "),
        ("named:\n  a: {size: 1}\n  b:\n    size: big", ":5: size: Expected `int`, got `str`"),
    ],
)
def test_a_complaint_names_the_line(read, text, complaint):
    with pytest.raises(InputError) as refusal:
        read(f"# a comment\n{text}\n").convert(Settings)
    assert f"a.yaml{complaint}" in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_change_neither_values_nor_lines(read, encoding, newline):
    document = read("a: é\nb: |\n  one\n  two\nc: 1\n".replace("\n", newline).encode(encoding))
    assert document.data == {"a": "é", "b": "one\ntwo\n", "c": 1}
    assert document.place(("c",)).endswith("a.yaml:5")


def test_an_unquoted_glob_gets_the_remedy(read):
    with pytest.raises(InputError, match=r"put a value that starts with \* in quotes"):
        read("version: *.onnx")


def test_a_legacy_encoding_is_refused_with_the_remedy(read):
    with pytest.raises(InputError, match="save the file as UTF-8"):
        read("a: é".encode("cp1252"))


def test_a_file_that_cannot_be_read(tmp_path):
    with pytest.raises(InputError, match=r"a\.yaml: cannot read the file"):
        read_yaml(tmp_path / "a.yaml")
