// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A space and a clock that a test drives, so that the rules of evidence need no real race.

#include "atomicheck/engine/space/host_space.hpp"

namespace atomicheck::detail {

// Every reading takes a tenth of a millisecond.
inline Effort with_fake_clock(Effort effort) {
  effort.now = [] {
    static Clock::time_point time;
    return time += std::chrono::microseconds(100);
  };
  return effort;
}

// Has the host's memory, whatever kind of threads it claims.
class FakeSpace : public Space {
 public:
  explicit FakeSpace(Agents agents, bool has_fine_grained_memory = false)
      : Space("fake", agents, has_fine_grained_memory) {}

  int concurrency() const override { return is_device() ? 256 : 2; }
  int warp_size() const override { return is_device() ? lanes : 1; }
  bool has_one_multiprocessor() const override { return multiprocessors == 1; }
  std::byte* tables(Memory memory, std::size_t size) override { return host_.tables(memory, size); }
  std::byte* cells(Memory memory, std::size_t size) override { return host_.cells(memory, size); }
  void upload(std::byte* to, std::span<const std::byte> from) override { host_.upload(to, from); }
  void download(std::span<std::byte> to, const std::byte* from) override {
    host_.download(to, from);
  }
  void copy(std::byte* to, const std::byte* from, std::size_t size) override {
    host_.copy(to, from, size);
  }
  Tally judge(const OracleArguments& oracle) override { return host_.judge(oracle); }
  int count_without_atomics(int iterations) override { return iterations - lost_updates; }

  int lanes = 32;
  int multiprocessors = 2;
  int lost_updates = 0;

 private:
  HostSpace host_{"fake", Agents::host_threads, [] { return 2; }};
};

}  // namespace atomicheck::detail
