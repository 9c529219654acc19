.PHONY: abi test-api valgrind fuzz lint-fuzz

# The tests' build of the library includes the tool.
SURFACES := lib csharp-build $(if $(filter test,$(PROFILE)),,tool)

# Adds what is new to the snapshots of the C ABI, the bindings and the tool.
abi: $(SURFACES)
	$(PYTHON) tools/abi.py $(LIB_DIR)/libprefabric.so --add
	$(PYTHON) tools/api_cpp.py --add
	TOOLS_DIR=$(TOOLS_DIR) $(PYTHON) tools/api_csharp.py --add
	$(PYTHON_ENV) $(PYTHON) tools/api_python.py --add
	$(PYTHON) tools/api_tool.py $(TOOL) --add

test-all: test-api valgrind

test-api: $(SURFACES) $(PYTHON_TOOLS)
	@$(WITH_PYTHON_TOOLS) $(PYTHON_ENV) TOOLS_DIR=$(TOOLS_DIR) PREFABRIC_TOOL=$(abspath $(TOOL)) \
		$(PYTHON_VENV)/bin/pytest -o "pythonpath=tools bindings/python/tests" tools/tests $(PYTEST_ARGS)

# Valgrind takes many minutes over a library that is not optimized.
valgrind: release-build
	tools/valgrind.sh target/release

# It needs cargo-fuzz. With a nightly toolchain, FUZZ_SANITIZER=address also checks each use of memory.
FUZZ_TARGETS ?= text binary key gltf calls
FUZZ_SECONDS ?= 600
FUZZ_SANITIZER ?= none

fuzz:
	for target in $(FUZZ_TARGETS); do \
		mkdir -p fuzz/corpus/$$target && \
		$(CARGO) fuzz run --sanitizer $(FUZZ_SANITIZER) $$target fuzz/corpus/$$target tests/golden/format* -- \
			-max_total_time=$(FUZZ_SECONDS) -timeout=10 -rss_limit_mb=1024 || exit; \
	done

lint: lint-fuzz

lint-fuzz:
	$(CARGO) fmt --manifest-path fuzz/Cargo.toml --check
	$(CC) -std=c99 -Wall -Wextra -pedantic -Werror -fsyntax-only -Iinclude -Ic_tests -DPREFABRIC_ROOT='"."' \
		fuzz/targets.c tools/golden/*.c
