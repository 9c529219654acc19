# The wrapper's tests in both modes, that they reach every C function, and what must not compile.
source bindings/cpp/tests/common.sh

for mode in exceptions no-exceptions; do
    timeout 120 "$CPP_DIR/wrapper-$mode" "$work/$mode" || fail "the wrapper's tests, with -f$mode"
done
ulimit -c 0
refuses "prefabric: " sh -c '"$0" || exit' "$CPP_DIR/wrapper-no-exceptions" # The shell keeps "Aborted" in the log.

# An inline function is compiled only if a test uses it, so the program's imports show what the tests reach.
nm --undefined-only --format=just-symbols "$CPP_DIR/wrapper-exceptions" | grep '^pf_' | sort >"$work/used"
header_functions | diff - "$work/used" || fail "the wrapper, or its tests, lack the C functions above"

# Macros that Unreal and windows.h define before a game's own code.
macros=(-D{check,checkf,verify,ensure,TEXT,min,max}'(...)=@' -D{PI,near,far,small,interface,IN,OUT,ERROR,DELETE}=@)
echo '#include "prefabric.hpp"' | $COMPILE -E -x c++ - | sed -n 's|^# [0-9]* "\(/usr/.*/c++/[0-9]*/[a-z_]*\)".*|#include "\1"|p' |
    sort -u >"$work/engine.cpp"
for macro in "${macros[@]}"; do echo "#define ${macro#-D}" | tr = ' '; done >>"$work/engine.cpp"
echo '#include "prefabric.hpp"' >>"$work/engine.cpp"
quietly $COMPILE -fsyntax-only "$work/engine.cpp"

cat >"$work/misuse.cpp" <<'END'
#include "prefabric.hpp"
struct Wordy { std::string text; };
PF_REFLECT(Wordy, type) { type.field("text", &Wordy::text); }
struct Unknown {};
void add(prefabric::Object object) { object.add<Unknown>(); }
auto dangling(prefabric::Cache &cache) { return cache.find("Actor:Guard").root(); }
END
refuses "use prefabric::String" $COMPILE -fsyntax-only "$work/misuse.cpp"
grep -q "describe it with PF_REFLECT" "$work/log" || fail "an unknown type should ask for PF_REFLECT"
grep -q "deleted.*root" "$work/log" || fail "the root of a temporary Prefab should be refused"
