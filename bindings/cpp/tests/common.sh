# Sourced by each test script, which rules.mk runs from the top of the checkout. `work` is a folder outside it.
set -euo pipefail
root=$PWD
tests=$root/bindings/cpp/tests
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# The builds that a test starts are not part of the make that started it.
unset MAKEFLAGS MFLAGS MAKELEVEL

fail() { echo "${0##*/}: FAILED: $*" >&2; exit 1; }
skip() {
    [ "${CI:-}" != true ] || fail "$*"
    echo "${0##*/}: skipped: $*"
    exit 0
}
quietly() { "$@" >"$work/log" 2>&1 || { cat "$work/log" >&2; fail "$*"; }; }

# refuses MESSAGE COMMAND...
refuses() {
    if "${@:2}" >"$work/log" 2>&1; then fail "this should not succeed: ${*:2}"; fi
    grep -qF -- "$1" "$work/log" || { cat "$work/log" >&2; fail "this should say '$1': ${*:2}"; }
}

# from_conda FOLDER PACKAGE [OPTION...] installs a package in $TOOLS_DIR/FOLDER, once.
from_conda() {
    local folder=$TOOLS_DIR/$1
    [ ! -e "$folder/.installed" ] || return 0
    command -v micromamba >/dev/null || skip "$2 is not installed, and there is no micromamba to fetch it"
    rm -rf "$folder"
    micromamba create -y -q -p "$folder" --override-channels -c conda-forge "${@:2}" >&2 ||
        skip "micromamba could not fetch $2"
    touch "$folder/.installed"
}

need_cmake() {
    command -v cmake >/dev/null && return
    mkdir -p "$TOOLS_DIR"
    exec 8>"$TOOLS_DIR/cmake.lock"
    flock 8
    from_conda cmake cmake
    exec 8>&-
    PATH=$PATH:$TOOLS_DIR/cmake/bin
}

header_functions() { grep -v '^ *//' "$root/include/prefabric.h" | grep -o 'pf_[a-z0-9_]*(' | tr -d '(' | sort -u; }

# has_every_function LIBRARY, of any platform. Its names have zero bytes between them, and on macOS an underscore.
has_every_function() {
    tr '\0' '\n' <"$1" | LC_ALL=C sed -n 's/^_\?\(pf_[a-z0-9_]*\)$/\1/p' | sort -u >"$work/symbols"
    header_functions | diff - "$work/symbols" || fail "the symbols of $1 differ from the header's functions"
}

run_demo() {
    local project
    project=$(mktemp -d -p "$work")
    (cd "$project" && timeout 60 "$1" "$root/examples/robot.gltf" .) || fail "$1"
}

# does_main_job static|shared PROGRAM, for a build of the demo.
does_main_job() {
    run_demo "$2" >"$work/output"
    [ "$(grep -c 'Guard  hp 250, speed 2, weapon Old sword' "$work/output")" = 2 ] || fail "$2 lost the veteran"
    local linked=static
    readelf -d "$2" >"$work/dynamic"
    if grep -qF "[libprefabric.so.${VERSION%%.*}]" "$work/dynamic"; then linked=shared; fi
    [ $linked = "$1" ] || fail "$2 should use the $1 library"
}

# build_consumer BUILD_FOLDER CMAKE_OPTION... builds a copy of the consumer project.
build_consumer() {
    mkdir -p "$work/consumer"
    cp -u "$tests/consumer/CMakeLists.txt" "$root"/examples/demo.{c,cpp} "$work/consumer"
    quietly cmake -Werror=dev -S "$work/consumer" -B "$@"
    quietly cmake --build "$1"
}

# has_only_our_symbols NM_OPTION LIBRARY
has_only_our_symbols() {
    nm --defined-only --format=just-symbols "$@" | sort >"$work/symbols"
    header_functions | diff - "$work/symbols" || fail "the symbols of ${*: -1} differ from the header's functions"
}
