# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
add_planted_program(atomicheck-planted-call-sites call_sites main.cpp)
set(kernels atomicheck-planted-call-sites_kernels)
# Several faults are ones that an optimiser makes, one needs infinities, and one the real stack.
target_compile_options(${kernels} PRIVATE -O2 -fno-fast-math -fno-sanitize=all)
# Merged adds are a real defect, which would fail a control and pass for a planted fault.
if(Kokkos_ENABLE_HIP)
  target_compile_options(${kernels} PRIVATE "SHELL:-mllvm -amdgpu-atomic-optimizer-strategy=None")
endif()

# Puts `macro`, which faults.hpp defines, at the start of the body that follows `signature`.
function(plant_at_start header signature macro)
  plant_in_header(${kernels} ${header} "(${signature}[^{;]*{)" "\\1 ${macro} ")
endfunction()

foreach(name atomic_load atomic_fetch_add atomic_fetch_or atomic_fetch_max atomic_fetch_min atomic_sub
             atomic_increment atomic_xor_fetch load_fence store_fence)
  string(TOUPPER ${name} macro)
  plant_at_start(Kokkos_Atomics_Desul_Wrapper.hpp " ${name} *\\((T\\* |T const\\* |\\))" FAULT_IN_${macro})
endforeach()
plant_at_start(desul/atomics/Generic.hpp "bool atomic_compare_exchange_weak" FAULT_IN_WEAK)
# An atomic View's element is the first in Kokkos 5, and the second in Kokkos 4.
plant_at_start(desul/atomics/Atomic_Ref.hpp "operator COMPD_ASGMT\\(T arg" FAULT_IN_ATOMIC_REF)
plant_at_start(View/Kokkos_ViewAtomic.hpp "operator-=" FAULT_IN_VIEW_ELEMENT)
