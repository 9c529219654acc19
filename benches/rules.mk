.PHONY: bench bench-doc

BENCH_DIR := target/bench
BENCH_VENV := .tools/bench

$(BENCH_VENV)/installed: benches/requirements.txt
	python3 -m venv $(BENCH_VENV)
	$(BENCH_VENV)/bin/pip install --quiet --requirement $<
	touch $@

$(BENCH_DIR)/%: benches/c/%.c $(wildcard benches/c/*.h) include/prefabric.h | lib
	mkdir -p $(@D)
	$(CC) -std=c11 -O2 -Wall -Wextra -Werror -pthread -Iinclude $< -o $@ \
		-L$(LIB_DIR) -lprefabric -Wl,-rpath,$(abspath $(LIB_DIR))

bench-doc: BENCH_FLAGS := --update-doc
bench-doc: bench

bench: lib $(BENCH_DIR)/workloads $(BENCH_DIR)/cliffs $(BENCH_VENV)/installed
	$(CARGO) build --release --locked --manifest-path benches/Cargo.toml --target-dir $(BENCH_DIR)
	$(BENCH_VENV)/bin/python benches/run.py $(BENCH_FLAGS)
