# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# What the lane kokkos4 and CI's step kokkos4_examples build. Kokkos 4 is the last that allows C++17.
set(example ${PROJECT_SOURCE_DIR}/example)
set(CMAKE_UNITY_BUILD OFF)

add_executable(atomicheck-types-example EXCLUDE_FROM_ALL ${example}/own_types.cpp)
target_link_libraries(atomicheck-types-example PRIVATE atomicheck::core)
target_compile_options(atomicheck-types-example PRIVATE -O0)
set_target_properties(atomicheck-types-example PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# cxx17.cpp fails if a target has raised the standard.
foreach(name reduction scatter)
  set(program atomicheck-cxx17-${name})
  add_executable(${program} EXCLUDE_FROM_ALL ${example}/own_${name}.cpp cxx17.cpp)
  set_target_properties(${program} PROPERTIES CXX_STANDARD 17 EXPORT_COMPILE_COMMANDS OFF)
  target_compile_options(${program} PRIVATE -O0 -pedantic-errors)
endforeach()
target_link_libraries(atomicheck-cxx17-reduction PRIVATE atomicheck::reduce_by_key)
target_link_libraries(atomicheck-cxx17-scatter PRIVATE atomicheck::scatter)

# Links only if libatomic is added where Kokkos 4 needs it.
set(CMAKE_CXX_EXTENSIONS ON)
add_executable(atomicheck-wide-link EXCLUDE_FROM_ALL wide_link.cpp)
target_link_libraries(atomicheck-wide-link PRIVATE Kokkos::kokkos)
_atomicheck_link_libatomic(atomicheck-wide-link)
