# dist.sh FOLDER PROFILE: an archive of what `make install` gives, and a wheel. Both run on glibc 2.17 and later.
source tools/platforms/common.sh
use_zig
use_python_tools wheel hatchling auditwheel patchelf
[ "$(uname -s)" = Linux ] || fail "only Linux is supported"
out=$(realpath -m "$1") processor=$(uname -m)
name=prefabric-$VERSION-linux-$processor

printf '#!/bin/sh\nexec python-zig cc -target %s-linux-gnu.2.17 "$@"\n' "$processor" >"$built/link-glibc"
chmod +x "$built/link-glibc"

# The library's code is the one that `make` has built. Only the links are made again, against the old glibc.
quietly $CARGO rustc --locked --release --features cli --bin prefabric -- -Clinker="$built/link-glibc" -Cstrip=symbols
quietly make --old-file=all install PROFILE="$2" PREFIX="$work/$name" CC="$built/link-glibc" LDFLAGS=-s
cp -r README.md docs "$work/$name/share/doc/prefabric"

rm -rf "$out"
mkdir -p "$out"
tar --create --gzip --owner=0 --group=0 --sort=name -C "$work" -f "$out/$name.tar.gz" "$name"
PREFABRIC_BUILT_LIBRARY=$work/$name/lib/libprefabric.so quietly hatchling build --target wheel --directory "$work/wheel"
quietly auditwheel repair --plat "manylinux_2_17_$processor" --wheel-dir "$out" "$work"/wheel/*.whl
ls "$out"
