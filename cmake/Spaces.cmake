# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Sets atomicheck_spaces to those of Kokkos_DEVICES that are checked, as they appear in check ids and
# the default space first. core/atomicheck/backend/execution_spaces.hpp chooses the same ones.
string(TOLOWER "${Kokkos_DEVICES}" left_out)
set(atomicheck_spaces "")
foreach(space cuda hip sycl openmp threads serial)
  if(space IN_LIST left_out)
    list(REMOVE_ITEM left_out ${space})
    list(APPEND atomicheck_spaces ${space})
  endif()
endforeach()

foreach(space IN LISTS left_out)
  if(space STREQUAL "hpx")
    set(reason "its teams have one thread, and its tasks need not run at once")
  else()
    set(reason "atomicheck cannot tell whether the threads of this device meet")
  endif()
  message(WARNING "The space ${space} is left out: ${reason}. The other spaces are checked.")
endforeach()
if("hpx" IN_LIST left_out AND NOT "serial" IN_LIST atomicheck_spaces)
  message(FATAL_ERROR "Without hpx no host space is left. Build Kokkos with Kokkos_ENABLE_SERIAL=ON.")
endif()
