.PHONY: abi valgrind fuzz lint-fuzz

# Adds what is new to the snapshot of the C ABI.
abi: lib
	python3 tools/abi.py $(LIB_DIR)/libprefabric.so --add

valgrind: lib
	tools/valgrind.sh $(LIB_DIR)

# It needs cargo-fuzz. With a nightly toolchain, FUZZ_SANITIZER=address also checks each use of memory.
FUZZ_TARGETS ?= text binary key gltf calls
FUZZ_SECONDS ?= 600
FUZZ_SANITIZER ?= none

fuzz:
	for target in $(FUZZ_TARGETS); do \
		mkdir -p fuzz/corpus/$$target && \
		$(CARGO) fuzz run --sanitizer $(FUZZ_SANITIZER) $$target fuzz/corpus/$$target tests/golden/format1 -- \
			-max_total_time=$(FUZZ_SECONDS) -timeout=10 -rss_limit_mb=1024 || exit; \
	done

lint: lint-fuzz

lint-fuzz:
	$(CARGO) fmt --manifest-path fuzz/Cargo.toml --check
	$(CC) -std=c99 -Wall -Wextra -pedantic -Werror -fsyntax-only -Iinclude -Ic_tests -DPREFABRIC_ROOT='"."' \
		fuzz/targets.c tools/golden/make.c
