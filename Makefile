CARGO ?= cargo
# Tests use the library that `cargo test` builds, which checks its assertions. `make PROFILE=release test` tests what
# ships, and `make PROFILE=dev ...` builds faster and gives a slow library.
PROFILE ?= $(if $(filter test% lint% valgrind abi,$(MAKECMDGOALS)),test,release)
PROFILE_DIR := $(if $(filter dev test,$(PROFILE)),debug,$(PROFILE))
ifeq ($(PROFILE),test)
LIB_DIR := target/debug/deps
BUILD_LIB := $(CARGO) test --workspace --no-run
else
# The library is built apart from the rlib, which would turn LTO off.
LIB_DIR := target/lib/$(PROFILE_DIR)
BUILD_LIB := $(CARGO) rustc --profile $(PROFILE) --lib --crate-type cdylib,staticlib --target-dir target/lib
endif
# What the tests install for themselves.
TOOLS_DIR := $(abspath .tools)

.PHONY: all lib tool demo game hot-reload test test-rust lint lint-rust header

all: lib tool

lib:
	$(BUILD_LIB)

tool:
	$(CARGO) build --profile $(PROFILE) --features cli

# Each binding's rules.mk adds to `test` and `lint`.
test: test-rust
lint: lint-rust

test-rust: $(if $(filter test,$(PROFILE)),lib)
	$(CARGO) test --workspace

lint-rust:
	$(CARGO) fmt --all --check
	$(CARGO) fmt --manifest-path benches/Cargo.toml --check
	$(CARGO) clippy --workspace --all-targets -- -D warnings

header:
	$(CARGO) run --quiet --package prefabric-header

EXAMPLES_DIR := target/examples
EXAMPLE_CC = $(CC) -std=c99 -Wall -Wextra -pedantic -Werror -Iinclude
EXAMPLE_LIBS = -L$(LIB_DIR) -lprefabric -Wl,-rpath,$(abspath $(LIB_DIR))
MODEL = examples/robot.gltf

$(EXAMPLES_DIR)/demo: examples/demo.c include/prefabric.h | lib
	mkdir -p $(@D)
	$(EXAMPLE_CC) $< -o $@ $(EXAMPLE_LIBS)

demo: lib $(EXAMPLES_DIR)/demo
	rm -rf $(EXAMPLES_DIR)/demo-project
	mkdir $(EXAMPLES_DIR)/demo-project
	$(EXAMPLES_DIR)/demo "$(MODEL)" $(EXAMPLES_DIR)/demo-project

game: lib
	mkdir -p $(EXAMPLES_DIR)
	$(EXAMPLE_CC) -pthread examples/game.c -o $(EXAMPLES_DIR)/game $(EXAMPLE_LIBS)
	$(EXAMPLES_DIR)/game

hot-reload: lib
	mkdir -p $(EXAMPLES_DIR)
	$(EXAMPLE_CC) -shared -fPIC -DBUILD=1 examples/hot_reload/game.c -o $(EXAMPLES_DIR)/game1.so $(EXAMPLE_LIBS)
	$(EXAMPLE_CC) -shared -fPIC -DBUILD=2 examples/hot_reload/game.c -o $(EXAMPLES_DIR)/game2.so $(EXAMPLE_LIBS)
	$(EXAMPLE_CC) examples/hot_reload/host.c -o $(EXAMPLES_DIR)/host $(EXAMPLE_LIBS) -ldl
	$(EXAMPLES_DIR)/host $(EXAMPLES_DIR)/game1.so $(EXAMPLES_DIR)/game2.so

include $(wildcard bindings/*/rules.mk)
include benches/rules.mk tools/rules.mk
