# compiles.sh TARGET...: checks the library for each Rust target, with warnings as errors. It builds nothing.
source tools/platforms/common.sh
use_oldest_rust
RUSTFLAGS=-Dwarnings CARGO_TARGET_DIR=$built/check cargo check --quiet --locked --lib "${@/#/--target=}"
echo "The library compiles for $*"
