# The targets that both the installed package and a build from source provide.

# Defines prefabric::static, prefabric::shared, and prefabric::prefabric, which is the one that PREFABRIC_SHARED picks.
# The targets belong to the calling directory unless GLOBAL is given.
function(prefabric_add_targets)
    cmake_parse_arguments(PARSE_ARGV 0 arg "GLOBAL" "INCLUDE;STATIC;SHARED;SONAME;IMPLIB" "STATIC_NEEDS")
    set(scope "")
    if(arg_GLOBAL)
        set(scope GLOBAL)
    endif()

    add_library(prefabric::static STATIC IMPORTED ${scope})
    set_target_properties(prefabric::static PROPERTIES
        IMPORTED_LOCATION "${arg_STATIC}"
        INTERFACE_INCLUDE_DIRECTORIES "${arg_INCLUDE}"
        INTERFACE_LINK_LIBRARIES "${arg_STATIC_NEEDS}")

    if(arg_SHARED)
        add_library(prefabric::shared SHARED IMPORTED ${scope})
        set_target_properties(prefabric::shared PROPERTIES
            IMPORTED_LOCATION "${arg_SHARED}"
            IMPORTED_SONAME "${arg_SONAME}"
            IMPORTED_IMPLIB "${arg_IMPLIB}"
            INTERFACE_COMPILE_DEFINITIONS PF_SHARED
            INTERFACE_INCLUDE_DIRECTORIES "${arg_INCLUDE}")
    endif()

    if(NOT DEFINED PREFABRIC_SHARED)
        set(PREFABRIC_SHARED "${BUILD_SHARED_LIBS}")
    endif()
    add_library(prefabric::prefabric INTERFACE IMPORTED ${scope})
    if(PREFABRIC_SHARED AND arg_SHARED)
        target_link_libraries(prefabric::prefabric INTERFACE prefabric::shared)
    else()
        target_link_libraries(prefabric::prefabric INTERFACE prefabric::static)
    endif()
endfunction()
