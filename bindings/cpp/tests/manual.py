"""Runs the manual's C++ programs and terminal listings, and compares what they print with what the pages show.

A C++ block is a whole program, and a text block just after it is its output. One that starts with a file's name in a
comment is only saved, for the console blocks after it. COMPILE and LINK have the compiler's arguments.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

BLOCK = re.compile(r"^```(cpp|console)\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.MULTILINE | re.DOTALL)


def output_of(script, folder):
    done = subprocess.run(
        ["bash", "-ec", script], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert done.returncode == 0, f"{script}\n{done.stdout}"
    return done.stdout


def differences(page, folder):
    functions = ""
    for language, code, shown in BLOCK.findall(page.read_text()):
        if named := re.match(r"// (\w+\.[ch]pp)\n", code):
            (folder / named[1]).write_text(code)
        elif language == "console":
            commands = re.findall(r"^\$ (.*\n)", code, re.MULTILINE)
            functions += "".join(command for command in commands if "() {" in command)
            script = functions + "".join(f"printf %s {shlex.quote('$ ' + line)}\n{line}" for line in commands)
            if (printed := output_of(script, folder)) != code:
                yield code, printed
        # A program with a window is run by the editor's tests.
        elif "imgui" not in code:
            own = Path(tempfile.mkdtemp(dir=folder))
            (own / "block.cpp").write_text(code)
            output_of(f"$COMPILE {own}/block.cpp -o {own}/block $LINK", os.getcwd())
            if (printed := output_of("timeout 60 ./block", own)) != shown and shown:
                yield shown, printed


def main():
    failures = 0
    for page in [Path("README.md"), *sorted(Path("docs").glob("*.md"))]:
        with tempfile.TemporaryDirectory() as folder:
            if page.name != "tutorial.md":
                Path(folder, "examples").symlink_to(Path("examples").resolve())
            for shown, printed in differences(page, Path(folder)):
                print(f"{page} shows:\n{shown}but this is printed:\n{printed}")
                failures += 1
    return failures


if __name__ == "__main__":
    sys.exit(main())
