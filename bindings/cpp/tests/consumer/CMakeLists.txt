# A user's project. ROUTE says how it gets prefabric, and FROM from where.
cmake_minimum_required(VERSION 3.16)
project(consumer C CXX)

if(ROUTE STREQUAL "package")
    find_package(prefabric ${WANTED_VERSION} REQUIRED)
    find_package(prefabric REQUIRED) # As a second dependency would.
elseif(ROUTE STREQUAL "subdirectory")
    add_subdirectory("${FROM}" prefabric)
else()
    include(FetchContent)
    FetchContent_Declare(prefabric GIT_REPOSITORY "${FROM}" GIT_TAG main)
    FetchContent_MakeAvailable(prefabric)
endif()

add_executable(demo ${SOURCE})
target_link_libraries(demo PRIVATE prefabric::prefabric)
