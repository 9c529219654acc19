import os
import subprocess
from pathlib import Path

import pytest

import prefabric as pf

ROOT = Path(__file__).resolve().parents[3]
STATS = [
    pf.Field("hp", "i32", 100),
    pf.Field("speed", "f64", 1.5),
    pf.Field("title", "string", ""),
    pf.Field("target", "ref"),
]


def unavailable(reason):
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


def run(*command, **options):
    """The standard output of a program that must succeed."""
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=1200, **options)
    assert done.returncode == 0, f"{command} ended with {done.returncode}:\n{done.stdout}\n{done.stderr}"
    return done.stdout


def names(objects):
    return [object.name for object in objects]


def kinds(report):
    return [entry.kind for entry in report]


PLACE = "pf.Transform.translation"
HP = pf.Term("Stats.hp", write=True)


def hp(objects):
    return [object.get("Stats")["hp"] for object in objects]


def by_object(query, values):
    return dict(zip(query.objects.tolist(), values.tolist(), strict=True))


def matches(scene, *terms, **options):
    with scene.query(*terms, **options) as query:
        return {scene.find_handle(handle) for handle in query.objects}
