"""Each way to install gives a package that does the main job, outside the checkout and with nothing else installed."""

import os
import shutil
import sys
import zipfile

import pytest

from support import ROOT, run

PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")
CLEAN = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PREFABRIC_LIBRARY")}
# The three builds share their compiled dependencies.
BUILD = CLEAN | {
    "CARGO_TARGET_DIR": str(ROOT / "target/python-install"),
    "PREFABRIC_PROFILE": "dev",
    "CARGO_PROFILE_DEV_DEBUG": "false",
    "CARGO_INCREMENTAL": "0",
}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository that holds the working tree, with its uncommitted changes."""
    copy = tmp_path_factory.mktemp("source")
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    git = ("git", "-C", copy, "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false")
    run(*git, "init", "--quiet")
    run(*git, "add", "--all")
    run(*git, "commit", "--quiet", "--message", "Copy the working tree")
    return copy


def install_and_run(folder, requirement, **options):
    run(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
    python = folder / "venv/bin/python"
    run(*PIP, "--python", python, "install", requirement, env=BUILD, **options)
    shutil.copy(ROOT / "bindings/python/demo.py", folder)
    shutil.copy(ROOT / "examples/robot.gltf", folder)
    (folder / "project").mkdir()
    assert "Guard  hp 250, speed 2" in run(python, "-I", "demo.py", "robot.gltf", "project", env=CLEAN)
    library = run(python, "-I", "-c", "import prefabric._function as f; print(f._library._name)", env=CLEAN)
    assert library.startswith(str(folder / "venv"))


# This comes first because a clone's files are the newest, so cargo finds nothing to compile for the others.
def test_install_from_a_git_url(source, tmp_path):
    install_and_run(tmp_path, f"git+{source.as_uri()}")


def test_install_from_the_folder(source, tmp_path):
    install_and_run(tmp_path, ".", cwd=source)
    assert run("git", "-C", source, "status", "--porcelain") == ""


def test_install_from_a_wheel(source, tmp_path):
    run(*PIP, "wheel", source, "--wheel-dir", "dist", env=BUILD)
    [wheel] = (tmp_path / "dist").iterdir()
    assert "-py3-none-" in wheel.name and not wheel.name.endswith("-any.whl")
    with zipfile.ZipFile(wheel) as archive:
        held = archive.namelist()
    assert "prefabric/py.typed" in held and any(name.startswith("prefabric/libprefabric.") for name in held)
    install_and_run(tmp_path, wheel)
