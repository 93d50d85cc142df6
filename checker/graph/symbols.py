"""Symbolic sizes in a canonical form, so that two sizes that are always equal compare equal."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from itertools import repeat
from typing import TypeAlias, TypeGuard

LONGEST_FORMULA = 160  # longer ones become one opaque atom, which keeps deep graphs linear


class Atom(str):
    """An indivisible size: a named dim, a rounded-down quotient, or a size known only at run time."""

    typical: int  # stands in for the size where an estimate will do
    names: frozenset[str]  # the input dims that it depends on
    quotient: tuple[Sym, int] | None
    least: int | None = 0  # None if it has no known lower bound
    chooser: object = None  # min, max or broadcast, where the atom is one of several choices
    choices: tuple[Dim, ...] = ()


Terms: TypeAlias = Mapping[tuple[Atom, ...], int]


class Sym:
    """A polynomial over atoms. Arithmetic returns a plain int whenever the atoms cancel."""

    __slots__ = ("terms", "text")

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        ordered = sorted(terms.items(), reverse=True)
        factors = ([str(count)] * (count != 1 or not atoms) + list(atoms) for atoms, count in ordered)
        self.text = " + ".join("*".join(term) for term in factors).replace("+ -", "- ")

    def __repr__(self) -> str:
        return self.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sym) and self.terms == other.terms

    def __add__(self, other: Dim) -> Dim:
        if type(other) is int and other == 0:
            return self
        total = dict(self.terms)
        for atoms, count in _terms(other).items():
            total[atoms] = total.get(atoms, 0) + count
        return _simplest(total)

    def __mul__(self, other: Dim) -> Dim:
        if type(other) is int and other == 1:
            return self
        product: dict[tuple[Atom, ...], int] = {}
        for left, left_count in self.terms.items():
            for right, right_count in _terms(other).items():
                atoms = tuple(sorted(left + right))
                product[atoms] = product.get(atoms, 0) + left_count * right_count
        return _simplest(product)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Dim:
        return self * -1

    def __sub__(self, other: Dim) -> Dim:
        return self + -other

    def __rsub__(self, other: Dim) -> Dim:
        return -self + other

    def __floordiv__(self, divisor: Dim) -> Dim:
        if isinstance(divisor, Sym) or divisor < 0:
            return self._divided_exactly(divisor) or _opaque_quotient(self, divisor)
        whole = _simplest({atoms: count // divisor for atoms, count in self.terms.items()})
        rest = _simplest({atoms: count % divisor for atoms, count in self.terms.items()})
        return whole + rest._quotient(int(divisor)) if isinstance(rest, Sym) else whole

    def __rfloordiv__(self, dividend: int) -> Dim:
        return _opaque_quotient(dividend, self)

    def __mod__(self, divisor: Dim) -> Dim:
        return self - self // divisor * divisor

    def _divided_exactly(self, divisor: Dim) -> Dim | None:
        if self == divisor:
            return 1
        ((factors, scale), *others) = _terms(divisor).items()
        quotient = {}
        for atoms, count in self.terms.items():
            if others or count % scale or any(atoms.count(atom) < factors.count(atom) for atom in factors):
                return None
            left = list(atoms)
            for atom in factors:
                left.remove(atom)
            quotient[tuple(left)] = count // scale
        return _simplest(quotient)

    def _quotient(self, divisor: int) -> Dim:
        offset = self.terms.get((), 0)
        varying = [(atoms, count) for atoms, count in self.terms.items() if atoms]
        common = math.gcd(divisor, *(count for _, count in varying))
        if common > 1:
            return _simplest({atoms: count // common for atoms, count in self.terms.items()}) // (divisor // common)
        ((atoms, count), *others) = varying
        if not others and count == 1 and len(atoms) == 1 and atoms[0].quotient:
            inner, inner_divisor = atoms[0].quotient
            return (inner + offset * inner_divisor) // (inner_divisor * divisor)
        low = least(self)
        low = None if low is None else low // divisor
        return symbol(f"({self})//{divisor}", typical(self) // divisor, names(self), (self, divisor), low)


Dim: TypeAlias = int | Sym
Shape: TypeAlias = tuple[Dim, ...]


def symbol(
    text: str,
    typical: int = 1,
    names: Iterable[str] = (),
    quotient: tuple[Sym, int] | None = None,
    least: int | None = 0,
) -> Sym:
    if len(text) > LONGEST_FORMULA:
        import hashlib  # slow to load, and seldom needed

        text = "?" + hashlib.sha256(text.encode()).hexdigest()[:12]
    atom = Atom(text)
    atom.typical, atom.names, atom.quotient = min(max(typical, -(2**63)), 2**63), frozenset(names), quotient
    atom.least = least
    return Sym({(atom,): 1})


def typical(size: Dim) -> int:
    return sum(count * math.prod(atom.typical for atom in atoms) for atoms, count in _terms(size).items())


def names(size: Dim) -> frozenset[str]:
    return frozenset().union(*(atom.names for atoms in _terms(size) for atom in atoms))


def least(size: Dim) -> int | None:
    """A value that the size is never below, whatever the inputs; None if the formula shows none."""
    total = 0
    for atoms, count in _terms(size).items():
        lows = [atom.least for atom in atoms if atom.least is not None and (atom.least >= 0 or len(atoms) == 1)]
        if len(lows) < len(atoms) or (atoms and count < 0):
            return None
        total += count * math.prod(lows)
    return total


def at_least(size: Dim, bound: int) -> bool:
    """Whether that holds for every input."""
    low = least(size)
    return low is not None and low >= bound


def vanishes_with(size: Dim, other: Dim) -> bool:
    """Whether the size is 0 whenever the other is."""
    (factors, *more) = _terms(other)
    return size == other or (not more and all(set(factors) <= set(atoms) for atoms in _terms(size)))


def broadcast(first: Sym, second: Sym) -> Dim:
    """Not the larger of the two, since 0 wins over 1."""
    if first == second:
        return first
    choices = {choice for size in (first, second) for choice in _choices(size, broadcast) or [size]}
    if len(choices) == 1:
        return first
    text = f"broadcast({', '.join(sorted(map(str, choices)))})"
    result = symbol(text, max(typical(first), typical(second)), names(first) | names(second))
    return _chosen(result, broadcast, tuple(choices))


def larger(first: Dim, second: Dim) -> Dim:
    return _extreme(max, first, second)


def smaller(first: Dim, second: Dim) -> Dim:
    return _extreme(min, first, second)


def _extreme(choose: Callable[[int, int], int], first: Dim, second: Dim) -> Dim:
    gap = 0 if first == second else first - second
    if not isinstance(gap, Sym):
        return first if choose(gap, 0) == gap else second
    for one, other in ((first, second), (second, first)):
        if other in _choices(one, max) or at_least(one - other, 0):
            return one if choose is max else other
        if other in _choices(one, min):
            return one if choose is min else other
    lows = [low for low in (least(first), least(second)) if low is not None]
    low = choose(lows[0], lows[-1]) if len(lows) == 2 or (lows and choose is max) else None
    text = f"{choose.__name__}({', '.join(sorted(map(str, (first, second))))})"
    result = symbol(text, choose(typical(first), typical(second)), names(first) | names(second), least=low)
    return _chosen(result, choose, (first, second))


def _chosen(size: Sym, chooser: object, choices: tuple[Dim, ...]) -> Sym:
    ((atom,),) = size.terms
    atom.chooser, atom.choices = chooser, choices
    return size


def _choices(size: Dim, chooser: object) -> tuple[Dim, ...]:
    """Empty unless the size is one atom, made by this chooser."""
    ((atoms, count), *others) = _terms(size).items()
    return atoms[0].choices if not others and len(atoms) == count == 1 and atoms[0].chooser is chooser else ()


def product(sizes: Iterable[Dim]) -> Dim:
    result: Dim = 1
    for size in sizes:
        result = result * size
    return result


def is_static(shape: Iterable[object] | None) -> TypeGuard[tuple[int, ...]]:
    return shape is not None and all(map(isinstance, shape, repeat(int)))


def _terms(size: Dim) -> Terms:
    return size.terms if isinstance(size, Sym) else {(): int(size)}


def _simplest(terms: Terms) -> Dim:
    kept = {atoms: count for atoms, count in terms.items() if count}
    if not any(kept):
        return kept.get((), 0)
    result = Sym(kept)
    if len(result.text) <= LONGEST_FORMULA:
        return result
    return symbol(result.text, typical(result), names(result), least=least(result))


def _opaque_quotient(dividend: Dim, divisor: Dim) -> Sym:
    estimate = typical(dividend) // (typical(divisor) or 1)
    low = 0 if at_least(dividend, 0) and at_least(divisor, 0) else None
    return symbol(f"({dividend})//({divisor})", estimate, names(dividend) | names(divisor), least=low)
