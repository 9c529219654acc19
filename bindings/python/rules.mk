PYTHON ?= python3
PYTHON_VENV := $(TOOLS_DIR)/python
PYTHON_TOOLS := $(PYTHON_VENV)/installed
PYTHON_LIBRARY = $(abspath $(LIB_DIR))/libprefabric.$(if $(filter Darwin,$(shell uname -s)),dylib,so)
# Runs a program against the package in the checkout, without installing it.
PYTHON_ENV = PYTHONPATH=$(abspath bindings/python) PREFABRIC_LIBRARY=$(PYTHON_LIBRARY)
# Stands before a command that needs the tools. Without them it skips, which is a failure under CI=true.
WITH_PYTHON_TOOLS = if [ ! -e $(PYTHON_TOOLS) ]; then \
	echo "$@ skipped: could not make a venv with bindings/python/requirements-test.txt"; [ "$$CI" != true ]; exit; fi;

INTEROP_TEST := bindings/python/tests/test_interop.py
SLOW_PYTHON_TESTS := bindings/python/tests/test_install.py bindings/python/tests/test_usd.py

.PHONY: test-python test-python-slow test-interop lint-python demo-python

test: test-python
test-all: test-python-slow test-interop
lint: lint-python

$(PYTHON_TOOLS): bindings/python/requirements-test.txt
	rm -f $@
	-$(PYTHON) -m venv $(PYTHON_VENV) && \
		$(PYTHON_VENV)/bin/pip install --quiet --disable-pip-version-check --no-compile -r $< && touch $@

# `make test-python PYTEST_ARGS="-k frames"` runs some of the tests.
test-python: lib $(PYTHON_TOOLS)
	@$(WITH_PYTHON_TOOLS) $(PYTHON_ENV) $(PYTHON_VENV)/bin/pytest \
		$(addprefix --ignore=,$(INTEROP_TEST) $(SLOW_PYTHON_TESTS)) $(PYTEST_ARGS)

test-python-slow: lib $(PYTHON_TOOLS)
	@$(WITH_PYTHON_TOOLS) $(PYTHON_ENV) $(PYTHON_VENV)/bin/pytest $(SLOW_PYTHON_TESTS) $(PYTEST_ARGS)

test-interop: lib $(PYTHON_TOOLS) csharp-relay cpp-relay
	@$(WITH_PYTHON_TOOLS) $(PYTHON_ENV) CSHARP_RELAY="$(CSHARP_RELAY)" CPP_RELAY="$(CPP_RELAY)" \
		$(PYTHON_VENV)/bin/pytest $(INTEROP_TEST)

lint-python: $(PYTHON_TOOLS)
	@$(WITH_PYTHON_TOOLS) $(PYTHON_VENV)/bin/ruff check && $(PYTHON_VENV)/bin/ruff format --check && \
		$(PYTHON_VENV)/bin/mypy

demo-python: lib
	rm -rf target/python/demo-project
	mkdir -p target/python/demo-project
	$(PYTHON_ENV) $(PYTHON) bindings/python/demo.py "$(MODEL)" target/python/demo-project
