# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# A Kokkos that came through add_subdirectory keeps to its own folder what an installed one tells of
# itself. The results record it, and the build depends on it.
get_target_property(kokkos_is_imported Kokkos::kokkoscore IMPORTED)
if(NOT kokkos_is_imported)
  get_target_property(kokkos_folder Kokkos::kokkoscore BINARY_DIR)
  get_directory_property(Kokkos_VERSION DIRECTORY ${kokkos_folder} DEFINITION Kokkos_VERSION)
  get_directory_property(Kokkos_DEVICES DIRECTORY ${kokkos_folder} DEFINITION KOKKOS_ENABLED_DEVICES)
  get_directory_property(Kokkos_OPTIONS DIRECTORY ${kokkos_folder} DEFINITION KOKKOS_ENABLED_OPTIONS)
  get_directory_property(Kokkos_ARCH DIRECTORY ${kokkos_folder} DEFINITION KOKKOS_ENABLED_ARCH_LIST)
  get_directory_property(Kokkos_CUDA_ARCHITECTURES DIRECTORY ${kokkos_folder} DEFINITION KOKKOS_CUDA_ARCHITECTURES)
  get_directory_property(Kokkos_HIP_ARCHITECTURES DIRECTORY ${kokkos_folder} DEFINITION KOKKOS_HIP_ARCHITECTURES)
  get_directory_property(Kokkos_CXX_COMPILER_ID DIRECTORY ${kokkos_folder} DEFINITION KOKKOS_CXX_COMPILER_ID)
endif()
