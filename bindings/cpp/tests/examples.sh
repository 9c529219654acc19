# The C++ demo prints what the C demo does, and each C++ block of the docs is a whole program that succeeds.
source bindings/cpp/tests/common.sh

without_uuids() { sed -E 's/[0-9a-f-]{36}/UUID/g; s|/[^ ]*/tmp\.[A-Za-z0-9]*/||g' | sort; }
cc -Iinclude examples/demo.c -o "$work/demo" $LINK
run_demo "$work/demo" | without_uuids >"$work/expected"
run_demo "$root/$CPP_DIR/demo" | without_uuids | diff "$work/expected" - || fail "demo.cpp differs from demo.c"
refuses "missing.gltf" "$CPP_DIR/demo" missing.gltf "$(mktemp -d -p "$work")"

awk -v to="$work" '/^```$/ { file = "" } file { print >file } /^```cpp$/ { file = to "/block" ++count ".cpp" }' \
    README.md docs/*.md
for block in "$work"/block*.cpp; do
    $COMPILE "$block" -o "$work/block" $LINK
    (cd "$(mktemp -d -p "$work")" && timeout 60 "$work/block" >/dev/null) || fail "$(cat "$block")"
done
echo "The C++ examples work"
