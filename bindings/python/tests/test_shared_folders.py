"""Saving to a shared or mounted folder, which may refuse to flush a file or to set its mode."""

import os
import sys
from pathlib import Path

import pytest

from support import run

REFUSALS = """
#include <errno.h>
int fsync(int file) { return (void)file, errno = REFUSAL, -1; }
int fchmod(int file, unsigned mode) { return (void)file, (void)mode, errno = EPERM, -1; }
"""
SAVE = """
import prefabric as pf
scene = pf.Collection.load(pf.PrefabCache(pf.TypeRegistry()), "level.scene")
scene.create("Rock")
try:
    scene.save()
except pf.FileError:
    print("failed")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it needs LD_PRELOAD")
@pytest.mark.parametrize(
    ("refusal", "is_saved"), [("EINVAL", True), ("ENOTSUP", True), ("EPERM", True), ("EIO", False)]
)
def test_only_a_flush_that_really_fails_stops_a_save(scene, refusal, is_saved):
    scene.save("level.scene")
    run("cc", "-shared", "-fPIC", "-Werror", f"-DREFUSAL={refusal}", "-o", "refuse.so", "-xc", "-", input=REFUSALS)
    printed = run(sys.executable, "-c", SAVE, env=os.environ | {"LD_PRELOAD": str(Path("refuse.so").resolve())})
    assert printed == ("" if is_saved else "failed\n")
    assert ("Rock" in Path("level.scene").read_text()) == is_saved
    assert sorted(os.listdir()) == ["level.scene", "refuse.so"]
