// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Kokkos's lock-free containers read plainly what they update atomically, by design. The functions
// that are declared up to end_unobserved.inc get no hooks.
#pragma push_macro("KOKKOS_FUNCTION")
#pragma push_macro("KOKKOS_INLINE_FUNCTION")
#pragma push_macro("KOKKOS_FORCEINLINE_FUNCTION")
#undef KOKKOS_FUNCTION
#undef KOKKOS_INLINE_FUNCTION
#undef KOKKOS_FORCEINLINE_FUNCTION
#define KOKKOS_FUNCTION __attribute__((no_sanitize("thread")))
#define KOKKOS_INLINE_FUNCTION KOKKOS_FUNCTION inline
#define KOKKOS_FORCEINLINE_FUNCTION KOKKOS_FUNCTION inline
