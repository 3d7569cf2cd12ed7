// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "race/launch/launch.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <cstring>
#include <exception>

#include "race/launch/trial.hpp"
#include "race/memory/arena.hpp"
#include "race/memory/shadow.hpp"
#include "race/order/synchronisation.hpp"
#include "race/report/process.hpp"
#include "race/report/settings.hpp"
#include "race/rules/accesses.hpp"
#include "race/rules/atomic_costs.hpp"
#include "race/rules/atomics.hpp"
#include "race/rules/findings.hpp"
#include "race/rules/unfinished.hpp"

namespace atomicheck::race {
namespace {

// The launch that Kokkos has announced on this thread, until the checker takes it.
struct Announcement {
  std::string label;
  bool is_open = false;
};

Announcement& announcement() {
  static constinit thread_local Announcement* own = nullptr;  // Kokkos may launch during exit
  if (own == nullptr) own = new Announcement;
  return *own;
}

void note_unchecked(Kernel& kernel, const char* why) {
  ++kernel.unchecked_launches;
  kernel.why_unchecked = why;
}

bool has_hooks(const Launch& launch) {
  volatile char byte = 0;
  const Mode former = std::exchange(mode, Mode::probe);
  launch.write_byte(&byte);
  return std::exchange(mode, former) != Mode::probe;
}

}  // namespace

bool is_kokkos_own(const std::string& label) {
  // A reduction without a label is named after Kokkos's wrapper of the application's functor.
  if (label.starts_with("Kokkos::Impl::CombinedFunctorReducer<")) return false;
  return label.starts_with("Kokkos::View") || label.starts_with("Kokkos::Impl::");
}

void connect(const Build& application) {
  build = application;
  build.install_callbacks();
}

void launch_announced(const char* label) {
  if (!is_in_launch()) announcement() = {label, true};
}

void launch_ended() {
  Announcement& last = announcement();
  if (is_in_launch() || !std::exchange(last.is_open, false) || is_kokkos_own(last.label)) return;
  const std::lock_guard lock(checker_mutex);
  Kernel& kernel = kernels[{last.label, nullptr}];
  if (kernel.launches++ == 0) {
    kernel.label = last.label;
    kernel.space = build.default_space;
    std::ranges::transform(kernel.space, kernel.space.begin(), ::tolower);
  }
  note_unchecked(kernel, "built without the checker");
}

LaunchScope::LaunchScope(const Launch& launch, const void* body)
    : lock_(checker_mutex), former_(std::exchange(mode, Mode::paused)) {
  if (build.install_callbacks != nullptr) build.install_callbacks();
  // The nodes of a graph, and some of Kokkos's own launches, are not announced.
  Announcement& last = announcement();
  const std::string label = std::exchange(last.is_open, false) ? last.label : "(no label)";
  Kernel& kernel = kernels[{label, body}];
  if (kernel.launches++ == 0) {
    kernel.label = label;
    kernel.space = launch.instance.space;
    kernel.site = site_of(current_stack());
  }
  if (!has_hooks(launch))
    note_unchecked(kernel, "compiled without the checker's -fsanitize=thread");

  allocations.find_headers(build.header_size);
  if (unfinished.is_empty()) shadow.forget_all();
  running = {};
  counts_atomics = settings().gpu != nullptr && !launch.in_order;
  running.launch = &launch;
  running.kernel = &kernel;
  running.functor = reinterpret_cast<Address>(launch.functor);
  running.unwritten_functor_size = launch.functor_size;
  running.host_stack = reinterpret_cast<Address>(__builtin_frame_address(0));
  running.is_beside_other_instance = unfinished.has_work_beside(launch.instance);
}

void LaunchScope::start(const TeamShape& shape) {
  arena.values(0);
  running.private_start = arena.start();
  // Without teams there is one value, which all iterations share by right.
  running.private_size = Arena::stacks_size + (shape.size == 0 ? Arena::values_size : 0);
  forget_all_lane_locals();
  shadow.empty_cache();
  actors.begin_launch(shape);
  synchronisation.begin_launch();
  forget_checks_and_acts();
}

LaunchScope::~LaunchScope() {
  mode = Mode::paused;
  finish_last_store();
  if (std::uncaught_exceptions() > exceptions_ &&
      running.kernel->unchecked_launches < running.kernel->launches)
    note_unchecked(*running.kernel, "ended by an exception");
  if (counts_atomics) end_counting_launch();
  unfinished.add_launch(*running.launch, *running.kernel);
  running = {};
  findings.end_launch();
  free_all_tokens();
  report_progress();
  mode = unfinished.is_empty() ? former_ : Mode::host;
}

void end_actor() {
  finish_last_store();
  end_checks_of_actor();
  if (holds_thread_numbers) release_thread_numbers();
  if (trial::ends_with_actor) trial::finish();
}

OwnMemory own_memory(std::size_t size) {
  constexpr std::size_t alignment = 128;
  void* const memory = std::aligned_alloc(alignment, (size / alignment + 1) * alignment);
  if (memory == nullptr) throw std::bad_alloc();
  return {std::memset(memory, 0, size), std::free};
}

Unobserved::Unobserved()
    : former_(static_cast<std::uint8_t>(
          std::exchange(mode, mode == Mode::kernel ? Mode::paused : mode))) {}

Unobserved::~Unobserved() { mode = static_cast<Mode>(former_); }

void note_arbitrary_choice() {
  if (!is_in_launch()) return;
  running.made_arbitrary_choice = true;
  identify_thread();
}

}  // namespace atomicheck::race
