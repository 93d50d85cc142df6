"""JUnit XML: a suite for each model, a case for each target."""

from __future__ import annotations

from collections import defaultdict
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from . import wording
from .document import Report
from .page import plain


def render(report: Report) -> str:
    root = Element("testsuites", name="tvm-compat")
    failures = defaultdict(list)
    for failure in report.gate.failures if report.gate else ():
        key = failure.path, failure.target, failure.version, *failure.options.values()
        failures[key].append((failure.limit, plain(failure.message)))
    for model in report.models:
        path, file = plain(model.path), plain(report.in_repository(model.path).as_posix())
        suite = SubElement(root, "testsuite", name=path)
        if model.error:
            SubElement(SubElement(suite, "testcase", classname=path, name="load"), "error", message=plain(model.error))
        for result in model.targets:
            case = SubElement(suite, "testcase", classname=path, name=plain(wording.target(result)), file=file)
            if failed := failures.get((model.path, result.target, result.version, *result.options.values())):
                element = SubElement(case, "failure", type=failed[0][0], message=failed[0][1])
                element.text = "\n".join(f"{limit}: {message}" for limit, message in failed)
            lines = [f"outcome: {wording.VERDICTS[result.outcome]}"]
            lines += [f"offload: {wording.offload(result)}", f"partitions: {result.partitions}"] * result.accelerator
            lines += [f"{c.accepted or c.severity} {c.rule}: {wording.complaint(c)}" for c in result.causes]
            SubElement(case, "system-out").text = "\n".join(map(plain, lines))
    for element in (root, *root):
        for attribute, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            element.set(attribute, str(len(element.findall(f".//{tag}"))))
    indent(root)
    # GitLab and Jenkins would publish the file that such a tag names.
    text = tostring(root, encoding="unicode").replace("[[ATTACHMENT|", "[[ATTACHMENT |")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'
