# The C++ demo prints what the C demo does, and each C++ block of the docs is a whole program that succeeds.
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

awk -v to="$work" '/^```$/ { file = "" } file { print >file } /^```cpp$/ { file = to "/block" ++count ".cpp" }' \
    README.md $(ls docs/*.md | grep -v panels.md) # That one needs a window, which `make test-editor` has.
for block in "$work"/block*.cpp; do
    $COMPILE "$block" -o "$work/block" $LINK
    (cd "$(mktemp -d -p "$work")" && timeout 60 "$work/block" >/dev/null) || fail "$(cat "$block")"
done
echo "The C++ examples work"
