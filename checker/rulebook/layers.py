"""Put together the files of one target and of those that it extends."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from ..documents import did_you_mean
from ..errors import InputError
from .compiled import Catalogue, Knowledge
from .compiler import File, FileCompiler
from .conditions import Names
from .patterns import captures, parse_forms
from .vocabulary import ARGUMENTS, HIDEABLE_NODE_FACTS, MODEL_FACTS, NODE_FACTS, TENSOR_FACTS

ROOT = "general"  # every target extends it
Layer = Sequence[File]  # one folder
_NODE_FACT_KINDS = ("define", "chains", "regions", "patterns")


def compile_layers(layers: Sequence[Layer], options: Collection[str], rewrites: Catalogue) -> Knowledge:
    """The layers run from the most general to the most specific."""
    files = [file for layer in layers for file in layer]
    hiding, knowledge = _hiding_names(files), Knowledge()
    for_built_in, for_user = _names(files, options, hiding)
    for layer in layers:
        added = Knowledge()
        for file in layer:
            FileCompiler(file, for_built_in if file.built_in else for_user, rewrites, added).compile()
            _disable(file, knowledge)
        _extend(knowledge, added)
    steps = {step.name for entry in knowledge.support for step in entry.steps}
    for rule in knowledge.rules.values():
        for name in set(rule.spec.steps or ()) - steps:
            raise InputError(f"{rule.location}: no op lowers to the step {name!r}{did_you_mean(name, steps)}")
    if ("sram" in knowledge.memory) != ("flash" in knowledge.memory):
        file = next(file for file in reversed(files) if file.content.memory)
        raise file.document.error(("memory",), "a memory model needs both `sram` and `flash`")
    for kernel in knowledge.kernels:
        for name in set(kernel.unless) - knowledge.rules.keys():
            raise InputError(f"{kernel.location}: unknown rule {name!r}{did_you_mean(name, knowledge.rules)}")
    return knowledge


def _names(files: Sequence[File], options: Collection[str], hiding: Collection[str]) -> tuple[Names, Names]:
    """For the built-in files, and for the user's."""
    flows = {name for file in files for name in file.content.flows}
    members = {*NODE_FACTS, *ARGUMENTS, *TENSOR_FACTS, *MODEL_FACTS, *flows, *options, *_captures(files)}

    def seen_by(built_in: bool) -> Names:
        def visible(kind: str) -> dict[str, Any]:
            entries = ((file, name, entry) for file in files for name, entry in getattr(file.content, kind).items())
            return {name: entry for file, name, entry in entries if name not in hiding or file.built_in == built_in}

        defined = {name for kind in _NODE_FACT_KINDS for name in visible(kind)}
        constants = {"true": True, "false": False, "none": None, **_flattened(visible("sets"))}
        own = () if built_in else defined.intersection(hiding)
        facts = {*NODE_FACTS, *ARGUMENTS, *defined}
        return Names(facts, members | defined, constants, trusted=built_in, hiding=own)

    return seen_by(True), seen_by(False)


def _flattened(sets: dict[str, list[str]]) -> dict[str, frozenset[str]]:
    """A set may hold `$other`. One that names no set stays as it is, for the spelling check to report."""

    def members(name: str) -> frozenset[str]:
        found, pending = {f"${name}"}, list(sets[name])
        while pending:
            if (item := pending.pop()) not in found:
                found.add(item)
                pending += sets.get(item[1:], ()) if item.startswith("$") else ()
        return frozenset(item for item in found if not (item.startswith("$") and item[1:] in sets))

    return {name: members(name) for name in sets}


def _captures(files: Sequence[File]) -> Iterator[str]:
    for file in files:
        for name, pattern in file.content.patterns.items():
            with file.document.at(("patterns", name, "match")):
                found = captures(parse_forms(pattern))
            yield from found


def _hiding_names(files: Sequence[File]) -> set[str]:
    """These kinds share one name space, in which one would silently hide another.

    A later release may give a target a name that a user's file has for another kind of thing. Each side keeps its own.
    """
    reserved = dict.fromkeys((*(NODE_FACTS.keys() - HIDEABLE_NODE_FACTS), "true", "false", "none"), "built in")
    built_in, users = dict.fromkeys(HIDEABLE_NODE_FACTS, "fact"), dict[str, str]()
    for file in files:
        kinds = users if not file.built_in else reserved if file.owner == ROOT else built_in
        for kind in ("sets", *_NODE_FACT_KINDS):
            for name in getattr(file.content, kind):
                if (taken := reserved.get(name) or kinds.setdefault(name, kind)) != kind:
                    raise file.document.error((kind, name), f"the name {name!r} is already in use ({taken})")
    return {name for name, kind in users.items() if built_in.get(name, kind) != kind}


def _disable(file: File, inherited: Knowledge) -> None:
    for position, name in enumerate(getattr(file.content, "disable", ())):
        if not (
            inherited.rules.pop(name, None) or inherited.passes.pop(name, None) or inherited.groups.pop(name, None)
        ):
            known = [*inherited.rules, *inherited.passes, *inherited.groups]
            cause = f"no extended target has the rule {name!r}{did_you_mean(name, known)}"
            raise file.document.error(("disable", position), cause)


def _extend(base: Knowledge, added: Knowledge) -> None:
    for table, additions in ((base.define, added.define), (base.flows, added.flows), (base.memory, added.memory)):
        table.update({name: cases + table.get(name, []) for name, cases in additions.items()})
    base.terms |= {name: terms + base.terms.get(name, []) for name, terms in added.terms.items()}
    base.flow_starts |= added.flow_starts
    base.chains |= added.chains
    base.regions |= added.regions
    base.patterns |= added.patterns
    base.passes |= added.passes
    base.groups |= added.groups
    base.rules |= added.rules
    base.custom_ops |= added.custom_ops
    base.mentions += added.mentions
    base.support[:0] = added.support
    base.kernels[:0] = added.kernels
    base.trailing = added.trailing or base.trailing
    base.late = added.late or base.late
