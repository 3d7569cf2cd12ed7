// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Passes on what Kokkos tells its tools: labels, allocations, fences and copies. These come from
// all code, also from that which was built without the checker.

#include <Kokkos_Core.hpp>
#include <cstring>

#include "runtime.hpp"
#include "spaces.hpp"

namespace atomicheck::race {

// A tool that the user loads is still called. `Own` is a type with the checker's callback.
template <auto slot, class Own>
struct Callback;

template <class Own, class... Arguments,
          void (*Kokkos::Tools::Experimental::EventSet::*slot)(Arguments...)>
struct Callback<slot, Own> {
  static inline void (*tool)(Arguments...) = nullptr;

  static void call(Arguments... arguments) {
    if (tool != nullptr) tool(arguments...);
    Own::call(arguments...);
  }

  static void install(Kokkos::Tools::Experimental::EventSet& events) {
    if (events.*slot == call) return;
    tool = events.*slot;
    events.*slot = call;
  }
};

struct OnLaunch {
  static void call(const char* label, std::uint32_t, std::uint64_t*) { launch_announced(label); }
};

struct OnLaunchEnd {
  static void call(std::uint64_t) { launch_ended(); }
};

struct OnAllocation {
  // For a View, Kokkos gives the address of its header and the size of its data.
  static void call(Kokkos_Profiling_SpaceHandle, const char* label, const void* header,
                   std::uint64_t size) {
    allocated(label, header, size);
  }
};

struct OnDeallocation {
  static void call(Kokkos_Profiling_SpaceHandle, const char*, const void* header,
                   std::uint64_t size) {
    deallocated(header, size);
  }
};

struct OnCopy {
  static void call(Kokkos_Profiling_SpaceHandle, const char*, const void* to,
                   Kokkos_Profiling_SpaceHandle, const char*, const void* from, std::uint64_t) {
    copy_began(to, from);
  }
};

struct OnCopyEnd {
  static void call() { copy_ended(); }
};

// The instance whose fence is running, where that is known.
inline thread_local const void* fencing_instance = nullptr;

struct OnFence {
  static void call(const char* name, std::uint32_t device, std::uint64_t*) {
    using Kokkos::Tools::Experimental::DeviceType;
    // Kokkos fences around each launch when it has a tool, and only then.
    if (std::strstr(name, "Kokkos Profile Tool Fence") != nullptr) return;
    const DeviceType type = Kokkos::Tools::Experimental::identifier_from_devid(device).type;
    fenced({type == DeviceType::OpenMP   ? "openmp"
            : type == DeviceType::Serial ? "serial"
                                         : "threads",
            fencing_instance});
  }
};

inline void install_callbacks() {
  using Events = Kokkos::Tools::Experimental::EventSet;
  Events events = Kokkos::Tools::Experimental::get_callbacks();
  Callback<&Events::begin_parallel_for, OnLaunch>::install(events);
  Callback<&Events::begin_parallel_reduce, OnLaunch>::install(events);
  Callback<&Events::begin_parallel_scan, OnLaunch>::install(events);
  Callback<&Events::end_parallel_for, OnLaunchEnd>::install(events);
  Callback<&Events::end_parallel_reduce, OnLaunchEnd>::install(events);
  Callback<&Events::end_parallel_scan, OnLaunchEnd>::install(events);
  Callback<&Events::allocate_data, OnAllocation>::install(events);
  Callback<&Events::deallocate_data, OnDeallocation>::install(events);
  Callback<&Events::begin_deep_copy, OnCopy>::install(events);
  Callback<&Events::end_deep_copy, OnCopyEnd>::install(events);
  Callback<&Events::begin_fence, OnFence>::install(events);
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
