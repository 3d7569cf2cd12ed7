// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <algorithm>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "atomicheck/engine/check.hpp"
#include "atomicheck/engine/oracle/expectations.hpp"
#include "atomicheck/engine/space/together.hpp"
#include "atomicheck/hardware/memory.hpp"

namespace atomicheck::detail {

// An execution space as untemplated code sees it. Its virtual functions may not be
// used before Kokkos is initialised.
class Space {
 public:
  enum class Agents : std::uint8_t { one_thread, host_threads, device_threads };

  Space(std::string name, Agents agents, bool has_fine_grained_memory = false)
      : name_(std::move(name)),
        agents_(agents),
        has_fine_grained_memory_(has_fine_grained_memory) {}
  Space(const Space&) = delete;
  Space& operator=(const Space&) = delete;
  virtual ~Space() = default;

  const std::string& name() const { return name_; }
  Agents agents() const { return agents_; }
  bool is_device() const { return agents_ == Agents::device_threads; }

  std::vector<Memory> kinds_of_memory() const {
    if (!has_fine_grained_memory_)
      return {Memory::own, Memory::managed, Memory::pinned, Memory::registered};
    return {Memory::own,         Memory::managed,      Memory::pinned,     Memory::registered,
            Memory::fine_device, Memory::fine_managed, Memory::fine_pinned};
  }
  // Where the host and a running kernel see each other's plain stores.
  Memory memory_for_flags() const {
    return has_fine_grained_memory_ ? Memory::fine_pinned : Memory::pinned;
  }

  std::string why_no_race() const {
    return agents_ == Agents::one_thread ? "the space has only one thread" : "";
  }

  virtual int concurrency() const = 0;
  // How many of its threads can run at once.
  virtual int usable_threads() const { return concurrency(); }
  // Of those threads, as far as they outlive a launch. A device has none.
  virtual ThreadIds thread_ids() const { return {}; }
  // Fewer threads meet more easily on a busy host.
  virtual void use_only_two_threads(bool /*only_two*/) {}
  virtual int warp_size() const { return 1; }
  virtual bool has_one_multiprocessor() const { return false; }
  virtual int teams_at_once() const { return INT_MAX; }
  // Whether it is a device whose teams each run on one core of a processor.
  bool is_cpu_device() const { return teams_at_once() != INT_MAX; }
  bool is_gpu() const { return is_device() && !is_cpu_device(); }
  // Why cells cannot live there; empty if they can.
  virtual std::string lacks(Memory /*memory*/) const { return {}; }
  // These two tell what is promised: see memory_promises.hpp.
  virtual std::string architecture() const { return {}; }
  virtual Link link_to(Memory /*memory*/) const { return Link::local; }

  // Two buffers that are kept between checks, since allocating on a device is slow. Each call
  // invalidates what the last one returned. Sizes are multiples of `cache_line`.
  virtual std::byte* tables(Memory memory, std::size_t size) = 0;
  virtual std::byte* cells(Memory memory, std::size_t size) = 0;

  virtual void upload(std::byte* to, std::span<const std::byte> from) = 0;
  virtual void download(std::span<std::byte> to, const std::byte* from) = 0;
  // Within the space. Done before the next launch starts.
  virtual void copy(std::byte* to, const std::byte* from, std::size_t size) = 0;
  virtual Tally judge(const OracleArguments& oracle) = 0;

  // Adds one to a counter in each iteration of a launch, with no atomic, and returns the count.
  virtual int count_without_atomics(int iterations) { return iterations; }

  // The share of its full time that a check waits for evidence. After checks whose threads did not
  // meet, the rest give up sooner.
  double evidence_wait_share() const { return 1.0 / (1 + inconclusive_ * inconclusive_); }
  void record_conclusive(bool is) { inconclusive_ = is ? 0 : std::min(inconclusive_ + 1, 10); }

 private:
  std::string name_;
  Agents agents_;
  bool has_fine_grained_memory_;
  int inconclusive_ = 0;  // checks in a row
};

// Lays arrays end to end, so that they reach a device in one copy.
class UploadBuffer {
 public:
  template <class Items>
  std::size_t add(const Items& items) {
    const auto bytes = std::as_bytes(std::span(items));
    const std::size_t offset = reserve(bytes.size());
    if (!bytes.empty()) std::memcpy(&bytes_[offset], bytes.data(), bytes.size());
    return offset;
  }

  std::size_t reserve(std::size_t size) {
    const std::size_t offset = bytes_.size();
    bytes_.resize(offset + whole_lines(size));
    return offset;
  }

  std::byte* send(Space& space, Memory memory = Memory::own) const {
    std::byte* base = space.tables(memory, bytes_.size());
    space.upload(base, bytes_);
    return base;
  }

  static std::size_t whole_lines(std::size_t size) {
    return (size + cache_line - 1) / cache_line * cache_line;
  }

 private:
  std::vector<std::byte> bytes_;
};

}  // namespace atomicheck::detail
