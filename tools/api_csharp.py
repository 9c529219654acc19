"""Holds the public names of the C# binding to their snapshot, as bindings/csharp/Api lists them."""

import sys
from pathlib import Path

from snapshot import ROOT, hold, output_of, parser_for

DOTNET = ROOT / "bindings/csharp/dotnet.sh"
BUILT = ROOT / "target/csharp/bin"
ONLY_ON_NET = ", but not in netstandard2.0"


def facts_of(assembly: Path) -> set[str]:
    return set(output_of(DOTNET, BUILT / "Api/release/Api.dll", assembly).splitlines())


def facts_of_builds(standard: set[str], net: set[str]) -> set[str]:
    return {fact if fact in standard else fact + ONLY_ON_NET for fact in net}


def still_holds(fact: str, facts: set[str]) -> bool:
    return fact in facts or fact.removesuffix(ONLY_ON_NET) in facts


if __name__ == "__main__":
    arguments = parser_for(__doc__, "api-csharp.txt").parse_args()
    builds = [BUILT / f"Prefabric/release_{name}/Prefabric.Managed.dll" for name in ("netstandard2.0", "net10.0")]
    sys.exit(hold(facts_of_builds(*map(facts_of, builds)), arguments.snapshot, arguments.add, still_holds))
