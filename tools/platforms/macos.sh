# Links the shared library and the demo for macOS on ARM, with Zig's linker. Nothing here can run them.
source tools/platforms/common.sh
use_zig
use_oldest_rust

# Zig has no iconv, which the library does not call, and takes no list of exports. So this library is not for shipping.
cat >"$built/link-macos" <<'END'
#!/usr/bin/env bash
kept=()
while (($#)); do
    case $1 in -arch | -Wl,-exported_symbols_list) shift ;; -liconv) ;; *) kept+=("$1") ;; esac
    shift
done
exec python-zig cc -target aarch64-macos.11.0 "${kept[@]}"
END
chmod +x "$built/link-macos"

target=aarch64-apple-darwin
export CARGO_PROFILE_DEV_DEBUG=false
quietly cargo rustc --locked --lib --crate-type cdylib --target $target -- -Clinker="$built/link-macos"
library=$CARGO_TARGET_DIR/$target/debug/libprefabric.dylib
has_every_function "$library"
quietly "$built/link-macos" "${c_flags[@]}" examples/demo.c "$library" -o "$work/demo"
echo "The shared library and the demo link for macOS"
