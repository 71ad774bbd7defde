"""The dependency rules of docs/architecture.md."""

import re

import pytest

from support import BINARY, ROOT

SOURCES = sorted(path for directory in ("harness", "perf")
                 for path in (ROOT / directory).rglob("*.[ch]"))
GL_HEADER = re.compile(r"/(glad|GL|GLES\d?|EGL)/\S+\.h|gl_commands\.h")


def get_component(path):
    """The directory of harness/ that contains `path`, or "perf"."""
    parts = path.relative_to(ROOT).parts
    return parts[1] if parts[0] == "harness" else parts[0]


def read_layers():
    """Maps each component to its line in the document's list, where 0 is the highest layer."""
    text = (ROOT / "docs/architecture.md").read_text()
    lines = re.search(r"test_structure\.py.*?```\n(.*?)```", text, re.S)[1].splitlines()
    return {name: index for index, line in enumerate(lines) for name in line.split()}


def read_dependencies(source):
    """Every header that the compiler read for `source`."""
    relative = source.relative_to(ROOT).with_suffix(".d")
    return (BINARY.parent / "obj" / relative).read_text()


def test_includes_lead_only_to_lower_layers():
    layers = read_layers()
    edges = set()
    for source in SOURCES:
        for name in re.findall(r'^#include "(\w+)/', source.read_text(), re.M):
            is_component = name == "perf" or (ROOT / "harness" / name).is_dir()
            if is_component and name != get_component(source):
                edges.add((get_component(source), name))
    assert {name for edge in edges for name in edge} == set(layers)
    assert {(user, used) for user, used in edges if layers[user] >= layers[used]} == set()


@pytest.mark.parametrize("directory", ["perf", "harness/worker"])
def test_no_gl_header_is_included(directory):
    assert GL_HEADER.search(read_dependencies(ROOT / "harness/workload/plugin/session.c"))
    sources = list((ROOT / directory).rglob("*.c"))
    assert sources
    assert [source for source in sources if GL_HEADER.search(read_dependencies(source))] == []
