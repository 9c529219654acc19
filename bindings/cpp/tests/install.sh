# `make install` into a staging folder, which is then moved, and used through pkg-config and find_package.
source bindings/cpp/tests/common.sh
need_cmake
command -v pkg-config >/dev/null || skip "there is no pkg-config"

# The tool that the Rust tests build stands in for a second optimized build.
quietly $CARGO test --workspace --no-run --test examples
install_with() { make --old-file=all install LIB_DIR="$LIB_DIR" TOOL=target/debug/prefabric "$@"; }
refuses "LIBDIR must be" install_with PREFIX="$work/refused" LIBDIR=/usr/lib
refuses "run make first" install_with PREFIX="$work/refused" LIB_DIR="$work/unbuilt"
[ ! -e "$work/refused" ] || fail "a refused install left files behind"
quietly install_with DESTDIR="$work/staging area" PREFIX=/opt/games
prefix=$work/moved
mv "$work/staging area/opt/games" "$prefix"
cd "$work"

"$prefix/bin/prefabric" dump "$root/examples/robot.gltf" >dump.json
grep -q Torso dump.json || fail "the installed tool"
has_only_our_symbols --dynamic "$prefix/lib/libprefabric.so"
has_only_our_symbols --extern-only "$prefix/lib/libprefabric.a"

export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
[ "$(pkg-config --modversion prefabric)" = "$VERSION" ] || fail "pkg-config's version"
cc -c "$root/examples/demo.c" $(pkg-config --cflags prefabric)
cc demo.o -o shared $(pkg-config --libs prefabric) -Wl,-rpath,"$prefix/lib"
does_main_job shared "$work/shared"

# Another Rust library, built with LTO as our release is. Two such define the same runtime symbols.
cat >other.rs <<'END'
#[unsafe(no_mangle)]
pub extern "C" fn other() -> bool { std::panic::catch_unwind(|| panic!("caught")).is_err() }
#[unsafe(no_mangle)]
pub extern "C" fn pf_probe() -> bool { other() }
END
quietly rustc --edition 2024 --crate-type staticlib -O -Clto other.rs

# No call makes prefabric panic, so an isolated copy of that library shows that a panic is still caught.
echo '_Bool pf_probe(void); int main(void) { return !pf_probe(); }' >probe.c
sh "$root/cmake/isolate-static.sh" probe.c libother.a libprobe.a
cc probe.c libprobe.a -o probe
quietly ./probe

static_libs=$(pkg-config --static --libs prefabric | sed 's/-lprefabric/-l:libprefabric.a/')
cc demo.o -o static -Wl,--require-defined=other libother.a $static_libs
does_main_job static "$work/static"

cc -static demo.o -o fully-static $(pkg-config --static --libs prefabric)
does_main_job static "$work/fully-static"
grep -q "no dynamic section" "$work/dynamic" || fail "the fully static program needs a shared library"

package=(-DROUTE=package -DCMAKE_PREFIX_PATH="$prefix")
build_consumer build "${package[@]}" -DSOURCE=demo.cpp -DCMAKE_CXX_STANDARD=17 -DWANTED_VERSION="$VERSION"
does_main_job static "$work/build/demo"
build_consumer build -DPREFABRIC_SHARED=ON
does_main_job shared "$work/build/demo"
refuses "version: $VERSION" cmake build -DWANTED_VERSION="${VERSION%%.*}.999"
refuses "(pointers of 8 bytes)" cmake -S consumer -B narrow "${package[@]}" -DCMAKE_C_FLAGS=-m32 -DCMAKE_CXX_FLAGS=-m32 \
    -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY

# Debian's layout, which puts the libraries a level deeper.
deeper=lib/$(cc -dumpmachine)
(cd "$root" && quietly install_with PREFIX="$work/with space" LIBDIR="$deeper")
rm -r "$prefix"
build_consumer build -DWANTED_VERSION= -DSOURCE=demo.c -Dprefabric_DIR="$work/with space/$deeper/cmake/prefabric"
does_main_job shared "$work/build/demo"
echo "The installed package works"
