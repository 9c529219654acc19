#!/usr/bin/env bash
# valgrind.sh LIB_DIR [TEST...]: runs the C tests under valgrind. Any error or leak fails.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd) libraries=$(cd "$1" && pwd)
shift
export PREFABRIC_MODELS=${PREFABRIC_MODELS:-$root/../shared/gltf} PREFABRIC_ROUNDS=${PREFABRIC_ROUNDS:-10}

skip() {
    echo "$1 skipped under valgrind: $2" >&2
    [ "${CI:-}" != true ]
}

run_one() {
    local folder status=0
    folder=$(mktemp -d)
    cc -g -std=c99 -pthread -I"$root/include" -DPREFABRIC_ROOT="\"$root\"" -DUNDER_VALGRIND "$root/c_tests/$1.c" \
        -o "$folder/.test" -L"$libraries" -lprefabric -lm -Wl,-rpath,"$libraries" || return 1
    # Hash tables in statics point into the middle of their blocks, which valgrind calls "possibly lost".
    (cd "$folder" && valgrind --quiet --error-exitcode=99 --leak-check=full --child-silent-after-fork=yes \
        --show-leak-kinds=definite,indirect --errors-for-leak-kinds=definite,indirect ./.test) || status=$?
    rm -rf "$folder"
    case $status in
    0) echo "$1 is clean" ;;
    77) skip "$1" "see above" ;;
    *) echo "$1 FAILED with status $status" >&2 && return 1 ;;
    esac
}

if ! command -v valgrind >/dev/null; then
    skip "every C test" "valgrind is not installed"
    exit
fi
export root libraries
export -f run_one skip
[ $# -gt 0 ] || set -- $(basename -s .c "$root"/c_tests/*.c)
printf '%s\n' "$@" | xargs -P "$(nproc)" -I{} bash -c 'run_one "$0"' {}
