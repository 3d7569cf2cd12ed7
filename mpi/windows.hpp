// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Memory that each rank owns and all ranks of its host can reach.

#include <Kokkos_Core.hpp>

#include <array>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "atomicheck/backend/backend.hpp"
#include "atomicheck/engine/space/spaces.hpp"
#include "atomicheck/runner/runtime.hpp"
#include "mpi/node.hpp"

namespace atomicheck::detail::mpi {

template <class Execution>
inline constexpr std::size_t window_size = std::size_t{runs_on_host<Execution> ? 16 : 256} << 20;

struct Window {
  std::byte* start = nullptr;
  Link link = Link::local;
  std::string why_closed = {};  // to this rank; empty if it is open
};

// By kind of memory, and then by owner.
template <class Execution>
inline std::map<Memory, std::vector<Window>> windows;

template <class Execution>
const Window& window_of(int owner, Memory memory = Memory::own) {
  return windows<Execution>.at(memory).at(owner);
}

// Between AMD's GPUs only fine-grained memory is atomic.
template <class Execution>
std::vector<Memory> kinds_of_window() {
  std::vector<Memory> kinds = space_of<Execution>().kinds_of_memory();
  std::erase_if(kinds, [](Memory memory) { return !is_on_device(memory); });
  return kinds;
}

// A benchmark needs all windows, in Kokkos's own kind of memory. Checks skip one that is closed.
enum class Purpose { checks, benchmark };

// The default host space, and a CUDA or HIP device.
template <class Visitor>
void for_each_shared_space(const Visitor& visit) {
  if constexpr (has_memory_handles) visit(std::type_identity<DefaultExecution>{});
  visit(std::type_identity<HostExecution>{});
}

// Collective. `address` is that of this rank's GPU.
inline std::vector<Window> share_device_memory(std::size_t size, Memory memory,
                                               const std::string& address, Purpose purpose) {
  const SharedAllocation own = DeviceBackend::allocate_for_processes(size, memory);
  const std::vector<std::byte> handles = gather(own.handle);
  std::array<char, 64> padded{};
  address.copy(padded.data(), padded.size() - 1);
  const std::vector<std::byte> addresses = gather(std::as_bytes(std::span(padded)));

  std::vector<Window> all(place().local_count, Window{own.start});
  for (int rank = 0; rank < place().local_count; ++rank) {
    if (rank == place().local_index) continue;
    try {
      all[rank] = {DeviceBackend::open_allocation(
                       std::span(handles).subspan(rank * own.handle.size(), own.handle.size())),
                   DeviceBackend::link_to_peer(
                       reinterpret_cast<const char*>(&addresses[rank * padded.size()]))};
    } catch (const std::runtime_error& error) {
      const std::string why =
          "cannot open the GPU memory of rank " + std::to_string(rank) + ": " + error.what();
      if (purpose == Purpose::benchmark) throw std::runtime_error(why);
      all[rank] = {nullptr, Link::unknown, why};
    }
  }
  return all;
}

// Collective. Runs `body` on the first rank of the host, with Kokkos running and the windows open.
inline int drive_with_windows(Purpose purpose, const std::vector<std::string>& kokkos_flags,
                              Environment& environment, const std::function<int()>& body) {
  start_kokkos(kokkos_flags, environment);
  using Host = HostExecution;
  for (std::byte* start : share_host_memory(window_size<Host>))
    windows<Host>[Memory::own].push_back({start});
  using Device = DefaultExecution;
  for (const Memory memory : kinds_of_window<Device>()) {
    if (has_memory_handles && (purpose == Purpose::checks || memory == Memory::own)) {
      windows<Device>[memory] =
          share_device_memory(window_size<Device>, memory, environment.device, purpose);
    }
  }
  const int code = drive(body);
  stop_kokkos();
  return code;
}

}  // namespace atomicheck::detail::mpi
