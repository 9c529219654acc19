CARGO ?= cargo
# Tests use the library that `cargo test` builds, which checks its assertions. `make PROFILE=release test` tests an
# optimized one. `PROFILE=small` builds slower and gives a smaller library; `PROFILE=dev` builds faster and a slow one.
PROFILE ?= $(if $(filter test% lint% abi,$(MAKECMDGOALS)),test,release)
PROFILE_DIR := $(if $(filter dev test,$(PROFILE)),debug,$(PROFILE))
TOOL_PROFILE := $(PROFILE:small=release)
ifeq ($(PROFILE),test)
LIB_DIR := target/debug/deps
BUILD_LIB := $(CARGO) test --workspace --no-run
else ifeq ($(PROFILE),small)
LIB_DIR := target/small
# Cargo optimizes at link time only if there is no rlib. The flags are for our crate alone: it inlines little, and has
# frame pointers, which take more off the tables for unwinding than they add to the code.
BUILD_LIB := $(CARGO) rustc --profile small --package prefabric-core --crate-type cdylib,staticlib -- \
	$(shell cat .cargo/small.args)
else
LIB_DIR := target/$(PROFILE_DIR)
BUILD_LIB := $(CARGO) build --profile $(PROFILE) --lib
endif
# What the tests install for themselves.
TOOLS_DIR := $(abspath .tools)

.PHONY: all lib tool release-build demo game hot-reload test test-all test-rust test-allocator lint lint-rust header

all: lib tool

lib:
	$(BUILD_LIB)

tool: lib
	$(CARGO) build --profile $(TOOL_PROFILE) --features cli

release-build:
	$(MAKE) PROFILE=release all

# Each rules.mk adds to `test`, `test-all` and `lint`.
test: test-rust
test-all: test
lint: lint-rust

# Without `test-all`, it runs a few of the random histories and sweeps, and no test that reads every real model.
ifeq ($(filter test-all,$(MAKECMDGOALS)),)
test-rust: export PREFABRIC_SEEDS ?= 0..4
test-rust: export PREFABRIC_ROUNDS ?= 4
test-rust: LEFT_OUT := --skip every_real_model --skip reworked_rig --skip unchanged_model
endif
test-rust: $(if $(filter test,$(PROFILE)),lib)
	$(CARGO) test --workspace -- $(LEFT_OUT)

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

# It must make the library's first call, so it is a program of its own.
test-allocator: lib
	mkdir -p $(EXAMPLES_DIR)
	$(EXAMPLE_CC) -DPREFABRIC_ROOT='"."' c_tests/allocator.c -o $(EXAMPLES_DIR)/allocator $(EXAMPLE_LIBS) -lm
	cd $(EXAMPLES_DIR) && ./allocator

hot-reload: lib
	mkdir -p $(EXAMPLES_DIR)
	$(EXAMPLE_CC) -shared -fPIC -DBUILD=1 examples/hot_reload/game.c -o $(EXAMPLES_DIR)/game1.so $(EXAMPLE_LIBS)
	$(EXAMPLE_CC) -shared -fPIC -DBUILD=2 examples/hot_reload/game.c -o $(EXAMPLES_DIR)/game2.so $(EXAMPLE_LIBS)
	$(EXAMPLE_CC) examples/hot_reload/host.c -o $(EXAMPLES_DIR)/host $(EXAMPLE_LIBS) -ldl
	$(EXAMPLES_DIR)/host $(EXAMPLES_DIR)/game1.so $(EXAMPLES_DIR)/game2.so

include $(wildcard bindings/*/rules.mk)
include benches/rules.mk examples/editor/rules.mk tools/rules.mk tools/platforms/rules.mk
