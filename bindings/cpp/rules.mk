# Installing for C and C++, and the tests of that and of the C++ wrapper.

.PHONY: install demo-cpp demo-entt cpp-relay lint-cpp test-cpp test-cpp-wrapper test-cpp-examples \
	test-cpp-entt test-cpp-install test-cpp-source test-cpp-cross

PREFIX ?= /usr/local
LIBDIR ?= lib
TOOL ?= target/$(PROFILE_DIR:small=release)/prefabric

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)

# The system libraries that a Rust static library needs. Our crates add nothing to those of an empty one.
all: $(LIB_DIR)/native-static-libs
$(LIB_DIR)/native-static-libs: Cargo.lock
	mkdir -p $(@D)
	MAKEFLAGS= rustc - --crate-type staticlib --print native-static-libs=$@ -o $(@D)/empty.a </dev/null
	rm $(@D)/empty.a

# Under sudo there is often no cargo, and then this installs what `make` has built.
install: $(if $(shell command -v $(CARGO)),all)
	@ROOT="$(DESTDIR)$(PREFIX)" LIBDIR="$(LIBDIR)" BUILT="$(LIB_DIR)" TOOL="$(TOOL)" VERSION=$(VERSION) \
		CC="$(CC)" LDFLAGS="$(LDFLAGS)" sh cmake/install.sh

CPP_DIR := target/cpp/$(PROFILE_DIR)
CPP_TESTS := bindings/cpp/tests
CPP_HEADERS := include/prefabric.h include/prefabric.hpp $(wildcard include/prefabric/*.hpp) $(CPP_TESTS)/check.hpp
CPP_COMPILE = $(CXX) -std=c++17 -Wall -Wextra -pedantic -Wshadow -Wconversion -Werror -Iinclude $(CXXFLAGS)
CPP_LINK = -L$(LIB_DIR) -lprefabric -Wl,-rpath,$(abspath $(LIB_DIR))
CPP_SCRIPT = TOOLS_DIR="$(TOOLS_DIR)" CARGO="$(CARGO)" VERSION=$(VERSION) COMPILE="$(CPP_COMPILE)" LINK="$(CPP_LINK)" \
	LIB_DIR="$(LIB_DIR)" CPP_DIR="$(CPP_DIR)" bash

$(CPP_DIR)/demo: examples/demo.cpp
$(CPP_DIR)/relay: $(CPP_TESTS)/relay.cpp
$(CPP_DIR)/demo $(CPP_DIR)/relay: $(CPP_HEADERS) | lib
	mkdir -p $(@D)
	$(CPP_COMPILE) $(filter %.cpp,$^) -o $@ $(CPP_LINK)

# The tests are compiled as one file, which reads the headers once.
CPP_WRAPPER_TESTS := $(wildcard $(CPP_TESTS)/wrapper/*.cpp)
CPP_WRAPPER_COMPILE = $(CPP_COMPILE) -DEXPECTED_VERSION='"$(VERSION)"' \
	$(CPP_WRAPPER_TESTS:%=-include %) -x c++ /dev/null
$(CPP_DIR)/wrapper-%: $(CPP_WRAPPER_TESTS) $(CPP_HEADERS) | lib
	mkdir -p $(@D)
	$(CPP_WRAPPER_COMPILE) -f$* -o $@ $(CPP_LINK)

CPP_RELAY := $(abspath $(CPP_DIR)/relay)
cpp-relay: lib $(CPP_DIR)/relay

demo-cpp: lib $(CPP_DIR)/demo
	rm -rf $(CPP_DIR)/demo-project
	mkdir $(CPP_DIR)/demo-project
	$(CPP_DIR)/demo "$(MODEL)" $(CPP_DIR)/demo-project

demo-entt: lib
	@$(CPP_SCRIPT) $(CPP_TESTS)/entt.sh demo

test: test-cpp
test-cpp: test-cpp-wrapper
test-all: test-cpp-examples test-cpp-entt test-cpp-install test-cpp-source test-cpp-cross

test-cpp-wrapper: lib $(CPP_DIR)/wrapper-exceptions $(CPP_DIR)/wrapper-no-exceptions
	@$(CPP_SCRIPT) $(CPP_TESTS)/wrapper.sh

test-cpp-examples: lib $(CPP_DIR)/demo $(if $(filter test,$(PROFILE)),,tool)
	@TOOL="$(TOOL)" $(CPP_SCRIPT) $(CPP_TESTS)/examples.sh

test-cpp-entt: lib
	@$(CPP_SCRIPT) $(CPP_TESTS)/entt.sh test

test-cpp-install: lib $(LIB_DIR)/native-static-libs
	@$(CPP_SCRIPT) $(CPP_TESTS)/install.sh

test-cpp-source:
	@$(CPP_SCRIPT) $(CPP_TESTS)/source.sh

test-cpp-cross:
	@$(CPP_SCRIPT) $(CPP_TESTS)/cross.sh

# The tests compile everything with warnings as errors. This adds a second compiler, where there is one.
lint: lint-cpp
lint-cpp: override CXX := $(if $(shell command -v clang++),clang++,$(CXX))
lint-cpp:
	$(CPP_WRAPPER_COMPILE) -std=c++20 -fsyntax-only
