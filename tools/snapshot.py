"""Compares a public surface with its snapshot, which lists facts that every later release must keep true."""

import argparse
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Whether a fact of the snapshot is true of today's facts.
StillHolds = Callable[[str, set[str]], bool]


def output_of(*command: object, input: str | None = None) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, input=input, check=True, stdout=subprocess.PIPE, text=True).stdout


def call_facts(call: Callable[[list[str]], str], parameters: Sequence[tuple[str, str | None]]) -> set[str]:
    """A fact for each number of arguments that a call may pass, so that a new optional parameter only adds facts.

    Each parameter is its text, and its default if it has one.
    """
    texts, facts = [text for text, _ in parameters], set()
    for index, (_, default) in enumerate(parameters):
        if default is not None:
            facts |= {call(texts[:index]), f"{call(texts[: index + 1])}, the last being {default} by default"}
    return facts | {call(texts)}


def is_listed(fact: str, facts: set[str]) -> bool:
    return fact in facts


def parser_for(description: str | None, snapshot: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--snapshot", type=Path, default=ROOT / "tests/golden" / snapshot)
    parser.add_argument("--add", action="store_true", help="add what is new to the snapshot; nothing is ever removed")
    return parser


def hold(facts: set[str], snapshot: Path, add: bool, still_holds: StillHolds = is_listed) -> int:
    """Prints each break, or else each addition unless `add` puts them in the snapshot. Returns the exit status."""
    known = set(snapshot.read_text().splitlines())
    faults = [f"changed or removed: {fact}" for fact in sorted(known) if not still_holds(fact, facts)]
    if add and not faults:
        snapshot.write_text("".join(f"{fact}\n" for fact in sorted(known | facts)))
    elif not faults:
        faults = [f"new, so run `make abi`: {fact}" for fact in sorted(facts - known)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0
