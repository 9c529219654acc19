# Other platforms, and the packages for this one. Each script sets up its tools in .tools, or names what is missing.

.PHONY: test-windows test-arm test-web check-arm-and-web check-windows check-macos check-android dist test-dist

test-all: test-windows test-dist
test-all: export MAY_SKIP := 1

# The library for Linux is what their files are compared with. ONLY=PATTERN picks C tests.
test-windows test-arm test-web: lib
	@$(CPP_SCRIPT) tools/platforms/$(@:test-%=%).sh

check-arm-and-web:
	@$(CPP_SCRIPT) tools/platforms/compiles.sh aarch64-unknown-linux-gnu wasm32-unknown-emscripten

check-windows: test-windows

check-macos check-android:
	@$(CPP_SCRIPT) tools/platforms/$(@:check-%=%).sh

# The small library takes minutes more to build, so `make test-all` packs the other. `make test-dist` checks its size.
DIST_PROFILE ?= $(if $(filter test-all,$(MAKECMDGOALS)),release,small)

dist: release-build
	$(MAKE) PROFILE=$(DIST_PROFILE) all
	@$(CPP_SCRIPT) tools/platforms/dist.sh target/dist $(DIST_PROFILE)

test-dist: dist
	@$(CPP_SCRIPT) tools/platforms/test-dist.sh target/dist $(DIST_PROFILE)
