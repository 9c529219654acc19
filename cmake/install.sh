#!/bin/sh
# Does the work of `make install`, which passes in the environment:
#   ROOT      DESTDIR and PREFIX together      BUILT   the folder of the built libraries
#   LIBDIR    the libraries' folder below it   TOOL    the built tool
#   VERSION, CC, LDFLAGS
set -eu
fail() { echo "install: $1" >&2; exit 1; }

[ "$(uname -s)" = Linux ] || fail "only Linux is supported; elsewhere, use add_subdirectory or FetchContent"
case "/$LIBDIR/" in
    //* | */./* | */../* | *//) fail "LIBDIR must be a plain path below PREFIX, such as lib64, not '$LIBDIR'" ;;
esac
for file in "$BUILT/libprefabric.a" "$BUILT/native-static-libs" "$TOOL"; do
    [ -f "$file" ] || fail "$file is missing; run make first, with cargo on PATH"
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
sh cmake/isolate-static.sh include/prefabric.h "$BUILT/libprefabric.a" "$work/libprefabric.a"

# Cargo gives its shared library no soname, so ours is linked from the same code.
soname=libprefabric.so.${VERSION%%.*}
# The compiler adds the unwinder itself, and a fully static link has no libgcc_s.
needs=$(sed 's/-lgcc_s *//' "$BUILT/native-static-libs")
$CC -shared -o "$work/libprefabric.so" -Wl,-soname,"$soname" -Wl,-z,defs,-z,relro,-z,now,-z,noexecstack \
    -Wl,--as-needed $LDFLAGS \
    -Wl,--whole-archive "$work/libprefabric.a" -Wl,--no-whole-archive -lgcc_s $needs
# The fifth byte of an ELF file is 1 or 2, for 32 or 64 bits.
pointer_size=$((4 * $(od -An -tu1 -j4 -N1 "$work/libprefabric.so")))

for file in prefabric.pc prefabricConfig.cmake prefabricConfigVersion.cmake; do
    sed -e "s|@VERSION@|$VERSION|" -e "s|@SONAME@|$soname|" -e "s|@STATIC_NEEDS@|$needs|" \
        -e "s|@POINTER_SIZE@|$pointer_size|" \
        -e "s|@LIB_TO_PREFIX@|$(echo "$LIBDIR" | sed 's|[^/][^/]*|..|g')|" "cmake/$file.in" >"$work/$file"
done

lib=$ROOT/$LIBDIR
umask 022
mkdir -p "$ROOT/bin" "$ROOT/include/prefabric/imgui" "$ROOT/share/doc/prefabric" "$lib/pkgconfig" "$lib/cmake/prefabric"
install -m 755 "$TOOL" "$ROOT/bin/prefabric"
install -m 644 include/prefabric.h include/*.hpp "$ROOT/include"
install -m 644 include/prefabric/imgui/*.hpp "$ROOT/include/prefabric/imgui"
install -m 644 include/prefabric/*.hpp "$ROOT/include/prefabric"
install -m 644 LICENSE-APACHE LICENSE-MIT "$ROOT/share/doc/prefabric"
install -m 755 "$work/libprefabric.so" "$lib/libprefabric.so.$VERSION"
ln -sf "libprefabric.so.$VERSION" "$lib/$soname"
ln -sf "$soname" "$lib/libprefabric.so"
install -m 644 "$work/libprefabric.a" "$lib"
install -m 644 "$work/prefabric.pc" "$lib/pkgconfig"
install -m 644 "$work"/prefabricConfig*.cmake cmake/prefabricTargets.cmake "$lib/cmake/prefabric"
echo "Installed prefabric $VERSION in $ROOT"
