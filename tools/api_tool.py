"""Holds the tool's subcommands, flags and arguments to their snapshot, by reading its help."""

import re
import sys
from collections.abc import Callable
from pathlib import Path

from snapshot import hold, output_of, parser_for

FLAG = re.compile(r"^ +(?:(-\w), )?(--[\w-]+)( <\S+>(?:\.\.\.)?)?(.*)", re.MULTILINE)
POSITIONAL = re.compile(r"^ +[<\[](\w+)[>\]](.*)", re.MULTILINE)


def section(title: str, text: str) -> str:
    """What follows a title, up to the next empty line."""
    return text.partition(f"{title}:")[2].partition("\n\n")[0]


def usage_facts(usage: str) -> set[str]:
    """Each way to call it, with all that is required: one for each number of optional arguments."""
    facts = set()
    words: list[str] = []
    for word in usage.replace("[OPTIONS]", "").split():
        if word.startswith("["):
            facts.add(" ".join(words))
        words.append(word.replace("[", "<").replace("]", ">"))
        if word.endswith("..."):
            facts.add(" ".join(words).removesuffix("..."))
    return {f"usage {fact}" for fact in facts | {" ".join(words)}}


def value_facts(name: str, description: str) -> set[str]:
    """Only a default among the possible values is a fact; the others are prose."""
    listed = re.search(r"\[possible values: (.*?)\]", description)
    values = listed[1].split(", ") if listed else []
    defaults = {f"{name} is {value} by default" for value in values if f"[default: {value}]" in description}
    return {f"{name} accepts {value}" for value in values} | defaults


def facts_of(help_of: Callable[[list[str]], str], path: list[str]) -> set[str]:
    """`path` names a subcommand, and is empty for the tool itself."""
    text, command = help_of(path), " ".join(["prefabric", *path])
    facts = {fact for usage in section("Usage", text).splitlines() for fact in usage_facts(usage)}
    for short, long, value, description in FLAG.findall(text):
        takes = "several values" if value.endswith("...") else "a value" if value else "no value"
        facts |= {f"flag {command} {long} takes {takes}"} | value_facts(f"flag {command} {long}", description)
        if short:
            facts.add(f"flag {command} {short} is {long}")
    for name, description in POSITIONAL.findall(section("Arguments", text)):
        facts |= value_facts(f"argument {command} <{name}>", description)
    for name in re.findall(r"^  (\S+)", section("Commands", text), re.MULTILINE):
        facts.add(f"command {command} {name}")
        # The command that clap adds has no -h of its own.
        if name != "help":
            facts |= facts_of(help_of, [*path, name])
    return facts


if __name__ == "__main__":
    parser = parser_for(__doc__, "api-tool.txt")
    parser.add_argument("tool", type=Path, help="the executable")
    arguments = parser.parse_args()
    facts = facts_of(lambda path: output_of(arguments.tool, *path, "-h"), [])
    sys.exit(hold(facts, arguments.snapshot, arguments.add))
