"""Holds the public names of the C++ wrapper to their snapshot, as Universal Ctags reads them."""

import json
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from snapshot import ROOT, call_facts, hold, output_of, parser_for

Tag = dict[str, str]
TYPES = ("class", "struct", "union", "enum")
# The wrapper's classes inherit its public members.
PUBLIC_DETAIL = "prefabric::detail::Owner"
DETAILS = ("prefabric::detail::", "prefabric::imgui::internal::")


def preprocessed(include: Path, *options: str) -> str:
    """The wrapper alone. With the C header and the system's empty, a default keeps a name such as PF_NO_INDEX."""
    with tempfile.TemporaryDirectory() as folder:
        for header in include.rglob("*.hpp"):
            copy = Path(folder, header.relative_to(include))
            copy.parent.mkdir(exist_ok=True)
            copy.write_text(re.sub(r'#include (<.*>|".*\.h")', "", header.read_text()))
        # A release from before the panels has only the wrapper.
        entry = "prefabric_imgui.hpp" if (include / "prefabric_imgui.hpp").exists() else "prefabric.hpp"
        return output_of("c++", "-std=c++17", "-E", "-P", *options, Path(folder, entry))


def tags_of(code: str) -> list[Tag]:
    with tempfile.NamedTemporaryFile("w", suffix=".hpp") as source:
        source.write(code)
        source.flush()
        options = "--quiet --options=NONE --output-format=json --sort=no --kinds-c++=+pNz --fields=+aiS --fields-c++=*"
        lines = output_of("ctags", *options.split(), "-f-", source.name)
    # Callers do not name the inline namespace.
    return [json.loads(line) for line in lines.replace("::with_exceptions", "").splitlines()]


def full_name(tag: Tag) -> str:
    return "::".join(filter(None, [tag.get("scope"), tag["name"]])) + tag.get("specialization", "")


def public_tags(tags: list[Tag]) -> Iterator[Tag]:
    private = [tag for tag in tags if tag["kind"] in TYPES and tag.get("access") == "private"]
    functions = [tag for tag in tags if tag["kind"] == "function"]
    hidden = tuple(f"{full_name(tag)}::" for tag in private + functions)
    for tag in tags:
        name = full_name(tag)
        is_detail = name.startswith(DETAILS) and not name.startswith(f"{PUBLIC_DETAIL}::")
        # A member that is defined outside its class has no access, and is also declared inside.
        is_member = tag.get("scopeKind") in ("class", "struct") and "specialization" not in tag
        is_public = tag.get("access") == "public" if is_member else True
        if is_public and not is_detail and not name.startswith(hidden):
            yield tag


def parameters_of(signature: str, names: set[str]) -> list[tuple[str, str | None]]:
    """The type and default of each parameter. `names` are those that ctags found for parameters."""
    texts: list[str] = []
    for piece in signature[1 : signature.rindex(")")].split(","):
        is_inside_brackets = texts and sum(map(texts[-1].count, "<({")) > sum(map(texts[-1].count, ">)}"))
        texts.append(f"{texts.pop()},{piece}" if is_inside_brackets else piece)
    parameters = []
    for declaration, _, default in (text.partition("=") for text in texts if text):
        kind, _, last = declaration.strip().rpartition(" ")
        parameters.append((kind if kind and last in names else declaration.strip(), default or None))
    return parameters


def type_of(tag: Tag) -> str:
    return tag.get("typeref", "").partition(":")[2]


def function_facts(tag: Tag, parameter_names: set[str]) -> set[str]:
    properties = tag.get("properties", "").split(",")
    if "delete" in properties:
        return set()
    before = [tag.get("template"), *(word for word in ("static", "explicit", "virtual") if word in properties)]
    head = " ".join(filter(None, [*before, type_of(tag)]))
    tail = (" const" if "const" in properties else "") + (f": {head}" if head else "")
    parameters = parameters_of(tag["signature"], parameter_names)
    return call_facts(lambda given: f"{full_name(tag)}({', '.join(given)}){tail}", parameters)


def facts_of(include: Path) -> set[str]:
    macros = re.findall(r"#define (PF_\w+)(\(.*?\))?", preprocessed(include, "-dM"))
    facts = {f"macro {name} takes {len(re.findall(r'[(,]', parameters))} arguments" for name, parameters in macros}
    tags = tags_of(preprocessed(include))
    parameter_names = {tag["name"] for tag in tags if tag["kind"] == "parameter"}
    positions: Counter[str] = Counter()
    for tag in public_tags(tags):
        name, kind = full_name(tag), tag["kind"]
        if kind in ("function", "prototype"):
            facts |= function_facts(tag, parameter_names)
        elif kind in TYPES:
            facts.add(f"{name} is a type {tag.get('template', '')}".strip())
            if "inherits" in tag:
                facts.add(f"{name} derives from {tag['inherits']}")
        elif kind == "member":
            # Braces initialize members by position.
            facts.add(f"{name} is member {positions[tag['scope']]}: {type_of(tag)}")
            positions[tag["scope"]] += 1
        elif kind == "name":
            facts.add(f"{tag['scope']} inherits {tag['name']}")
        elif kind in ("typedef", "variable", "enumerator"):
            facts.add(f"{name} is a {kind} {type_of(tag)}".strip())
    # One more pure virtual function would break the classes that callers derive.
    pure = [tag for tag in tags if "pure" in tag.get("properties", "")]
    for scope in {tag["scope"] for tag in pure}:
        facts.add(f"{scope} needs only {', '.join(sorted(tag['name'] for tag in pure if tag['scope'] == scope))}")
    return facts


if __name__ == "__main__":
    arguments = parser_for(__doc__, "api-cpp.txt").parse_args()
    sys.exit(hold(facts_of(ROOT / "include"), arguments.snapshot, arguments.add))
