# Compiles the static library for Windows. Nothing here can link or run it.
source bindings/cpp/tests/common.sh

target=x86_64-pc-windows-msvc
flags=(-Dwarnings)
if [ ! -d "$(rustc --print target-libdir --target $target)" ]; then
    release=$(rustc --version | cut -d' ' -f2)
    from_conda "windows-std-$release" "rust-std-$target=$release" --no-deps
    flags+=(--sysroot "$TOOLS_DIR/windows-std-$release")
fi
export CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=false
CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}") \
    $CARGO rustc --quiet --locked --lib --crate-type staticlib --target $target --target-dir target/cpp/cargo

library=target/cpp/cargo/$target/debug/prefabric.lib
# The archive's index is a list of names with zero bytes between them. nm takes minutes over this many objects.
tr '\0' '\n' <"$library" | LC_ALL=C grep -ax 'pf_[a-z0-9_]*' | sort -u >"$work/symbols"
header_functions | diff - "$work/symbols" || fail "the symbols of $library differ from the header's functions"
echo "The static library compiles for Windows"
