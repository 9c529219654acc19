# The C++ demo prints what the C demo does, and the manual's programs print what it shows.
source bindings/cpp/tests/common.sh

without_uuids() { sed -E 's/[0-9a-f-]{36}/UUID/g; s|/[^ ]*/tmp\.[A-Za-z0-9]*/||g' | sort; }
cc -Iinclude examples/demo.c -o "$work/demo" $LINK
run_demo "$work/demo" | without_uuids >"$work/expected"
run_demo "$root/$CPP_DIR/demo" | without_uuids | diff "$work/expected" - || fail "demo.cpp differs from demo.c"
project=$(mktemp -d -p "$work")
quietly "$work/demo" examples/robot.gltf "$project"
quietly "$TOOL" tree "$project/level.scene"
grep -q 'Actor:Guard' "$work/log" && ! grep -qi 'missing\|unknown' "$work/log" || fail "$(cat "$work/log")"
refuses "missing.gltf" "$CPP_DIR/demo" missing.gltf "$(mktemp -d -p "$work")"

# The wrapper is compiled once for all the blocks. The tutorial finds this build as it would an installed one.
mkdir "$work/precompiled"
$COMPILE -x c++-header include/prefabric.hpp -o "$work/precompiled/prefabric.hpp.gch"
printf 'Name: prefabric\nDescription: this build\nVersion: %s\nCflags: -I%s\nLibs: -L%s -lprefabric\n' \
    "$VERSION" "$root/include" "$root/$LIB_DIR" >"$work/prefabric.pc"
CHECKOUT=$root PATH=$root/${TOOL%/*}:$PATH PKG_CONFIG_PATH=$work LD_LIBRARY_PATH=$root/$LIB_DIR \
    COMPILE="${COMPILE/-Iinclude/-I$work/precompiled -Iinclude}" python3 "$tests/manual.py" || fail "the manual"
echo "The C++ examples work"
