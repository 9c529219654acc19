"""Holds the C ABI to its snapshot."""

import re
import sys
import tempfile
from pathlib import Path

from snapshot import ROOT, hold, output_of, parser_for

GROWABLE_SIZE = re.compile(r"(struct \w+ has at least) (\d+) bytes")
DECLARATOR = re.compile(r"(.*?)(\w+)((?:\[\d+\])*)")


def split_declarator(text: str) -> tuple[str, str]:
    """The name and the type in text such as `float m[16]`."""
    parts = DECLARATOR.fullmatch(text.strip())
    if not parts:
        raise SystemExit(f"cannot read the declaration {text!r}")
    return parts[2], parts[1].strip() + parts[3]


def without_parameter_names(declaration: str) -> str:
    start, parameters = declaration.removesuffix(")").rsplit("(", 1)
    types = [split_declarator(one)[1] for one in parameters.split(",") if one != "void"]
    return f"{start}({', '.join(types)})"


def macro_facts(header: Path) -> set[str]:
    facts = set()
    for name, parameters, value in re.findall(r"#define (PF_\w+)(\(.*?\))? (.*)", output_of("cc", "-dM", "-E", header)):
        is_fixed = value.isdigit() and not name.startswith("PF_VERSION_")
        facts.add(f"constant {name} = {value}" if is_fixed else f"macro {name}{parameters}")
    return facts


def layout_facts(header: Path, structs: list[tuple[str, str]], code: str) -> set[str]:
    """Asks the C compiler. A struct can grow if it has a struct_size, or is only passed with an item_size."""
    lines = []
    for name, body in structs:
        grows = "struct_size" in body or re.search(rf"\b{name} \*\w+, size_t item_size", code)
        lines.append(f'printf("struct {name} has {"at least " if grows else ""}%zu bytes\\n", sizeof({name}));')
        for field, kind in map(split_declarator, body.split(";")[:-1]):
            if field != "reserved":
                lines.append(f'printf("field {name}.{field} is {kind} at %zu\\n", offsetof({name}, {field}));')
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder, "layout.c"), Path(folder, "layout")
        source.write_text("#include <stdio.h>\nint main(void) {\n" + "\n".join(lines) + "\n}\n")
        output_of("cc", "-include", header, source, "-o", program)
        return set(output_of(program).splitlines())


def facts_of(header: Path, library: Path) -> set[str]:
    own_text = re.sub(r"#include.*", "", header.read_text())
    code = " ".join(output_of("cc", "-E", "-P", "-DPF_API=", "-", input=own_text).split())
    struct = re.compile(r"typedef struct (\w+) \{(.*?)\} \w+;")
    facts = macro_facts(header) | layout_facts(header, struct.findall(code), code)
    for declaration in filter(None, map(str.strip, struct.sub("", code).split(";"))):
        text = without_parameter_names(declaration) if "(" in declaration else declaration
        facts.add(text if text.startswith("typedef") else f"function {text}")
    symbols = output_of("nm", "--dynamic", "--defined-only", library).splitlines()
    facts |= {f"symbol {line.split()[-1]}" for line in symbols}
    return {re.sub(r"(?<=.)struct ", "", fact) for fact in facts}


def still_holds(fact: str, facts: set[str]) -> bool:
    if old := GROWABLE_SIZE.fullmatch(fact):
        sizes = filter(None, map(GROWABLE_SIZE.fullmatch, facts))
        return any(new[1] == old[1] and int(new[2]) >= int(old[2]) for new in sizes)
    return fact in facts


if __name__ == "__main__":
    parser = parser_for(__doc__, "abi.txt")
    parser.add_argument("library", type=Path, help="the shared library")
    parser.add_argument("--header", type=Path, default=ROOT / "include/prefabric.h")
    arguments = parser.parse_args()
    sys.exit(hold(facts_of(arguments.header, arguments.library), arguments.snapshot, arguments.add, still_holds))
