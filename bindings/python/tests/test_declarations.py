"""The raw declarations agree with the C compiler, and the package uses them all."""

import ctypes
import os
import re
import sys
from pathlib import Path

import pytest

import prefabric as pf
from prefabric import _errors, _raw
from support import ROOT, run

HEADER = (ROOT / "include/prefabric.h").read_text()
NOT_NEEDED = {
    "pf_allocator_set": "an engine that embeds Python sets it in C",
    "pf_status_name": "each status has its exception",
    "pf_uuid_format": "uuid.UUID does this",
    "pf_uuid_parse": "uuid.UUID does this",
    "pf_value_retain": "values are copied into Python's own",
    "pf_component_set": "Component.update names the fields that it sets",
    "pf_object_move": "pf_object_reparent does this, and takes flags",
    "pf_query_close": "a Query is opened once, and freeing it closes it",
    "pf_node_defaults": "Node has the defaults",
}


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a C compiler with GCC's options")
def test_struct_layouts_and_constants_are_the_c_compilers():
    facts = {name: getattr(_raw, name) for name in re.findall(r"^#define (PF_\w+) \d", HEADER, re.MULTILINE)}
    structs = re.findall(r"^typedef struct (\w+) \{", HEADER, re.MULTILINE)
    for name in structs:
        struct = getattr(_raw, name)
        facts[f"sizeof({name})"] = ctypes.sizeof(struct)
        facts[f"_Alignof({name})"] = ctypes.alignment(struct)
        for field, _ in struct._fields_:
            facts[f"offsetof({name}, {field})"] = getattr(struct, field).offset
            facts[f"sizeof((({name} *)0)->{field})"] = getattr(struct, field).size
    assert len(structs) > 30
    checks = [f'_Static_assert({expression} == {value}, "ctypes differs");' for expression, value in facts.items()]
    Path("layout.c").write_text("\n".join(['#include "prefabric.h"', *checks]))
    run(os.environ.get("CC", "cc"), "-std=c11", "-fsyntax-only", f"-I{ROOT / 'include'}", "layout.c")


def test_every_function_is_used():
    declared = set(re.findall(r"^\w[^(\n]*?\b(pf_\w+)\((?!\*)", HEADER, re.MULTILINE))
    assert declared == {name for name, value in vars(_raw).items() if isinstance(value, _raw.Function)}
    source = "".join(path.read_text() for path in Path(pf.__file__).parent.glob("*.py") if path.name != "_raw.py")
    used = set(re.findall(r'(?:raw\.|_library\[")(pf_\w+)', source))
    # A pointer is freed by the function that is named after its type.
    unused = {name for name in declared - used if not name.endswith("_free")}
    assert unused == set(NOT_NEEDED)


def test_every_status_has_its_own_exception():
    statuses = {name.removeprefix("PF_ERROR_"): value for name, value in vars(_raw).items() if "PF_ERROR_" in name}
    expected = {
        value: name.replace("IO", "FILE").title().replace("_", "") + "Error" for name, value in statuses.items()
    }
    assert {value: error.__name__ for value, error in _errors.BY_STATUS.items()} == expected
    assert set(expected.values()) <= set(pf.__all__)


def test_the_version_is_the_crates():
    assert f'\nversion = "{pf.__version__}"\n' in (ROOT / "Cargo.toml").read_text()
