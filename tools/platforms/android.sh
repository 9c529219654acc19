# Builds the static library for Android. Linking it would take the NDK.
source tools/platforms/common.sh
use_oldest_rust
target=aarch64-linux-android
CARGO_PROFILE_DEV_DEBUG=false cargo rustc --quiet --locked --lib --crate-type staticlib --target $target
has_every_function "$CARGO_TARGET_DIR/$target/debug/libprefabric.a"
echo "The static library builds for Android"
