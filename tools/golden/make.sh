#!/usr/bin/env bash
# make.sh LIB_DIR FOLDER: writes a new folder of files in today's formats.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd) libraries=$(cd "$1" && pwd)
mkdir "$2" "$2/text" "$2/binary"
cc -std=c99 -Wall -Wextra -pedantic -Werror -I"$root/include" -I"$root/c_tests" "$root/tools/golden/make.c" \
    -o "$libraries/make-golden" -L"$libraries" -lprefabric -Wl,-rpath,"$libraries"
cp "$root/tools/golden/robot.gltf" "$2"
cd "$2"
"$libraries/make-golden"
