# What differs between platforms in a build from source: the names of the libraries in the folder `built`, the commands
# that finish them, and the system libraries that the static one needs.

set(finishing_commands "")
set(import_library "")
set(soname "")
set(static_library "${built}/libprefabric.a")
set(crate_types cdylib,staticlib)
if(EMSCRIPTEN)
    set(crate_types staticlib)
    set(shared_library "")
elseif(MSVC)
    set(static_library "${built}/prefabric.lib")
    set(shared_library "${built}/prefabric.dll")
    set(import_library "${built}/prefabric.dll.lib")
elseif(WIN32)
    set(shared_library "${built}/prefabric.dll")
    set(import_library "${built}/libprefabric.dll.a")
elseif(APPLE)
    set(soname "@rpath/libprefabric.dylib")
    set(shared_library "${built}/libprefabric.dylib")
    list(APPEND rustc_options "-Clink-arg=-Wl,-install_name,${soname}")
else()
    set(soname "libprefabric.so.${PROJECT_VERSION_MAJOR}")
    set(shared_library "${PROJECT_BINARY_DIR}/${soname}")
    list(APPEND rustc_options "-Clink-arg=-Wl,-soname,${soname}")
    list(APPEND finishing_commands
        COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${built}/libprefabric.so" "${shared_library}")
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT rust_target)
    set(static_library "${PROJECT_BINARY_DIR}/${profile_folder}/libprefabric.a")
    list(APPEND finishing_commands COMMAND sh "${PROJECT_SOURCE_DIR}/cmake/isolate-static.sh"
        "${PROJECT_SOURCE_DIR}/include/prefabric.h" "${built}/libprefabric.a" "${static_library}")
endif()

# The list is needed before the library is built, so rustc is asked about an empty one. Our crates add nothing to it.
set(probe "${PROJECT_BINARY_DIR}/probe")
set(probe_options --crate-type staticlib --print "native-static-libs=${probe}/needs" --out-dir "${probe}")
if(rust_target)
    list(APPEND probe_options --target ${rust_target})
endif()
file(WRITE "${probe}/empty.rs" "")
execute_process(COMMAND "${PREFABRIC_RUSTC}" ${probe_options} "${probe}/empty.rs"
    RESULT_VARIABLE failure ERROR_VARIABLE errors)
if(failure)
    message(FATAL_ERROR "rustc cannot build a static library for this target (${failure}):\n${errors}")
endif()
file(READ "${probe}/needs" static_needs)
file(REMOVE_RECURSE "${probe}")
string(REGEX MATCHALL "-framework [^ \n]+|[^ \n]+" static_needs "${static_needs}")
# The choice of C runtime, and of a shared or a static unwinder, is the host's.
list(FILTER static_needs EXCLUDE REGEX "^/defaultlib:|^-lgcc_s$")
if(EMSCRIPTEN)
    # Rust's panics are WebAssembly exceptions.
    set(static_needs -fwasm-exceptions)
endif()
