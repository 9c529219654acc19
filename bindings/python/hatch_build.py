"""Builds the native library with cargo, and puts it into the wheel."""

import json
import os
import shutil
import subprocess
import sysconfig

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def build_library(root):
    cargo = os.environ.get("CARGO") or shutil.which("cargo")
    if cargo is None:
        raise RuntimeError("building prefabric needs Rust, and cargo is not on PATH")
    command = [cargo, "build", "--lib", "--locked"]
    command += ["--profile", os.environ.get("PREFABRIC_PROFILE", "release")]
    command += ["--message-format", "json-render-diagnostics"]
    messages = subprocess.run(command, cwd=root, check=True, stdout=subprocess.PIPE).stdout
    for message in map(json.loads, messages.splitlines()):
        if message["reason"] == "compiler-artifact" and "cdylib" in message["target"]["crate_types"]:
            return next(name for name in message["filenames"] if name.endswith((".so", ".dylib", ".dll")))
    raise RuntimeError("cargo built no shared library")


class NativeLibrary(BuildHookInterface):
    def initialize(self, version, build_data):
        library = os.environ.get("PREFABRIC_BUILT_LIBRARY") or build_library(self.root)
        if version == "editable":
            shutil.copy(library, os.path.join(self.root, "bindings/python/prefabric"))
        else:
            build_data["force_include"][library] = "prefabric/" + os.path.basename(library)
        # ctypes needs no particular Python, so one wheel serves a whole platform.
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data.update(pure_python=False, tag=f"py3-none-{platform}")
