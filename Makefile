CARGO ?= cargo
# The library is built apart from the rlib, which would turn LTO off.
LIB_DIR := target/lib/release

.PHONY: all lib tool test lint header

all: lib tool

lib:
	$(CARGO) rustc --release --lib --crate-type cdylib,staticlib --target-dir target/lib

tool:
	$(CARGO) build --release --features cli

test:
	$(CARGO) test --workspace

lint:
	$(CARGO) fmt --all --check
	$(CARGO) clippy --workspace --all-targets -- -D warnings

header:
	$(CARGO) run --quiet --package prefabric-header
