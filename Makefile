CARGO ?= cargo
# The library is built apart from the rlib, which would turn LTO off.
LIB_DIR := target/lib/release

.PHONY: all lib tool test lint header bench

all: lib tool

lib:
	$(CARGO) rustc --release --lib --crate-type cdylib,staticlib --target-dir target/lib

tool:
	$(CARGO) build --release --features cli

test:
	$(CARGO) test --workspace

lint:
	$(CARGO) fmt --all --check
	$(CARGO) fmt --manifest-path benches/Cargo.toml --check
	$(CARGO) clippy --workspace --all-targets -- -D warnings

header:
	$(CARGO) run --quiet --package prefabric-header

# `make bench SCALE=10` makes every workload ten times as large.
SCALE ?= 1

bench: lib
	$(CARGO) build --release --locked --manifest-path benches/Cargo.toml --target-dir target/bench
	$(CC) -std=c11 -O2 -Wall -Wextra -Werror -pthread -Iinclude benches/c/workloads.c -o target/bench/workloads \
		-L$(LIB_DIR) -lprefabric -Wl,-rpath,$(abspath $(LIB_DIR))
	target/bench/release/prefabric-bench compare target/bench/workloads $(SCALE) target/bench.json
