.PHONY: bench bench-doc

BENCH_DIR := target/bench
BENCH_VENV := .tools/bench
# Setting the variable keeps the flags of .cargo/config.toml from the peers.
PEER_CARGO := RUSTFLAGS="$$RUSTFLAGS" $(CARGO)

$(BENCH_VENV)/installed: benches/requirements.txt
	python3 -m venv $(BENCH_VENV)
	$(BENCH_VENV)/bin/pip install --quiet --requirement $<
	touch $@

BENCH_CC := $(CC) -std=c11 -O2 -Wall -Wextra -Werror -pthread

# They are linked each time, since PROFILE may have changed.
$(BENCH_DIR)/%: benches/c/%.c $(wildcard benches/c/*.h) include/prefabric.h lib
	mkdir -p $(@D)
	$(BENCH_CC) -Iinclude $< -o $@ -L$(LIB_DIR) -lprefabric -Wl,-rpath,$(abspath $(LIB_DIR))

# The first release is the peer of loading and saving.
FIRST_RELEASE := 141fad4
FIRST_DIR := $(abspath $(BENCH_DIR))/first-release

$(FIRST_DIR)/built:
	mkdir -p $(@D)
	git archive $(FIRST_RELEASE) | tar -x -C $(@D)
	cd $(@D) && $(PEER_CARGO) rustc --release --locked --lib --crate-type cdylib --target-dir target
	touch $@

$(BENCH_DIR)/saves-first-release: benches/c/saves.c $(wildcard benches/c/*.h) $(FIRST_DIR)/built
	$(BENCH_CC) -I$(FIRST_DIR)/include $< -o $@ \
		-L$(FIRST_DIR)/target/release -lprefabric -Wl,-rpath,$(FIRST_DIR)/target/release

# Set this to a folder that has entt/entt.hpp, or it is installed from conda-forge.
ENTT_INCLUDE ?= .tools/entt/include

.tools/entt/include/entt/entt.hpp:
	micromamba create --yes --quiet --prefix $(abspath .tools/entt) --channel conda-forge entt=3.16

$(BENCH_DIR)/entt: benches/c/entt.cpp benches/c/bullets.h $(ENTT_INCLUDE)/entt/entt.hpp
	mkdir -p $(@D)
	$(CXX) -std=c++17 -O2 -DNDEBUG -Wall -Wextra -Werror -isystem $(ENTT_INCLUDE) $< -o $@

BENCH_PROGRAMS := $(addprefix $(BENCH_DIR)/,workloads frames saves saves-first-release cliffs entt)

bench-doc: BENCH_FLAGS := --update-doc
bench-doc: bench

bench: lib $(BENCH_PROGRAMS) $(BENCH_VENV)/installed
	$(PEER_CARGO) build --release --locked --manifest-path benches/Cargo.toml --target-dir $(BENCH_DIR)
	$(BENCH_VENV)/bin/python benches/run.py $(BENCH_FLAGS)
