# The reference editor, and the tests of it and of the panels.

.PHONY: editor editor-packages editor-sample test-editor

EDITOR_DIR := target/editor/$(PROFILE_DIR)
EDITOR_PACKAGES := imgui glfw3 gl glm stb
# Their headers are not ours to keep free of warnings.
EDITOR_FLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(EDITOR_PACKAGES)))
EDITOR_LIBS = $(shell pkg-config --libs $(EDITOR_PACKAGES))
EDITOR_SOURCES := $(wildcard examples/editor/*.cpp)
PANEL_HEADERS := include/prefabric_imgui.hpp $(wildcard include/prefabric/imgui/*.hpp)

editor-packages:
	@pkg-config --exists $(EDITOR_PACKAGES) || { echo "The editor needs these packages, by Debian's names:" \
		"pkg-config libimgui-dev libglfw3-dev libgl-dev libglm-dev libstb-dev fonts-dejavu-core" >&2; exit 1; }

# The sources are compiled as one file, which reads the headers once.
$(EDITOR_DIR)/editor: $(EDITOR_SOURCES) $(wildcard examples/editor/*.hpp) $(PANEL_HEADERS) $(CPP_HEADERS) | editor-packages lib
	mkdir -p $(@D)
	$(CPP_COMPILE) $(if $(filter test,$(PROFILE)),,-O1) $(EDITOR_FLAGS) $(EDITOR_SOURCES:%=-include %) -x c++ /dev/null \
		-o $@ $(CPP_LINK) $(EDITOR_LIBS)

# The editor works on a copy of the sample. Delete that to start afresh.
target/editor/sample:
	mkdir -p $(@D)
	cp -R examples/editor/sample $@

editor: $(EDITOR_DIR)/editor $(if $(PROJECT),,target/editor/sample)
	$< "$(or $(PROJECT),target/editor/sample)"

editor-sample: lib
	rm -rf examples/editor/sample
	$(PYTHON_ENV) $(PYTHON) examples/editor/tools/make_sample.py examples/editor/sample

test-all: test-editor
test-editor: $(EDITOR_DIR)/editor $(if $(filter test,$(PROFILE)),,tool)
	@EDITOR_DIR="$(EDITOR_DIR)" FLAGS="$(EDITOR_FLAGS)" LIBS="$(EDITOR_LIBS)" TOOL="$(TOOL)" \
		$(CPP_SCRIPT) examples/editor/tests/run.sh
