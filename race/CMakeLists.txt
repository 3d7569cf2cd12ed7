# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The race checker. Its library holds no code of Kokkos's, so one build serves any Kokkos.

add_library(atomicheck_race_check INTERFACE)
set_target_properties(atomicheck_race_check PROPERTIES EXPORT_NAME race_check)
if(NOT TARGET atomicheck::race_check)  # a parent project may be checked by an installed one
  add_library(atomicheck::race_check ALIAS atomicheck_race_check)
endif()
include(Refusal.cmake)
include(Usage.cmake)
if(ATOMICHECK_INSTALL)
  include(Install.cmake)
endif()
if(refusal)
  message(STATUS "No race checker: ${refusal}")
  return()
endif()
# For this project's own checked programs.
if(NOT Kokkos_DEVICES MATCHES "CUDA|HIP|SYCL|HPX|OPENACC|OPENMPTARGET|NEXTSILICON")
  set(atomicheck_can_check_races ON)
  set(atomicheck_can_check_races ON PARENT_SCOPE)
endif()

# Shared, so that all of an application's libraries use one checker, and so that the standard
# library's templates in it are its own and not the application's copies, which have hooks.
file(GLOB sources CONFIGURE_DEPENDS memory/*.cpp order/*.cpp rules/*.cpp launch/*.cpp hooks/*.cpp)
file(GLOB report_sources CONFIGURE_DEPENDS report/*.cpp)
add_library(atomicheck_race_runtime SHARED EXCLUDE_FROM_ALL ${sources} ${report_sources})
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP checks)
set_source_files_properties(${report_sources} PROPERTIES UNITY_GROUP report)
set_target_properties(atomicheck_race_runtime PROPERTIES
  OUTPUT_NAME atomicheck-race EXPORT_NAME detail_race_runtime SOVERSION ${PROJECT_VERSION}
  UNITY_BUILD_MODE GROUP CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(atomicheck_race_runtime PRIVATE include)
target_link_libraries(atomicheck_race_runtime PRIVATE
  "$<BUILD_INTERFACE:atomicheck_config;atomicheck_output>" ${atomicheck_fmt} Threads::Threads ${CMAKE_DL_LIBS} atomic)
# The checked longjmp refuses to change stacks, and the hooks of 16 bytes are meant to call libatomic.
target_compile_options(atomicheck_race_runtime PRIVATE
  -O2 -fno-fast-math -ftls-model=initial-exec -fno-semantic-interposition -U_FORTIFY_SOURCE
  $<$<CXX_COMPILER_ID:Clang,IntelLLVM>:-Wno-atomic-alignment>)
target_link_options(atomicheck_race_runtime PRIVATE LINKER:-Bsymbolic,--exclude-libs,ALL,-z,now)
target_link_libraries(atomicheck_race_check INTERFACE atomicheck_race_runtime ${race_check_link_flags})
if(ATOMICHECK_INSTALL)
  set_target_properties(atomicheck_race_runtime PROPERTIES EXCLUDE_FROM_ALL OFF)
  install(TARGETS atomicheck_race_runtime EXPORT atomicheck_race_check)
endif()

if(PROJECT_IS_TOP_LEVEL AND atomicheck_can_check_races)
  add_executable(atomicheck-race-example EXCLUDE_FROM_ALL ../example/application.cpp)
  set_target_properties(atomicheck-race-example PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(atomicheck-race-example PRIVATE Kokkos::kokkos atomicheck::race_check)
endif()
