"""Holds the names of the Python package to their snapshot. The package must be importable."""

import dataclasses
import enum
import inspect
import sys
from types import ModuleType
from typing import Any

from snapshot import call_facts, hold, parser_for

# The special methods that a caller uses. Others come and go with Python's versions.
PROTOCOLS = "bool call contains delitem enter eq exit getitem hash index iter len lt setitem str"
SPECIAL_METHODS = {f"__{name}__" for name in PROTOCOLS.split()}
# Only the package can make these, since their constructors take its private classes.
NOT_CONSTRUCTED = {"Document", "History", "Prefab", "Template"}


def function_facts(name: str, function: Any, *, has_self: bool = False) -> set[str]:
    """Annotations are left out, since a type may widen."""
    positional: list[tuple[str, str | None]] = []
    required, facts = [], set()
    for one in list(inspect.signature(function).parameters.values())[has_self:]:
        default = None if one.default is one.empty else repr(one.default)
        if one.kind is one.VAR_POSITIONAL:
            facts.add(f"{name} takes any further arguments after {len(positional)}")
        elif one.kind is one.VAR_KEYWORD:
            facts.add(f"{name} takes any keyword")
        elif one.kind is not one.KEYWORD_ONLY:
            positional.append(("_" if one.kind is one.POSITIONAL_ONLY else one.name, default))
        elif default is None:
            required.append(f"{one.name}=")
        else:
            facts.add(f"{name} takes the keyword {one.name}, {default} by default")
    return facts | call_facts(lambda given: f"{name}({', '.join(given + sorted(required))})", positional)


def member_facts(owner: type, member: str) -> set[str]:
    name, value = f"{owner.__name__}.{member}", inspect.getattr_static(owner, member)
    if member in SPECIAL_METHODS:
        return set() if value is None else {f"{name} is defined"}
    if isinstance(value, classmethod | staticmethod):
        return function_facts(f"static {name}", getattr(owner, member))
    if inspect.isfunction(value):
        return function_facts(name, value, has_self=True)
    return {f"{name} can be read"} | ({f"{name} can be set"} if getattr(value, "fset", None) else set())


def class_facts(kind: type, package: ModuleType) -> set[str]:
    name = kind.__name__
    if issubclass(kind, enum.Enum):
        members = {f"{name}.{member} = {value.value}" for member, value in kind.__members__.items()}
        return members | {f"{name} is an {kind.__bases__[0].__name__}"}
    public = [base for base in kind.__mro__[1:-1] if base.__module__ == "builtins" or base.__name__ in package.__all__]
    facts = {f"{name} derives from {base.__name__}" for base in public}
    own = [base for base in kind.__mro__ if base.__module__.startswith(package.__name__)]
    for base in own:
        for member in vars(base):
            if member in SPECIAL_METHODS or not member.startswith("_"):
                facts |= member_facts(kind, member)
        attributes = [member for member in inspect.get_annotations(base) if not member.startswith("_")]
        facts |= {f"{name}.{member} can be read" for member in attributes}
    if dataclasses.is_dataclass(kind) and not vars(kind)["__dataclass_params__"].frozen:
        facts |= {f"{name}.{field.name} can be set" for field in dataclasses.fields(kind)}
    if hasattr(kind, "_fields"):
        facts.add(f"{name} unpacks as {', '.join(kind._fields)}")
    if any("__init__" in vars(base) or "__new__" in vars(base) for base in own) and name not in NOT_CONSTRUCTED:
        facts |= function_facts(name, kind)
    return facts


def facts_of(package: ModuleType) -> set[str]:
    facts = {f"{name} is exported" for name in package.__all__}
    if hasattr(package, "__version__"):
        facts.add("__version__ can be read")
    for name in package.__all__:
        value = getattr(package, name)
        if inspect.isclass(value):
            facts |= class_facts(value, package)
        elif callable(value):
            facts |= function_facts(name, value)
    return facts


if __name__ == "__main__":
    import prefabric

    arguments = parser_for(__doc__, "api-python.txt").parse_args()
    sys.exit(hold(facts_of(prefabric), arguments.snapshot, arguments.add))
