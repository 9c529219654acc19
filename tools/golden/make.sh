#!/usr/bin/env bash
# make.sh LIB_DIR tests/golden/formatN: runs formatN.c in a new folder. The folders of released formats never change.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd) libraries=$(cd "$1" && pwd)
mkdir "$2" "$2/text" "$2/binary"
cc -std=c99 -Wall -Wextra -pedantic -Werror -I"$root/include" -I"$root/c_tests" "$root/tools/golden/$(basename "$2").c" \
    -o "$libraries/make-golden" -L"$libraries" -lprefabric -Wl,-rpath,"$libraries"
if [[ $2 == *format1 ]]; then cp "$root/tools/golden/robot.gltf" "$2"; fi
cd "$2"
"$libraries/make-golden"
