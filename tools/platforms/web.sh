# The C tests as WebAssembly, under Node.
source tools/platforms/common.sh
from_conda emscripten emscripten=4.0.9
PATH=$TOOLS_DIR/emscripten/bin:$PATH
use_oldest_rust

# emcmake only names this file.
toolchain=$(em-config EMSCRIPTEN_ROOT)/cmake/Modules/Platform/Emscripten.cmake
build_with_cmake "$built/web" -DCMAKE_TOOLCHAIN_FILE="$toolchain"

echo 'Module.preRun = [() => { if (typeof ENV != "undefined") Object.assign(ENV, process.env); }];' >"$work/env.js"
compile=(emcc)
link=("$CARGO_TARGET_DIR/wasm32-unknown-emscripten/release/libprefabric.a" -fwasm-exceptions -sALLOW_MEMORY_GROWTH
    -sSTACK_SIZE=1MB -sNODERAWFS -sEXIT_RUNTIME --pre-js "$work/env.js")
launch=(node)
suffix=.js
test_c_programs
