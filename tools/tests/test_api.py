"""The bindings and the tool keep to their snapshots, and each check tells a break from an addition."""

import os
import shutil
import subprocess
import sys
from types import ModuleType

import api_cpp
import api_csharp
import api_python
import api_tool
import pytest
from snapshot import ROOT, hold, is_listed

from support import run, unavailable

TOOL = os.environ["PREFABRIC_TOOL"]


@pytest.fixture
def verdict(tmp_path, capsys):
    """Says what a check makes of a change of facts, once it has seen that `--add` acts on that."""

    def judge(before, after, still_holds=is_listed):
        snapshot = tmp_path / "snapshot.txt"
        snapshot.write_text("".join(f"{fact}\n" for fact in sorted(before)))
        failed, message = hold(after, snapshot, False, still_holds), capsys.readouterr().err
        is_break = "changed or removed: " in message
        assert failed == (is_break or "run `make abi`" in message)
        assert hold(after, snapshot, True, still_holds) == is_break
        assert set(snapshot.read_text().splitlines()) == (before if is_break else before | after)
        capsys.readouterr()
        return "break" if is_break else "addition" if failed else "same"

    return judge


def changed(text, old, new):
    assert old in text
    return text.replace(old, new)


# ---- C++


@pytest.fixture
def _ctags():
    if not shutil.which("ctags") or "+json" not in run("ctags", "--version"):
        unavailable("there is no ctags with JSON output; install universal-ctags")


@pytest.mark.usefixtures("_ctags")
def test_cpp_keeps_to_its_snapshot():
    run(sys.executable, api_cpp.__file__)


CPP = """
#define PF_REFLECT(Type, description)
namespace prefabric { inline namespace with_exceptions {
struct Vec2 { float x, y; };
struct Reader { virtual int read(int id) = 0; };
class Object : public Handle {
public:
    Object find(std::map<int, Text> path, int depth = 1) const;
private:
    void helper();
};
namespace detail { void call(); }
} }
"""


@pytest.mark.usefixtures("_ctags")
@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("path", "name", "same"),
        ("helper()", "other(int)", "same"),
        ("call()", "other(int)", "same"),
        ("depth = 1", "depth = 1, Vec2 at = {1, 2}", "addition"),
        (" path", " path = {}", "addition"),
        ("public:", "public: Object find(int) const;", "addition"),
        ("x, y", "x, y, z", "addition"),
        ("find", "search", "break"),
        ("Text>", "int>", "break"),
        ("depth = 1", "depth", "break"),
        ("depth = 1", "depth = 2", "break"),
        (") const", ")", "break"),
        ("Object find", "void find", "break"),
        ("public:", "", "break"),
        (" : public Handle", "", "break"),
        ("x, y", "y, x", "break"),
        ("= 0;", "= 0; virtual void more() = 0;", "break"),
        ("(Type, description)", "(Type)", "break"),
    ],
)
def test_the_cpp_check_tells_a_break_from_an_addition(tmp_path, verdict, old, new, expected):
    def facts(code):
        (tmp_path / "prefabric.hpp").write_text(code)
        return api_cpp.facts_of(tmp_path)

    assert verdict(facts(CPP), facts(changed(CPP, old, new))) == expected


# ---- C#


@pytest.fixture
def _dotnet():
    if subprocess.run([api_csharp.DOTNET], capture_output=True).returncode != 0:
        unavailable("there is no .NET 10 SDK, and micromamba cannot install it")


@pytest.mark.usefixtures("_dotnet")
def test_csharp_keeps_to_its_snapshot():
    run(sys.executable, api_csharp.__file__)


CSHARP = """
public enum Layer { Default, Prefab }
public class Scene
{
    public string Name { get; set; }
    public int Find<T>(string path, int depth = 1) => 0;
    internal void Helper() { }
}
"""
CSHARP_CHANGES = [
    ("Helper", "Other", "same"),
    ("depth = 1", "depth = 1, bool all = false", "addition"),
    ("internal void Helper()", "public void Find(int id)", "addition"),
    ("Prefab }", "Prefab, Scene }", "addition"),
    ("Find", "Search", "break"),
    ("path", "name", "break"),
    ("string path", "ref string path", "break"),
    ("depth = 1", "depth", "break"),
    ("depth = 1", "depth = 2", "break"),
    ("public int", "public long", "break"),
    ("public int", "public static int", "break"),
    (" => 0", " where T : unmanaged => 0", "break"),
    ("set;", "init;", "break"),
    ("public class", "public sealed class", "break"),
    ("Default, Prefab", "Prefab, Default", "break"),
]


@pytest.mark.usefixtures("_dotnet")
def test_the_csharp_check_tells_a_break_from_an_addition(tmp_path, verdict):
    # A build is slow, so one assembly has each version in a namespace.
    versions = [CSHARP, *(changed(CSHARP, old, new) for old, new, _ in CSHARP_CHANGES)]
    source = "".join(f"namespace V{index} {{{code}}}\n" for index, code in enumerate(versions))
    (tmp_path / "Versions.cs").write_text(source)
    shutil.copy(ROOT / "bindings/csharp/nuget.config", tmp_path)
    project = shutil.copy(ROOT / "bindings/csharp/Api/Api.csproj", tmp_path / "Versions.csproj")
    run(api_csharp.DOTNET, "build", project, "-p:OutputType=Library", "-o", tmp_path / "out", "--disable-build-servers")
    facts = [fact.split(".", 1) for fact in api_csharp.facts_of(tmp_path / "out/Versions.dll")]
    before, *after = [{fact for space, fact in facts if space == f"V{index}"} for index in range(len(versions))]
    for (_, new, expected), version in zip(CSHARP_CHANGES, after, strict=True):
        assert verdict(before, version) == expected, new


def test_a_csharp_name_may_reach_netstandard_but_not_leave_it(verdict):
    only_net, both = api_csharp.facts_of_builds(set(), {"Run"}), api_csharp.facts_of_builds({"Run"}, {"Run"})
    assert verdict(only_net, both, api_csharp.still_holds) == "addition"
    assert verdict(both, only_net, api_csharp.still_holds) == "break"


# ---- Python


def test_python_keeps_to_its_snapshot():
    run(sys.executable, api_python.__file__)


PYTHON = """
import enum, typing
__all__ = ["Layer", "Event", "Missing", "Scene"]
class Layer(enum.IntEnum): DEFAULT = 0
class Event(typing.NamedTuple): what: int
class Missing(LookupError): pass
class Scene:
    report: list
    name = property(id, setattr)
    def __init__(self, cache): pass
    def __len__(self): pass
    def find(self, key, /, path, depth=1, *, deep=False): pass
    def _helper(self): pass
"""


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("_helper", "_other", "same"),
        ("key, /", "text, /", "same"),
        ("depth=1", "depth=1, limit=None", "addition"),
        ("path,", "path='',", "addition"),
        ("*, ", "*, first=True, ", "addition"),
        ("DEFAULT = 0", "DEFAULT = 0; PREFAB = 1", "addition"),
        ("_helper", "helper", "addition"),
        ("find", "search", "break"),
        ("path", "name", "break"),
        ("depth=1", "limit=None, depth=1", "break"),
        ("depth=1, *", "*, depth=1", "break"),
        ("*, ", "*, needed, ", "break"),
        ("deep=False", "deep=True", "break"),
        ("cache", "cache, types", "break"),
        (", setattr", "", "break"),
        ("report", "_report", "break"),
        ("__len__", "_len", "break"),
        ("DEFAULT = 0", "DEFAULT = 1", "break"),
        ("what: int", "what: int; more: int = 0", "break"),
        ("LookupError", "Exception", "break"),
        ('"Event", ', "", "break"),
    ],
)
def test_the_python_check_tells_a_break_from_an_addition(verdict, old, new, expected):
    def facts(code):
        package = ModuleType("sample")
        exec(code, vars(package))
        return api_python.facts_of(package)

    assert verdict(facts(PYTHON), facts(changed(PYTHON, old, new))) == expected


# ---- The tool


def test_the_tool_keeps_to_its_snapshot():
    run(sys.executable, api_tool.__file__, TOOL)


@pytest.mark.parametrize(
    ("command", "old", "new", "expected"),
    [
        ("tree", "Print JSON", "Write JSON", "same"),
        ("tree", "Options:", "Options:\n      --width <N>  How wide", "addition"),
        ("tree", "    --json", "-j, --json", "addition"),
        ("tree", "[OPTIONS] <FILE>", "[OPTIONS] <FILE> [MORE]", "addition"),
        ("tree", "[OPTIONS] <FILE>", "[OPTIONS] [FILE]...", "addition"),
        ("graph", "dot, mermaid", "dot, mermaid, svg", "addition"),
        ("", "\n  tree ", "\n      ", "break"),
        ("", "-V, ", "    ", "break"),
        ("tree", "--json", "--as-json", "break"),
        ("tree", "--json", "--json <STYLE>", "break"),
        ("tree", "[OPTIONS] <FILE>", "[OPTIONS] <FILE> <MORE>", "break"),
        ("tree", "[OPTIONS] <FILE>", "[OPTIONS] --scene <N> <FILE>", "break"),
        ("merge", "<BASE> <OURS>", "<OURS> <BASE>", "break"),
        ("check", "[PATHS]...", "[PATHS]", "break"),
        ("graph", "dot, mermaid", "dot", "break"),
        ("graph", "default: dot", "default: mermaid", "break"),
    ],
)
def test_the_tool_check_tells_a_break_from_an_addition(verdict, command, old, new, expected):
    def help_of(path):
        return run(TOOL, *path, "-h")

    def changed_help_of(path):
        return changed(help_of(path), old, new) if " ".join(path) == command else help_of(path)

    assert verdict(api_tool.facts_of(help_of, []), api_tool.facts_of(changed_help_of, [])) == expected
