# test-dist.sh FOLDER PROFILE: what `make dist` has left there does the main job with no Rust, and is small.
source tools/platforms/common.sh
dist=$(realpath "$1")
cd "$work"
tar -xf "$dist"/*.tar.gz --strip-components=1
PATH=/usr/bin:/bin

size=$(stat --dereference --format=%s lib/libprefabric.so)
[ "$2" != small ] || ((size < 4500000)) || fail "the stripped library has grown to $size bytes; see docs/code.md for the usual cause"
for binary in lib/libprefabric.so bin/prefabric; do
    newest=$(readelf --version-info $binary | grep -o 'GLIBC_[0-9.]*' | sort --version-sort | tail -1)
    printf '%s\n' "$newest" GLIBC_2.17 | sort --version-sort --check=quiet || fail "$binary needs $newest"
done
has_only_our_symbols --dynamic lib/libprefabric.so

bin/prefabric dump "$root/examples/robot.gltf" >dump.json
grep -q Torso dump.json || fail "the archive's tool"
cc "$root/examples/demo.c" -Iinclude -Llib -lprefabric -Wl,-rpath,"$work/lib" -o demo
does_main_job shared "$work/demo"

"$TOOLS_DIR/wheel/bin/pip" install --quiet --disable-pip-version-check --target site "$dist"/*manylinux_2_17*.whl
mkdir project
cp "$root/bindings/python/demo.py" .
PYTHONPATH=site quietly "$TOOLS_DIR/wheel/bin/python" demo.py "$root/examples/robot.gltf" project
grep -q "Guard  hp 250, speed 2" "$work/log" || fail "the wheel lost the veteran"
echo "The archive and the wheel work, and the library has $size bytes"
