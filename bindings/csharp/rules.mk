.PHONY: csharp-build csharp-relay csharp-package test-csharp test-csharp-dotnet test-csharp-mono test-csharp-package \
	lint-csharp demo-csharp

test: test-csharp-dotnet
test-all: test-csharp
lint: lint-csharp

CSHARP_DOTNET := env TOOLS_DIR=$(TOOLS_DIR) $(abspath bindings/csharp/dotnet.sh)
# No compiler or build node is left running afterwards.
CSHARP_FLAGS ?= --disable-build-servers -maxcpucount:1
CSHARP_BIN := $(abspath target/csharp/bin)
CSHARP_WITH_LIB = env LD_LIBRARY_PATH=$(abspath $(LIB_DIR)) DYLD_LIBRARY_PATH=$(abspath $(LIB_DIR))
CSHARP_RELAY = $(CSHARP_WITH_LIB) $(CSHARP_DOTNET) $(CSHARP_BIN)/Relay/release/Relay.dll
# Starts a recipe line: installs the SDK if need be, and skips the line if that cannot be done.
CSHARP_OR_SKIP = $(CSHARP_DOTNET) || { echo "$@ skipped: no .NET 10 SDK, and micromamba cannot install it"; \
	test "$$CI" != true; exit; };

# One build for every target, since two at once would write the same files.
csharp-build:
	@$(CSHARP_OR_SKIP) $(CSHARP_DOTNET) build bindings/csharp/Prefabric.slnx -c Release -v quiet $(CSHARP_FLAGS)

# Warnings are errors, and a public member without documentation is a warning.
lint-csharp: csharp-build

csharp-relay: lib csharp-build

# CSHARP_NATIVE_ROOT is a folder with one folder of native libraries for each runtime identifier, such as win-x64.
csharp-package: $(if $(CSHARP_NATIVE_ROOT),,lib) csharp-build
	rm -rf target/csharp/package
	@$(CSHARP_OR_SKIP) $(CSHARP_DOTNET) pack bindings/csharp/Prefabric -c Release --no-build $(CSHARP_FLAGS) \
		-p:NativeFolder=$(abspath $(LIB_DIR)) -p:NativeRoot=$(abspath $(CSHARP_NATIVE_ROOT)) -o target/csharp/package

test-csharp: test-csharp-dotnet test-csharp-mono test-csharp-package

# glibc then overwrites what is freed, so that a use after free shows.
CSHARP_TEST_ENV = $(CSHARP_WITH_LIB) MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0

test-csharp-dotnet: lib csharp-build
	@$(CSHARP_OR_SKIP) $(CSHARP_TEST_ENV) $(CSHARP_DOTNET) $(CSHARP_BIN)/Tests/release_net10.0/Tests.dll $(ONLY)

test-csharp-mono: lib csharp-build
	@command -v mono >/dev/null || { echo "$@ skipped: no mono; install mono-runtime"; test "$$CI" != true; exit; }; \
	$(CSHARP_OR_SKIP) $(CSHARP_TEST_ENV) mono $(CSHARP_BIN)/Tests/release_netstandard2.0/Tests.dll $(ONLY)

test-csharp-package: csharp-package
	@$(CSHARP_OR_SKIP) TOOLS_DIR=$(TOOLS_DIR) bindings/csharp/test-package.sh target/csharp/package

demo-csharp: lib csharp-build
	rm -rf $(EXAMPLES_DIR)/demo-csharp-project
	mkdir -p $(EXAMPLES_DIR)/demo-csharp-project
	$(CSHARP_WITH_LIB) $(CSHARP_DOTNET) $(CSHARP_BIN)/Demo/release/Demo.dll "$(MODEL)" $(EXAMPLES_DIR)/demo-csharp-project
