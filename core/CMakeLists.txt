# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Only a target that links Kokkos goes through nvcc or is parsed with Kokkos's headers, so none of
# these libraries does.

# This folder installs as atomicheck/detail, and is included by that name here too.
set(include_root ${CMAKE_CURRENT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${include_root}/atomicheck)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/atomicheck/detail SYMBOLIC)

add_library(atomicheck_headers INTERFACE)
add_library(atomicheck::detail_headers ALIAS atomicheck_headers)
set_target_properties(atomicheck_headers PROPERTIES EXPORT_NAME detail_headers)
target_compile_features(atomicheck_headers INTERFACE cxx_std_20)
target_include_directories(atomicheck_headers INTERFACE
  "$<BUILD_INTERFACE:${include_root};${CMAKE_CURRENT_SOURCE_DIR}/include;${PROJECT_SOURCE_DIR}>"
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

function(add_part name)
  add_library(atomicheck_${name} STATIC EXCLUDE_FROM_ALL ${ARGN})
  add_library(atomicheck::detail_${name} ALIAS atomicheck_${name})
  set_target_properties(atomicheck_${name} PROPERTIES
    EXPORT_NAME detail_${name} POSITION_INDEPENDENT_CODE ON)
  target_link_libraries(atomicheck_${name} PUBLIC atomicheck_headers)
  target_compile_definitions(atomicheck_${name} PRIVATE ATOMICHECK_VERSION="${PROJECT_VERSION}")
  # The oracles stay exact whatever the kernels are compiled with.
  target_compile_options(atomicheck_${name} PRIVATE -fno-fast-math)
  # The races are planned and judged in their own time, so that code is worth optimising.
  if(NOT name STREQUAL "engine")
    target_compile_options(atomicheck_${name} PRIVATE ${atomicheck_quick_to_compile})
  endif()
endfunction()

add_subdirectory(result)
if(CLI11_FOUND)
  add_part(command_line runner/command_line.cpp runner/program.cpp)
  target_link_libraries(atomicheck_command_line PUBLIC atomicheck_results PRIVATE ${atomicheck_cli})
  # It runs once, and optimising CLI11 would take longer than all runs together.
  target_compile_options(atomicheck_command_line PRIVATE -O0)
endif()
file(GLOB sources CONFIGURE_DEPENDS assembly/read/*.cpp)
add_part(readers ${sources})
target_link_libraries(atomicheck_readers PUBLIC atomicheck_results)
if(ATOMICHECK_GATE_ONLY)
  return()
endif()

add_library(atomicheck_reduce_by_key INTERFACE)
add_library(atomicheck::reduce_by_key ALIAS atomicheck_reduce_by_key)
set_target_properties(atomicheck_reduce_by_key PROPERTIES EXPORT_NAME reduce_by_key)
target_include_directories(atomicheck_reduce_by_key INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(atomicheck_reduce_by_key INTERFACE $<BUILD_INTERFACE:Kokkos::kokkos>)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS model/*.cpp subject/*.cpp engine/*.cpp)
add_part(engine ${sources})
target_link_libraries(atomicheck_engine PUBLIC atomicheck_results Threads::Threads)

file(GLOB sources CONFIGURE_DEPENDS family/*.cpp)
add_part(checks ${sources})
target_link_libraries(atomicheck_checks PUBLIC atomicheck_engine)

# The families that check_type does not need.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS family/call_sites/*.cpp family/containers/*.cpp)
add_part(applications ${sources})
set_target_properties(atomicheck_applications PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(atomicheck_applications PUBLIC atomicheck_checks)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS user/*.cpp)
add_library(atomicheck_core STATIC ${sources})
target_compile_options(atomicheck_core PRIVATE
  -fno-fast-math ${atomicheck_quick_to_compile})
add_library(atomicheck::core ALIAS atomicheck_core)
set_target_properties(atomicheck_core PROPERTIES EXPORT_NAME core POSITION_INDEPENDENT_CODE ON)
target_compile_features(atomicheck_core PUBLIC cxx_std_20)
target_include_directories(atomicheck_core SYSTEM INTERFACE
  "$<BUILD_INTERFACE:${include_root};${CMAKE_CURRENT_SOURCE_DIR}/include>"
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(atomicheck_core PRIVATE atomicheck_checks ${atomicheck_fmt}
  INTERFACE $<BUILD_INTERFACE:Kokkos::kokkos>)

add_subdirectory(runner)
