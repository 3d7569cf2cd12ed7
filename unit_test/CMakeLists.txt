# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
if(GTest_FOUND)
  add_library(atomicheck_gtest_adapter STATIC gtest_adapter.cpp gtest_report.cpp)
  target_link_libraries(atomicheck_gtest_adapter PRIVATE GTest::gtest ${atomicheck_fmt})
else()
  add_library(atomicheck_gtest_adapter STATIC without_gtest.cpp)
endif()
target_compile_options(atomicheck_gtest_adapter PRIVATE ${atomicheck_quick_to_compile})
target_link_libraries(atomicheck_gtest_adapter PUBLIC atomicheck_runner)

if(ATOMICHECK_SHORT_TYPE_LIST)
  _atomicheck_add_suite(atomicheck main.cpp
    char int unsigned_long_long half float double long_double complex_float complex_double int2 int3)
else()
  _atomicheck_add_suite(atomicheck main.cpp)
endif()
target_link_libraries(atomicheck PRIVATE atomicheck_gtest_adapter)
# As many applications build theirs.
set_target_properties(atomicheck_library_a_code atomicheck_library_b_code PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
set_target_properties(atomicheck_library_a atomicheck_library_b PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

separate_arguments(launcher NATIVE_COMMAND "${ATOMICHECK_LAUNCHER}")
foreach(space IN LISTS atomicheck_spaces)
  set(families values contention tearing neighbours ordering memory patterns containers call_sites)
  if(space STREQUAL "serial")  # it skips all of these
    list(REMOVE_ITEM families memory)
  endif()
  foreach(family IN LISTS families)
    add_test(NAME ${space}.${family} COMMAND
      ${launcher} ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:atomicheck> --filter ^${space}/${family}/)
    # Racing tests need the cores to themselves.
    set_tests_properties(${space}.${family} PROPERTIES LABELS "${space};${family}" RUN_SERIAL ON)
    if(space STREQUAL "serial")
      set_tests_properties(${space}.${family} PROPERTIES
        SKIP_REGULAR_EXPRESSION "every check was skipped: the space has only one thread")
    endif()
  endforeach()
endforeach()

add_subdirectory(codegen)
add_subdirectory(must_not_compile)
add_subdirectory(kokkos4)
if(ATOMICHECK_SELF_TESTS)
  add_subdirectory(self)
endif()
