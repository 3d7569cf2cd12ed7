# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
add_executable(atomicheck-planted main.cpp planted_faults.cpp)
target_link_libraries(atomicheck-planted PRIVATE atomicheck_calls atomicheck_gtest_adapter atomicheck_runtime atomicheck_configuration)
_atomicheck_add_shares(atomicheck-planted types.cpp 16)
_atomicheck_add_kernels(atomicheck_planted_ordering fences.cpp ordered_calls.cpp FOR atomicheck-planted)

add_executable(atomicheck-expect-caught expect_caught.cpp)
target_link_libraries(atomicheck-expect-caught PRIVATE atomicheck_output atomicheck_test_programs)

# One test for each family, so that ctest shows which has gone blind. Further arguments name the
# faults that may end in a hang or a crash, or are `any`.
function(add_planted_test program family)
  if(default_space STREQUAL "serial")
    return()
  endif()
  add_test(NAME self.planted.${family} COMMAND atomicheck-expect-caught $<TARGET_FILE:${program}> ${family} ${ARGN})
  set_tests_properties(self.planted.${family} PROPERTIES LABELS "self;planted" RUN_SERIAL ON SKIP_RETURN_CODE 77)
endfunction()

foreach(family values contention tearing neighbours ordering memory)
  add_planted_test(atomicheck-planted ${family} loop_spins_on_nan padding_never_matches lock_table_not_set_up
    lock_loop_waits_for_whole_warp reads_past_the_allocation word_masked_through_wider_pointer)
endforeach()

include(KokkosHeaders.cmake)

# desul's caller scope is not atomic. It does not compile on HIP.
if(NOT Kokkos_ENABLE_HIP)
  add_planted_program(atomicheck-planted-patterns patterns patterns.cpp any)
endif()

add_subdirectory(call_sites)
add_subdirectory(containers)
