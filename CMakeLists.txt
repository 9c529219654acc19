# Builds the library with cargo, for add_subdirectory and FetchContent. See docs/install.md.
cmake_minimum_required(VERSION 3.16...3.31)

file(STRINGS Cargo.toml version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(prefabric VERSION ${version} LANGUAGES C)

find_program(PREFABRIC_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" NO_CMAKE_FIND_ROOT_PATH)
if(NOT PREFABRIC_CARGO)
    message(FATAL_ERROR "Building prefabric needs Rust's cargo. Put it on PATH, or set PREFABRIC_CARGO.")
endif()
get_filename_component(cargo_folder "${PREFABRIC_CARGO}" DIRECTORY)
find_program(PREFABRIC_RUSTC rustc HINTS "${cargo_folder}" NO_CMAKE_FIND_ROOT_PATH)
set(PREFABRIC_PROFILE release CACHE STRING "The cargo profile: release, small for shipping, or dev for a quick build")
set(PREFABRIC_RUST_TARGET "" CACHE STRING "The Rust target triple, if not the one that matches the C compiler")
set(PREFABRIC_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")

set(cargo_options --locked --profile ${PREFABRIC_PROFILE} --target-dir "${PREFABRIC_CARGO_TARGET_DIR}")
set(rustc_options "")
if(PREFABRIC_PROFILE STREQUAL "small")
    list(APPEND cargo_options --package prefabric-core)
    file(STRINGS .cargo/small.args rustc_options)
endif()
set(built "${PREFABRIC_CARGO_TARGET_DIR}")
include(cmake/target.cmake)
if(rust_target)
    list(APPEND cargo_options --target ${rust_target})
    string(APPEND built "/${rust_target}")
    if(NOT MSVC)
        list(APPEND rustc_options "-Clinker=${CMAKE_C_COMPILER}")
    endif()
endif()
if(CMAKE_C_COMPILER_TARGET AND CMAKE_C_COMPILER_ID MATCHES "Clang" AND rust_target AND NOT MSVC)
    list(APPEND rustc_options "-Clink-arg=--target=${CMAKE_C_COMPILER_TARGET}")
endif()
if(CMAKE_SYSROOT_LINK)
    list(APPEND rustc_options "-Clink-arg=--sysroot=${CMAKE_SYSROOT_LINK}")
elseif(CMAKE_SYSROOT)
    list(APPEND rustc_options "-Clink-arg=--sysroot=${CMAKE_SYSROOT}")
endif()
string(REGEX REPLACE "^dev$" "debug" profile_folder "${PREFABRIC_PROFILE}")
string(APPEND built "/${profile_folder}")

include(cmake/platform.cmake)
include(cmake/prefabricTargets.cmake)

# Cargo runs in every build, since only it knows what is out of date.
add_custom_target(prefabric_build
    COMMAND "${PREFABRIC_CARGO}" rustc --lib --crate-type ${crate_types} ${cargo_options} -- ${rustc_options}
    ${finishing_commands}
    BYPRODUCTS "${static_library}" ${shared_library} ${import_library}
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)

prefabric_add_targets(GLOBAL
    INCLUDE "${PROJECT_SOURCE_DIR}/include"
    STATIC "${static_library}"
    STATIC_NEEDS ${static_needs}
    SHARED "${shared_library}"
    SONAME "${soname}"
    IMPLIB "${import_library}")
add_dependencies(prefabric::static prefabric_build)
if(shared_library)
    add_dependencies(prefabric::shared prefabric_build)
endif()

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
    set_target_properties(prefabric_build PROPERTIES EXCLUDE_FROM_ALL FALSE)
    install(CODE "message(FATAL_ERROR \"Install prefabric with `make install PREFIX=...` in its source folder.\")")
endif()
