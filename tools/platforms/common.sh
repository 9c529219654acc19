# Sourced by each platform's script, which rules.mk runs from the top of the checkout.
source bindings/cpp/tests/common.sh
here=$root/tools/platforms
built=$root/target/platforms
mkdir -p "$built"

# Someone who asks for one platform wants to hear that it cannot run. `make test-all` goes on without it.
[ -n "${MAY_SKIP:-}" ] || skip() { fail "$*"; }

# need COMMAND PACKAGES
need() { command -v "$1" >/dev/null || skip "there is no $1; on Debian, install $2"; }

# The oldest Rust that prefabric builds with. conda-forge has its standard library for every target here.
use_oldest_rust() {
    local release=1.93.1 targets
    targets=(x86_64-unknown-linux-gnu aarch64-{unknown-linux-gnu,apple-darwin,linux-android} wasm32-unknown-emscripten)
    targets=("${targets[@]/#/rust-std-}")
    from_conda rust-$release rust=$release --no-deps "${targets[@]/%/=$release}"
    PATH=$TOOLS_DIR/rust-$release/bin:$PATH
    export CARGO_TARGET_DIR=$built/cargo CARGO_INCREMENTAL=0
}

# use_python_tools FOLDER PACKAGE... puts packages from PyPI on the PATH.
use_python_tools() {
    local folder=$TOOLS_DIR/$1
    if [ ! -e "$folder/.installed" ]; then
        python3 -m venv "$folder" && "$folder/bin/pip" install --quiet --disable-pip-version-check "${@:2}" ||
            skip "pip could not install ${*:2}"
        touch "$folder/.installed"
    fi
    PATH=$folder/bin:$PATH
}

use_zig() { use_python_tools zig ziglang==0.15.2; }

# build_with_cmake FOLDER CMAKE_OPTION... builds the library as a user's cross build would.
build_with_cmake() {
    need_cmake
    quietly cmake -S "$root" -B "$@" -DPREFABRIC_CARGO="$(command -v cargo)" -DPREFABRIC_RUSTC="$(command -v rustc)" \
        -DPREFABRIC_CARGO_TARGET_DIR="$CARGO_TARGET_DIR"
    quietly cmake --build "$1"
}

# The functions below use these arrays, which a platform's script sets:
#   compile   its C compiler, with flags      link   what follows the objects      launch   what runs a program
# A program is named with $suffix.

if [ -d "${PREFABRIC_MODELS:=$root/../shared/gltf}" ]; then export PREFABRIC_MODELS; else unset PREFABRIC_MODELS; fi
c_flags=(-std=c99 -Wall -Wextra -pedantic -Werror -I"$root/include" -I"$root/c_tests" -DPREFABRIC_ROOT="\"$root\"")

# build_program NAME SOURCE...
build_program() { quietly "${compile[@]}" "${c_flags[@]}" "${@:2}" "${link[@]}" -o "$work/$1$suffix"; }

# The tests are linked once, into a program that runs the one that its argument names.
build_c_tests() {
    local name
    mkdir "$work/objects"
    printf '%s\n' "$@" | xargs -P "$(nproc)" -I NAME \
        "${compile[@]}" "${c_flags[@]}" -Dmain=test_NAME -c "$root/c_tests/NAME.c" -o "$work/objects/NAME.o"
    {
        echo '#include <string.h>'
        printf 'int test_%s(void);\n' "$@"
        echo 'int main(int count, char **words) {'
        for name; do echo "if (count == 2 && !strcmp(words[1], \"$name\")) return test_$name();"; done
        echo 'return 2; }'
    } >"$work/c_tests.c"
    build_program c_tests "$work/c_tests.c" "$work"/objects/*.o
}

# Leaves NAME.status and NAME.said in the folder of results.
run_c_test() {
    local status=0 result=$work/results/$1
    mkdir -p "$result"
    (cd "$result" && timeout 600 "${launch[@]}" "$work/c_tests$suffix" "$1" </dev/null >"$result.said" 2>&1) || status=$?
    echo $status >"$result.status"
}

run_c_tests() {
    local names name passed=0 failed=()
    mapfile -t names < <(basename -s .c "$root"/c_tests/*.c | grep -E "${ONLY:-.}")
    build_c_tests "${names[@]}"
    for name in "${names[@]}"; do
        while (($(jobs -rp | wc -l) >= $(nproc))); do wait -n; done
        run_c_test "$name" &
    done
    wait
    for name in "${names[@]}"; do
        case $(<"$work/results/$name.status") in
            0) passed=$((passed + 1)) ;;
            77) echo "$name skipped: $(<"$work/results/$name.said")" ;;
            *) failed+=("$name") && cat "$work/results/$name.said" >&2 ;;
        esac
    done
    ((${#failed[@]} == 0)) || fail "${failed[*]}"
    echo "$passed of ${#names[@]} C tests passed"
}

# The writers of the golden files use every format, with seeded UUIDs.
saves_the_same_bytes_as_linux() {
    mkdir -p "$work/linux" "$work"/other/format{1,2}/{text,binary}
    cp "$root/tools/golden/robot.gltf" "$work/other/format1"
    for format in format1 format2; do
        "$root/tools/golden/make.sh" "$LIB_DIR" "$work/linux/$format"
        build_program golden "$root/tools/golden/$format.c"
        (cd "$work/other/$format" && quietly "${launch[@]}" "$work/golden$suffix")
    done
    diff -r "$work/linux" "$work/other" || fail "the files above differ from those that Linux saves"
    echo "$(find "$work/other" -type f | wc -l) files have the same bytes as on Linux"
}

runs_the_demo() {
    mkdir "$work/project"
    build_program demo "$root/examples/demo.c"
    (cd "$work/project" && quietly "${launch[@]}" "$work/demo$suffix" "$root/examples/robot.gltf" .)
    [ "$(grep -c 'Guard  hp 250, speed 2, weapon Old sword' "$work/log")" = 2 ] || fail "the demo lost the veteran"
}

test_c_programs() {
    run_c_tests
    saves_the_same_bytes_as_linux
    runs_the_demo
}
