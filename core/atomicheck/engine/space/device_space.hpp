// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>

#include <bit>
#include <cstdint>
#include <map>
#include <memory>

#include "atomicheck/backend/backend.hpp"
#include "atomicheck/backend/trusted.hpp"
#include "atomicheck/engine/kernel/launch.hpp"
#include "atomicheck/engine/space/space.hpp"

namespace atomicheck::detail {

struct CopyWords {
  std::uint64_t* to;
  const std::uint64_t* from;

  KOKKOS_FUNCTION void operator()(int index) const { to[index] = from[index]; }
};

struct CountWithoutAtomics {
  std::uint32_t* counter;
  KOKKOS_FUNCTION void operator()(int /*index*/) const {
    trusted::store(counter, trusted::load(counter) + 1);
  }
};

template <class Execution>
class DeviceSpace final : public Space {
 public:
  explicit DeviceSpace(std::string name)
      : Space(std::move(name), Agents::device_threads, DeviceBackend::has_fine_grained_memory) {}

  int concurrency() const override { return Execution().concurrency(); }

  int warp_size() const override { return DeviceBackend::warp_size(); }
  bool has_one_multiprocessor() const override { return DeviceBackend::has_one_multiprocessor(); }
  int teams_at_once() const override { return DeviceBackend::teams_at_once(); }
  std::string lacks(Memory memory) const override { return DeviceBackend::lacks(memory); }
  std::string architecture() const override { return DeviceBackend::architecture(); }
  Link link_to(Memory memory) const override {
    if (is_on_device(memory)) return Link::local;
    return DeviceBackend::shares_atomics_with_host(memory) ? DeviceBackend::link_to_host()
                                                           : Link::no_atomics;
  }

  std::byte* tables(Memory memory, std::size_t size) override {
    return reserve(tables_[memory], memory, size);
  }
  std::byte* cells(Memory memory, std::size_t size) override {
    return reserve(cells_[memory], memory, size);
  }

  void upload(std::byte* to, std::span<const std::byte> from) override {
    Kokkos::deep_copy(bytes<Own>(to, from.size()),
                      bytes<Kokkos::HostSpace>(from.data(), from.size()));
  }

  void download(std::span<std::byte> to, const std::byte* from) override {
    Kokkos::deep_copy(bytes<Kokkos::HostSpace>(to.data(), to.size()), bytes<Own>(from, to.size()));
  }

  void copy(std::byte* to, const std::byte* from, std::size_t size) override {
    Kokkos::parallel_for("atomicheck::arm",
                         Kokkos::RangePolicy<Execution>(0, static_cast<int>(size / 8)),
                         CopyWords{reinterpret_cast<std::uint64_t*>(to),
                                   reinterpret_cast<const std::uint64_t*>(from)});
  }

  Tally judge(const OracleArguments& oracle) override {
    return launch<Execution>("atomicheck::judge", oracle.items(), oracle);
  }

  int count_without_atomics(int iterations) override {
    const Kokkos::View<std::uint32_t, Own> counter("atomicheck::counter");
    Kokkos::parallel_for("atomicheck::count", Kokkos::RangePolicy<Execution>(0, iterations),
                         CountWithoutAtomics{counter.data()});
    std::uint32_t count = 0;
    Kokkos::deep_copy(count, counter);
    return static_cast<int>(count);
  }

 private:
  using Own = typename Execution::memory_space;

  struct Buffer {
    std::shared_ptr<std::byte> start;
    std::size_t size = 0;
  };

  template <class MemorySpace>
  static auto bytes(const std::byte* start, std::size_t size) {
    return Kokkos::View<char*, MemorySpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>>(
        const_cast<char*>(reinterpret_cast<const char*>(start)), size);
  }

  static std::byte* reserve(Buffer& buffer, Memory memory, std::size_t size) {
    if (buffer.start == nullptr) Kokkos::push_finalize_hook([&buffer] { buffer = {}; });
    if (size > buffer.size) {
      buffer = {DeviceBackend::allocate(memory, std::bit_ceil(size)), std::bit_ceil(size)};
    }
    return buffer.start.get();
  }

  std::map<Memory, Buffer> tables_;
  std::map<Memory, Buffer> cells_;
};

}  // namespace atomicheck::detail
