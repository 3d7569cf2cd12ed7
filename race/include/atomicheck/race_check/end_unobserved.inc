// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma pop_macro("KOKKOS_FUNCTION")
#pragma pop_macro("KOKKOS_INLINE_FUNCTION")
#pragma pop_macro("KOKKOS_FORCEINLINE_FUNCTION")
