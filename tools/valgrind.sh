#!/usr/bin/env bash
# valgrind.sh LIB_DIR [TEST...]: runs the C tests under valgrind. Any error or leak fails.
# They share one process, since most of valgrind's time goes on translating the library.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd) libraries=$(cd "$1" && pwd)
shift
export PREFABRIC_ROUNDS=${PREFABRIC_ROUNDS:-4}
[ ! -d "$root/../shared/gltf" ] || export PREFABRIC_MODELS=${PREFABRIC_MODELS:-$root/../shared/gltf}

skip() {
    echo "valgrind skipped: $1" >&2
    [ "${CI:-}" != true ]
    exit
}

command -v valgrind >/dev/null || skip "it is not installed"
# out_of_memory caps its process's memory, which would starve valgrind itself. allocator must make the first call.
left_out='out_of_memory|allocator|windows'
if [ -z "${PREFABRIC_MODELS:-}" ]; then
    left_out+=$(grep -l real_model "$root"/c_tests/*.c | xargs basename -s .c | xargs printf '|%s')
    echo "valgrind skips the tests of real models, which are absent; set PREFABRIC_MODELS to their folder"
fi
[ $# -gt 0 ] || set -- $(basename -s .c "$root"/c_tests/*.c | grep -vxE "$left_out")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
calls=
for test; do
    mkdir "$test"
    cc -c -g -std=c99 -I"$root/include" -DPREFABRIC_ROOT="\"$root\"" -DUNDER_VALGRIND -Dmain="test_$test" \
        "$root/c_tests/$test.c"
    calls+="int test_$test(void); if (chdir(\"$work/$test\") || test_$test()) return puts(\"$test failed\"), 1;"
done
printf '#include <stdio.h>\n#include <unistd.h>\nint main(void) { %s }\n' "$calls" >all.c
cc all.c ./*.o -o all -pthread -L"$libraries" -lprefabric -lm -Wl,-rpath,"$libraries"

# Hash tables in statics point into the middle of their blocks, which valgrind calls "possibly lost".
status=0
valgrind --quiet --error-exitcode=99 --leak-check=full --child-silent-after-fork=yes --num-callers=60 \
    --show-leak-kinds=definite,indirect --errors-for-leak-kinds=definite,indirect ./all || status=$?
[ $status != 77 ] || skip "a test lacks something, so those after it have not run"
[ $status != 0 ] || echo "$# C tests are clean under valgrind"
exit $status
