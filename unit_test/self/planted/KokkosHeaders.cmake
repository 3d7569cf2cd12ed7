# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Faults that no subject can express are written into a scratch copy of Kokkos's headers. The copy
# is made in the build folder, and comes first on the include path of one target.

# plant_in_header(TARGET HEADER REGEX REPLACEMENT)
# HEADER is as Kokkos includes it. Sets `planted` to whether this Kokkos has a match, so that the
# caller can try another spelling. A fault that was not planted survives, which fails its test.
function(plant_in_header target header regex replacement)
  set(planted FALSE PARENT_SCOPE)
  get_target_property(folders Kokkos::kokkoscore INTERFACE_INCLUDE_DIRECTORIES)
  string(REGEX REPLACE "\\$<BUILD_INTERFACE:([^>]*)>" "\\1" folders "${folders}")
  find_file(original ${header} PATHS ${folders} ${PROJECT_SOURCE_DIR}/core/include
            NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
  if(NOT original)
    return()
  endif()
  # Several faults may go into one header, so its text is kept until configuring ends.
  string(MAKE_C_IDENTIFIER "planted_${header}" property)
  get_target_property(text ${target} ${property})
  if(NOT text)
    file(READ ${original} text)
  endif()
  string(REGEX REPLACE "${regex}" "${replacement}" faulty "${text}")
  if(faulty STREQUAL text)
    return()
  endif()
  set_property(TARGET ${target} PROPERTY ${property} "${faulty}")
  set(kind SYSTEM)
  set(copy ${CMAKE_CURRENT_BINARY_DIR}/${target}.headers)
  if(header MATCHES "^atomicheck/")
    set(kind "")  # a system folder would come after the project's own
    set(copy ${CMAKE_CURRENT_BINARY_DIR}/${target}.own_headers)
  endif()
  cmake_language(EVAL CODE "cmake_language(DEFER CALL _write_planted_header ${target} ${property} [[${copy}/${header}]])")
  target_include_directories(${target} ${kind} BEFORE PRIVATE ${copy})
  set(planted TRUE PARENT_SCOPE)
endfunction()

function(_write_planted_header target property path)
  get_target_property(text ${target} ${property})
  file(CONFIGURE OUTPUT ${path} CONTENT "@text@" @ONLY)
endfunction()

# add_planted_program(NAME FAMILY SOURCE [faults that may hang or crash...])
# A program whose checks of FAMILY must all fail, but for those of the subject `none`. Its source is
# the target NAME_kernels, into whose headers the caller plants the faults.
function(add_planted_program name family source)
  add_executable(${name})
  target_link_libraries(${name} PRIVATE
    atomicheck_suite atomicheck_gtest_adapter atomicheck_runtime atomicheck_configuration)
  _atomicheck_add_kernels(${name}_kernels ${source} FOR ${name})
  add_planted_test(${name} ${family} ${ARGN})
endfunction()
