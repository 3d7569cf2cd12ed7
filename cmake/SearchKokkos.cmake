# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

if(POLICY CMP0144)
  cmake_policy(SET CMP0144 NEW)  # or CMake would warn that it ignores KOKKOS_ROOT
endif()

# CMake goes on to other places if the one that was named has no usable Kokkos. The suite must not.
function(require_kokkos_in variable named)
  file(REAL_PATH "${named}" folder)
  file(REAL_PATH "${Kokkos_DIR}" real)
  cmake_path(IS_PREFIX folder "${real}" NORMALIZE is_inside)
  cmake_path(IS_PREFIX named "${Kokkos_DIR}" NORMALIZE is_linked_inside)
  if(NOT is_inside AND NOT is_linked_inside)
    set(found ${Kokkos_DIR})
    unset(Kokkos_DIR CACHE)  # or the next run would take it for the user's choice
    message(FATAL_ERROR "${variable} is ${named}, which holds no usable Kokkos. CMake "
                        "would have taken the one in ${found} instead.")
  endif()
endfunction()

# Another compiler than Kokkos's own may reject its flags, or lack its OpenMP or C++ library.
function(require_compiler_to_link_kokkos)
  # Trial builds do not go through Kokkos's launcher of nvcc. An unpacked Kokkos is known to work.
  if(Kokkos_UNPACKED_LOADER OR Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA" OR ATOMICHECK_LINKED_KOKKOS STREQUAL Kokkos_DIR
     OR "${Kokkos_CXX_COMPILER_ID} ${Kokkos_CXX_COMPILER_VERSION}" STREQUAL
        "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
    return()
  endif()
  set(trial ${PROJECT_BINARY_DIR}/kokkos_trial)
  file(WRITE ${trial}/main.cpp "#include <Kokkos_Core.hpp>\nint main() { Kokkos::initialize(); }\n")
  try_compile(ATOMICHECK_KOKKOS_LINKS ${trial} ${trial}/main.cpp LINK_LIBRARIES Kokkos::kokkos OUTPUT_VARIABLE output)
  if(NOT ATOMICHECK_KOKKOS_LINKS)
    file(WRITE ${trial}/output.txt "${output}")
    string(REGEX MATCH "[^\n]*(error:|undefined reference)[^\n]*" first_error "${output}")
    message(FATAL_ERROR
      "${CMAKE_CXX_COMPILER} (${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}) cannot build a "
      "program with the Kokkos in ${Kokkos_DIR}, which was built by ${Kokkos_CXX_COMPILER} "
      "(${Kokkos_CXX_COMPILER_ID} ${Kokkos_CXX_COMPILER_VERSION}). Load that compiler, and name it in CXX "
      "if it has moved. ${trial}/output.txt has all errors, and the first is:\n  ${first_error}")
  endif()
  set(ATOMICHECK_LINKED_KOKKOS ${Kokkos_DIR} CACHE INTERNAL "")
endfunction()

if(TARGET Kokkos::kokkos)
  include(${PROJECT_SOURCE_DIR}/core/atomicheck/suite/bundled_kokkos.cmake)
else()
  set(given_folder "${Kokkos_DIR}")
  set(root_variable Kokkos_ROOT)
  if(given_folder)
    set(Kokkos_ROOT "${given_folder}")  # it may name the install, and not the folder of its package
  elseif(NOT Kokkos_ROOT AND KOKKOS_ROOT)
    set(root_variable KOKKOS_ROOT)
    set(Kokkos_ROOT ${KOKKOS_ROOT})
  endif()
  foreach(variable Kokkos_ROOT Kokkos_DIR KOKKOS_ROOT)
    if(NOT Kokkos_ROOT)
      set(root_variable ${variable})
      file(TO_CMAKE_PATH "$ENV{${variable}}" Kokkos_ROOT)
    endif()
  endforeach()
  # The build trees of Trilinos keep their packages in cmake_packages.
  # Kokkos's version file accepts only the same major version, so the floor is checked here.
  find_package(Kokkos QUIET PATH_SUFFIXES cmake_packages/Kokkos)
  if(NOT Kokkos_FOUND)
    message(FATAL_ERROR "No usable Kokkos found. Set Kokkos_ROOT to an install or a build tree of "
                        "Kokkos 4.1 or later. ${Kokkos_NOT_FOUND_MESSAGE}")
  elseif(Kokkos_VERSION VERSION_LESS 4.1)
    message(FATAL_ERROR "The Kokkos in ${Kokkos_DIR} is ${Kokkos_VERSION}; atomicheck needs 4.1.")
  elseif(given_folder)
    require_kokkos_in(Kokkos_DIR "${given_folder}")
  elseif(Kokkos_ROOT)
    list(GET Kokkos_ROOT 0 first_root)
    require_kokkos_in(${root_variable} "${first_root}")
  endif()
  message(STATUS "Testing Kokkos ${Kokkos_VERSION} (${Kokkos_DEVICES}) from ${Kokkos_DIR}")
  require_compiler_to_link_kokkos()
endif()
