// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Passes on what Kokkos tells its tools: labels, allocations, fences and copies. These come from
// all code, also from that which was built without the checker.

#include <Kokkos_Core.hpp>
#include <cstring>
#include <type_traits>
#include <utility>

#include "runtime.hpp"
#include "spaces.hpp"

namespace atomicheck::race {

using Events = Kokkos::Tools::Experimental::EventSet;
using SpaceHandle = Kokkos_Profiling_SpaceHandle;

// Puts `own` into a slot. A tool that the user has loaded there is still called.
template <auto slot, auto own>
void install(Events& events) {
  using Callback = std::remove_reference_t<decltype(events.*slot)>;
  static Callback tool = nullptr;
  const Callback both = [](auto... arguments) {
    if (tool != nullptr) tool(arguments...);
    own(arguments...);
  };
  if (events.*slot != both) tool = std::exchange(events.*slot, both);
}

inline void on_launch(const char* label, std::uint32_t, std::uint64_t*) { launch_announced(label); }
inline void on_launch_end(std::uint64_t) { launch_ended(); }

// For a View, Kokkos gives the address of its header and the size of its data.
inline void on_allocation(SpaceHandle, const char* label, const void* header, std::uint64_t size) {
  allocated(label, header, size);
}

inline void on_deallocation(SpaceHandle, const char*, const void* header, std::uint64_t size) {
  deallocated(header, size);
}

inline void on_copy(SpaceHandle, const char*, const void* to, SpaceHandle, const char*,
                    const void* from, std::uint64_t) {
  copy_began(to, from);
}

// The instance whose fence is running, where that is known.
inline thread_local const void* fencing_instance = nullptr;

inline void on_fence(const char* name, std::uint32_t device, std::uint64_t*) {
  using Kokkos::Tools::Experimental::DeviceType;
  // Kokkos fences around each launch when it has a tool, and only then.
  if (std::strstr(name, "Kokkos Profile Tool Fence") != nullptr) return;
  const DeviceType type = Kokkos::Tools::Experimental::identifier_from_devid(device).type;
  fenced({type == DeviceType::OpenMP   ? "openmp"
          : type == DeviceType::Serial ? "serial"
                                       : "threads",
          fencing_instance});
}

inline void install_callbacks() {
  Events events = Kokkos::Tools::Experimental::get_callbacks();
  install<&Events::begin_parallel_for, on_launch>(events);
  install<&Events::begin_parallel_reduce, on_launch>(events);
  install<&Events::begin_parallel_scan, on_launch>(events);
  install<&Events::end_parallel_for, on_launch_end>(events);
  install<&Events::end_parallel_reduce, on_launch_end>(events);
  install<&Events::end_parallel_scan, on_launch_end>(events);
  install<&Events::allocate_data, on_allocation>(events);
  install<&Events::deallocate_data, on_deallocation>(events);
  install<&Events::begin_deep_copy, on_copy>(events);
  install<&Events::end_deep_copy, copy_ended>(events);
  install<&Events::begin_fence, on_fence>(events);
  Kokkos::Tools::Experimental::set_callbacks(events);
}

inline const bool is_connected = [] {
  using Space = Kokkos::DefaultExecutionSpace;
  Build build;
  build.kokkos_version = KOKKOS_VERSION;
  build.default_space = Space::name();
  build.header_size = sizeof(Kokkos::Impl::SharedAllocationHeader);
#if KOKKOS_VERSION >= 40700 && !defined(KOKKOS_ENABLE_IMPL_VIEW_LEGACY)
  build.has_mdspan_views = true;
#endif
  build.install_callbacks = install_callbacks;
#ifdef __clang__
  build.compiler = {"Clang", __clang_major__, __clang_minor__, __clang_patchlevel__};
#else
  build.compiler = {"GNU", __GNUC__, __GNUC_MINOR__, __GNUC_PATCHLEVEL__};
#endif
  connect(build);
  return true;
}();

// Kokkos's own, whose names the two below have taken.
#pragma GCC visibility push(default)
void initialize_kokkos(int&, char*[]) asm("_ZN6Kokkos10initializeERiPPc");
void initialize_kokkos(const Kokkos::InitializationSettings&) asm(
    "_ZN6Kokkos10initializeERKNS_22InitializationSettingsE");
#pragma GCC visibility pop

}  // namespace atomicheck::race

// A tool that Kokkos loads replaces all callbacks.
inline void Kokkos::initialize(int& argc, char* argv[]) {
  atomicheck::race::initialize_kokkos(argc, argv);
  atomicheck::race::install_callbacks();
}

inline void Kokkos::initialize(const InitializationSettings& settings) {
  atomicheck::race::initialize_kokkos(settings);
  atomicheck::race::install_callbacks();
}
