# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Builds the suite's kernels with the flags of the calling folder. This file is installed with the
# sources that it names. Functions whose names begin with an underscore may change in any release.
include_guard(GLOBAL)

include(CheckCXXSourceCompiles)

# Everything that a device's compiler sees, for builds that can compile it but not link it.
# The second target has the kernels of the suite's own tests.
add_custom_target(atomicheck_kernels)
add_custom_target(atomicheck_self_test_kernels)
set(_atomicheck_kernels_target atomicheck_kernels CACHE INTERNAL "")

# _atomicheck_add_kernels(NAME SOURCES... [FOR target] [DEFINE macros...])
# Sources that include Kokkos. The other sources of the target stay with the host's compiler.
function(_atomicheck_add_kernels name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" FOR DEFINE)
  add_library(${name} OBJECT ${arg_UNPARSED_ARGUMENTS})
  target_compile_features(${name} PRIVATE cxx_std_20)
  target_link_libraries(${name} PRIVATE Kokkos::kokkos atomicheck::detail_headers)
  target_compile_definitions(${name} PRIVATE ${arg_DEFINE})
  # Parsing Kokkos takes seconds, so few cores are better off with one parse for all sources.
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF UNITY_BUILD_BATCH_SIZE 0)
  if(cores LESS 4 OR ATOMICHECK_LANE)
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON)
  endif()
  # Host-only rows hold a long double, and nvcc warns of that although no device code uses one.
  if(Kokkos_ENABLE_CUDA AND Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA")
    target_compile_options(${name} PRIVATE "SHELL:-Xcudafe --diag_suppress=20208")
  endif()
  # A SYCL runtime compiles a whole image at its first launch, which counts against one check's time.
  if(Kokkos_ENABLE_SYCL)
    # Where Kokkos has no locks, each check of a lock-based type would abort, at seconds apiece.
    target_compile_definitions(${name} PRIVATE NDEBUG)
    target_compile_options(${name} PRIVATE -fsycl-device-code-split=per_kernel)
    target_link_options(${name} INTERFACE -fsycl-device-code-split=per_kernel)
  endif()
  # Tools that read the compile commands need only one share of a source.
  if(arg_DEFINE MATCHES "ATOMICHECK_SHARE=[1-9]")
    set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
  add_dependencies(${_atomicheck_kernels_target} ${name})
  if(arg_FOR)
    target_link_libraries(${arg_FOR} PRIVATE ${name})
  endif()
endfunction()

# Adds PREFIX_runtime, which starts Kokkos, and PREFIX_configuration, which describes this build.
function(_atomicheck_add_runtime prefix)
  set(sources ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
  get_directory_property(options COMPILE_OPTIONS)
  list(FILTER options EXCLUDE REGEX "^-W")
  list(JOIN options " " options)
  string(STRIP "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${options}" compiler_flags)
  string(REGEX REPLACE " +" " " compiler_flags "${compiler_flags}")
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
  configure_file(${sources}/configuration.cpp.in ${prefix}_configuration.cpp @ONLY)
  add_library(${prefix}_configuration STATIC ${CMAKE_CURRENT_BINARY_DIR}/${prefix}_configuration.cpp)
  target_compile_features(${prefix}_configuration PRIVATE cxx_std_20)
  target_link_libraries(${prefix}_configuration PRIVATE atomicheck::detail_headers)
  _atomicheck_add_kernels(${prefix}_runtime ${sources}/runtime.cpp)
endfunction()

# Before 5.1 Kokkos calls libatomic on __int128, and does not link it, if that type counts as
# integral: with GNU extensions, libc++ or libstdc++ 16.
function(_atomicheck_link_libatomic program)
  if(Kokkos_VERSION VERSION_GREATER_EQUAL 5.1)
    return()
  endif()
  unset(ATOMICHECK_INT128_IS_INTEGRAL CACHE)  # the flags may have changed
  set(CMAKE_REQUIRED_QUIET ON)
  check_cxx_source_compiles("#include <type_traits>
    int main() { static_assert(std::is_integral<__int128_t>::value, \"\"); }" ATOMICHECK_INT128_IS_INTEGRAL)
  if(ATOMICHECK_INT128_IS_INTEGRAL)
    target_link_libraries(${program} PRIVATE atomic)
  endif()
endfunction()

# _atomicheck_add_shares(PROGRAM SOURCE TYPE_COUNT [MACROS...])
# Compiles SOURCE once for each share of the types. Every share parses Kokkos again, so there are
# no more than there are cores, unless one would need too much memory.
function(_atomicheck_add_shares program source type_count)
  cmake_host_system_information(RESULT shares QUERY NUMBER_OF_LOGICAL_CORES)
  set(most_types 19)
  if(Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP OR Kokkos_ENABLE_SYCL)
    set(most_types 13)
  endif()
  math(EXPR most "(${type_count} + 2) / 3")
  math(EXPR least "(${type_count} + ${most_types} - 1) / ${most_types}")
  if(ATOMICHECK_LANE OR shares LESS least)
    set(shares ${least})
  elseif(shares GREATER most)
    set(shares ${most})
  endif()
  target_compile_definitions(${program} PRIVATE ATOMICHECK_SHARES=${shares} ${ARGN})
  math(EXPR last "${shares} - 1")
  foreach(share RANGE ${last})
    _atomicheck_add_kernels(${program}_share_${share} ${source}
      FOR ${program} DEFINE ATOMICHECK_SHARE=${share} ATOMICHECK_SHARES=${shares} ${ARGN})
  endforeach()
endfunction()

# Two shared libraries from the same sources. On a GPU they launch kernels, with the program's own
# Kokkos: a static one need not be fit for a shared library, and two would not both be initialised.
function(_atomicheck_add_libraries program sources)
  set(code ${sources}/library.cpp)
  set(on_device false)
  get_target_property(kokkos_type Kokkos::kokkoscore TYPE)
  foreach(device CUDA HIP SYCL)
    if(Kokkos_ENABLE_${device} AND
       (kokkos_type STREQUAL "SHARED_LIBRARY" OR NOT Kokkos_ENABLE_${device}_RELOCATABLE_DEVICE_CODE))
      list(APPEND code ${sources}/device_library.cpp)
      set(on_device true)
    endif()
  endforeach()
  target_compile_definitions(${program}_families PRIVATE ATOMICHECK_DEVICE_LIBRARIES=${on_device})
  foreach(letter a b)
    set(library ${program}_library_${letter})
    _atomicheck_add_kernels(${library}_code ${code}
      DEFINE ATOMICHECK_LIBRARY_FUNCTION=fetch_add_in_${letter} ATOMICHECK_LIBRARY_LAUNCH=launch_in_${letter})
    set_target_properties(${library}_code PROPERTIES POSITION_INDEPENDENT_CODE ON)
    add_library(${library} SHARED $<TARGET_OBJECTS:${library}_code>)
    if(on_device AND NOT kokkos_type STREQUAL "SHARED_LIBRARY")
      target_link_libraries(${library} PRIVATE $<TARGET_NAME_IF_EXISTS:CUDA::cudart>)
      target_link_options(${library} PRIVATE
        $<$<BOOL:${Kokkos_ENABLE_HIP}>:--hip-link> $<$<BOOL:${Kokkos_ENABLE_SYCL}>:-fsycl>)
    elseif(Kokkos_ENABLE_CUDA AND NOT on_device)
      # Relocatable device code must be linked by nvcc, which would take in all of a static Kokkos.
      target_link_options(${library} PRIVATE $<TARGET_PROPERTY:Kokkos::kokkoscore,INTERFACE_LINK_OPTIONS>)
      target_link_libraries(${library} PRIVATE $<TARGET_NAME_IF_EXISTS:CUDA::cudart>)
    else()
      target_link_libraries(${library} PRIVATE Kokkos::kokkos)
    endif()
    target_link_libraries(${program} PRIVATE ${library})
  endforeach()
endfunction()

# _atomicheck_add_suite(PROGRAM MAIN [TYPES...])
function(_atomicheck_add_suite program main)
  set(sources ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  file(GLOB call_site_sources ${sources}/call_sites/*.cpp)
  file(GLOB container_sources ${sources}/containers/*.cpp)
  set(types "")
  set(type_count 37)
  if(ARGN)
    list(JOIN ARGN / types)
    set(types /${types}/)
    list(LENGTH ARGN type_count)
    set(short_list ATOMICHECK_SHORT_LIST)
  endif()

  add_executable(${program} ${main} ${sources}/catalog.cpp)
  target_compile_features(${program} PRIVATE cxx_std_20)
  target_link_libraries(${program} PRIVATE
    ${program}_runtime ${program}_configuration atomicheck::detail_suite)
  _atomicheck_link_libatomic(${program})
  set_target_properties(${program} PROPERTIES BUILD_RPATH_USE_ORIGIN ON)

  # These take longest, and Ninja starts with what is declared first.
  _atomicheck_add_kernels(${program}_container_kernels ${container_sources} FOR ${program} DEFINE ${short_list})
  _atomicheck_add_shares(${program} ${sources}/types.cpp ${type_count} ATOMICHECK_TYPES="${types}")
  # A check depends on graph.cpp being compiled alone.
  _atomicheck_add_kernels(${program}_graph ${sources}/graph.cpp FOR ${program})
  _atomicheck_add_kernels(${program}_families
    ${sources}/kernels.cpp ${sources}/libraries/checks.cpp ${sources}/patterns.cpp FOR ${program})
  _atomicheck_add_kernels(${program}_call_site_kernels ${call_site_sources} FOR ${program} DEFINE ${short_list})
  _atomicheck_add_libraries(${program} ${sources}/libraries)
endfunction()

# atomicheck_add_checks(NAME [TYPES types...] [FILTER regex] [TIER tier] [STRICT])
# Adds the program NAME, and a test of that name which runs it. docs/unit-tests.md has the details.
function(atomicheck_add_checks name)
  cmake_parse_arguments(PARSE_ARGV 1 arg STRICT "FILTER;TIER" TYPES)
  if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "atomicheck_add_checks takes TYPES, FILTER and TIER with values, and STRICT. "
                        "It cannot use: ${arg_UNPARSED_ARGUMENTS} ${arg_KEYWORDS_MISSING_VALUES}")
  endif()
  if(NOT TARGET atomicheck::detail_suite)
    message(FATAL_ERROR "atomicheck_add_checks needs CLI11, toml++ and PCRE2, and one was not found.")
  endif()
  include(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/bundled_kokkos.cmake)
  _atomicheck_add_runtime(${name})
  _atomicheck_add_suite(${name} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plain_main.cpp ${arg_TYPES})

  if(NOT DEFINED arg_TIER)
    set(arg_TIER release)
  endif()
  set(command ${name} --tier ${arg_TIER} --json ${CMAKE_CURRENT_BINARY_DIR}/${name}.json)
  if(arg_STRICT)
    list(APPEND command --strict)
  endif()
  # Any filter makes the run a partial one for the gate. A list would split a pattern at ";".
  if(DEFINED arg_FILTER)
    add_test(NAME ${name} COMMAND ${command} --filter "${arg_FILTER}")
  else()
    add_test(NAME ${name} COMMAND ${command})
  endif()
  set_tests_properties(${name} PROPERTIES LABELS atomicheck RUN_SERIAL ON)
endfunction()
