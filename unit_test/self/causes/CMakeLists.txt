# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
add_self_program(atomicheck-cause-tests LIBRARIES atomicheck_reader atomicheck_runner atomicheck_test_programs)
set(headers ${CMAKE_CURRENT_BINARY_DIR}/faulty_kokkos.headers)
target_compile_definitions(atomicheck-cause-tests PRIVATE
  ATOMICHECK_CMAKE="${CMAKE_COMMAND}" ATOMICHECK_GENERATOR="${CMAKE_GENERATOR}"
  ATOMICHECK_COMPILER="${CMAKE_CXX_COMPILER}" ATOMICHECK_KOKKOS_DIR="${Kokkos_DIR}"
  ATOMICHECK_FAULTY_HEADERS="${headers}")
add_self_suites(atomicheck-cause-tests EXCEPT FaultyKokkos)

# It builds the suite once more, and a reproducer for every fault. The faults are written for the
# headers of Kokkos 5 on a host.
option(ATOMICHECK_FAULTY_KOKKOS "Test causes and reproducers on a Kokkos with planted faults" OFF)
if(NOT ATOMICHECK_FAULTY_KOKKOS)
  return()
endif()

include(../planted/KokkosHeaders.cmake)
add_library(faulty_kokkos OBJECT EXCLUDE_FROM_ALL switched_faults.hpp)
set_target_properties(faulty_kokkos PROPERTIES LINKER_LANGUAGE CXX)
function(plant header regex replacement)
  plant_in_header(faulty_kokkos ${header} "${regex}" "${replacement}")
  if(NOT planted)
    message(FATAL_ERROR "${header} of this Kokkos has no match for ${regex}")
  endif()
endfunction()

plant(desul/atomics/Generic.hpp "#define DESUL_ATOMICS_GENERIC_HPP_"
  "\\0\n#include \"${CMAKE_CURRENT_SOURCE_DIR}/switched_faults.hpp\"")
plant(desul/atomics/Generic.hpp "(host_atomic_([a-z_]+)\\()dest"
  "\\1PLANTED_CELL(\"desul\", \"\\2\", T, dest)")
plant(desul/atomics/Generic.hpp "(host_atomic[a-z_]*##_OP[#a-z_]*\\()dest"
  "\\1PLANTED_CELL(\"desul\", #_OP + 1, T, dest)")
plant(Kokkos_Atomics_Desul_Wrapper.hpp "(desul::atomic_([a-z_]+) *\\()const_cast<std::remove_volatile_t<T>\\*>\\(ptr\\)"
  "\\1PLANTED_CELL(\"kokkos\", \"\\2\", std::remove_volatile_t<T>, ptr)")
# Looked up once: the search takes long enough for a store to land, as a fence would let it.
plant(Kokkos_Atomics_Desul_Wrapper.hpp "void memory_fence\\(\\) {"
  "\\0 if (!planted::drops_memory_fence)")
plant(desul/atomics/Atomic_Ref.hpp "(atomic_##OP_FETCH\\()ptr_" "\\1PLANTED_CELL(\"view\", #OP_FETCH, T, ptr_)")
plant(Kokkos_Bitset.hpp "atomic_fetch_or\\(block_ptr"
  "atomic_fetch_or(PLANTED_CELL(\"bitset\", \"set\", unsigned, block_ptr)")
plant(Kokkos_ScatterView.hpp "(Kokkos::atomic_(add|max)\\()&value"
  "\\1PLANTED_CELL(\"scatter_view\", \"\\2\", ValueType, &value)")

include_directories(SYSTEM BEFORE ${headers})
_atomicheck_add_runtime(atomicheck-faulty)
_atomicheck_add_suite(atomicheck-faulty ${PROJECT_SOURCE_DIR}/unit_test/main.cpp char int unsigned double complex_double)
# With all containers, since a fault in a call shows in many of them.
set_property(TARGET atomicheck-faulty_container_kernels PROPERTY COMPILE_DEFINITIONS "")
target_link_libraries(atomicheck-faulty PRIVATE atomicheck_gtest_adapter)

add_self_test(FaultyKokkos COMMAND atomicheck-cause-tests --gtest_filter=FaultyKokkos.*
  PROPERTIES RUN_SERIAL ON TIMEOUT 3600)
