# What CMake tells cargo of its own target. Stand-ins for cargo and rustc record that, so nothing is compiled.
source bindings/cpp/tests/common.sh
need_cmake

cat >"$work/cargo" <<END
#!/bin/sh
echo "\$*" >"$work/arguments"
exit 1
END
# The target's standard library need not be installed.
cat >"$work/rustc" <<'END'
#!/bin/bash
[ "$2" != host-tuple ] || { echo x86_64-unknown-linux-gnu; exit; }
for word; do [[ $word != native-static-libs=* ]] || echo -lc >"${word#*=}"; done
END
chmod +x "$work/cargo" "$work/rustc"

configure() {
    rm -rf "$work/build"
    cmake -S "$root" -B "$work/build" -DPREFABRIC_CARGO="$work/cargo" -DPREFABRIC_RUSTC="$work/rustc" \
        -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY "$@"
}

# passes PATTERN CMAKE_OPTION...
passes() {
    quietly configure "${@:2}"
    rm -f "$work/arguments"
    cmake --build "$work/build" >"$work/log" 2>&1 || true
    grep -qE -- "$1" "$work/arguments" || fail "with ${*:2}, cargo should get '$1', not: $(<"$work/arguments")"
}

[ "$(uname -m)" = x86_64 ] || skip "it needs a compiler for x86"
passes '--target-dir [^ ]+ -- '
passes '--target i686-unknown-linux-gnu ' -DCMAKE_C_FLAGS=-m32
arm=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64)
passes '--target aarch64-unknown-linux-gnu .*-Clinker=.*-Clink-arg=--sysroot=/ ' "${arm[@]}" -DCMAKE_SYSROOT=/
passes '--target aarch64-unknown-linux-musl ' "${arm[@]}" -DPREFABRIC_RUST_TARGET=aarch64-unknown-linux-musl
if command -v clang >/dev/null; then
    passes '--target armv7-unknown-linux-gnueabihf .*-Clink-arg=--target=armv7-linux-gnueabihf ' \
        -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_C_COMPILER=clang -DCMAKE_C_COMPILER_TARGET=armv7-linux-gnueabihf
else
    echo "${0##*/}: there is no clang, so CMAKE_C_COMPILER_TARGET is not tried"
fi
refuses "PREFABRIC_RUST_TARGET to one" configure -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=vax
refuses "has pointers of 4 bytes" configure -DPREFABRIC_RUST_TARGET=i686-unknown-linux-gnu
echo "CMake passes its target to cargo"
