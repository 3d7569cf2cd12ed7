// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// What Kokkos tells its tools about memory and waiting.

#include "race/launch/launch.hpp"
#include "race/memory/allocations.hpp"
#include "race/rules/accesses.hpp"
#include "race/rules/unfinished.hpp"

namespace atomicheck::race {
namespace {

// What a copy does on a host says nothing of a GPU, so its accesses are not the application's.
constinit thread_local int copies = 0;
constinit thread_local bool is_in_asynchronous_copy = false;

// Holds the lock, and keeps the checker's own work from being taken for the host's.
class HostEvent {
 public:
  HostEvent() : lock_(checker_mutex), is_in_launch_(is_in_launch()), former_(mode) {
    mode = is_in_launch_ ? Mode::paused : Mode::idle;
  }
  ~HostEvent() {
    mode = is_in_launch_ ? former_ : copies > 0 || unfinished.is_empty() ? Mode::idle : Mode::host;
  }
  HostEvent(const HostEvent&) = delete;
  HostEvent& operator=(const HostEvent&) = delete;

 private:
  std::lock_guard<std::recursive_mutex> lock_;
  bool is_in_launch_;
  Mode former_;
};

}  // namespace

void allocated(const char* label, const void* header, std::size_t size) {
  const HostEvent event;
  const auto block = reinterpret_cast<Address>(header);
  const bool is_padded = std::exchange(padded_block, 0) == block;
  // Kokkos 4.1 pads its blocks for their alignment, by at least a pointer.
  const std::size_t margin = is_padded ? block_padding : build.kokkos_version < 40200 ? 8 : 0;
  shadow.forget(block, build.header_size + size + margin);
  Unfinished::watch(block, build.header_size + size);
  allocations.add({label, block, size, 0, margin, site_of(current_stack())});
}

void deallocated(const void* header, std::size_t size) {
  const HostEvent event;
  const auto block = reinterpret_cast<Address>(header);
  if (is_in_launch()) finish_last_store();
  unfinished.forget(block, build.header_size + size);
  if (const auto allocation = allocations.around(block))
    shadow.forget(block, allocation->end() + allocation->margin_after - block);
  allocations.remove(block);
}

void fenced(const Instance& instance) {
  if (is_in_launch() || is_in_asynchronous_copy) return;
  const HostEvent event;
  unfinished.fence(instance);
}

void copy_began(const void* to, const void* from) {
  const HostEvent event;
  ++copies;
  allocations.find_headers(build.header_size);
  if (to != from) return;
  if (const auto allocation = allocations.around(reinterpret_cast<Address>(to)))
    allocation->is_mirrored = true;
}

void copy_ended() {
  const HostEvent event;
  copies = std::max(copies - 1, 0);
}

void asynchronous_copy_began() { is_in_asynchronous_copy = true; }

void asynchronous_copy_ended(const AsynchronousCopy& copy) {
  is_in_asynchronous_copy = false;
  if (is_in_launch()) return;
  const HostEvent event;
  unfinished.add_copy(copy);
}

}  // namespace atomicheck::race
