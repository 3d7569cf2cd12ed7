// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "atomicheck/engine/space/space.hpp"

namespace atomicheck::detail {

// Any space whose threads use the host's memory.
class HostSpace final : public Space {
 public:
  // A launch in which each of the first `count` threads stores its id.
  using Launch = void (*)(int count, pid_t* ids);

  HostSpace(std::string name, Agents agents, int (*count_threads)(), Launch store_ids = nullptr,
            int (*count)(int, std::uint32_t*) = nullptr)
      : Space(std::move(name), agents),
        count_threads_(count_threads),
        store_ids_(store_ids),
        count_(count) {}

  int concurrency() const override { return count_threads_(); }
  int usable_threads() const override;
  ThreadIds thread_ids() const override;
  void use_only_two_threads(bool only_two) override { only_two_ = only_two; }
  std::byte* tables(Memory /*memory*/, std::size_t size) override { return tables_.last(size); }
  std::byte* cells(Memory /*memory*/, std::size_t size) override { return cells_.last(size); }
  void upload(std::byte* to, std::span<const std::byte> from) override;
  void download(std::span<std::byte> to, const std::byte* from) override;
  void copy(std::byte* to, const std::byte* from, std::size_t size) override;
  Tally judge(const OracleArguments& oracle) override;

  int count_without_atomics(int iterations) override {
    std::uint32_t counter = 0;
    return count_(iterations, &counter);
  }

 private:
  // Ends at a page that cannot be read, so that an access past the last cell crashes its check.
  class Buffer {
   public:
    Buffer() = default;
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    ~Buffer() { release(); }

    std::byte* last(std::size_t size);

   private:
    void release();

    std::byte* start_ = nullptr;
    std::size_t usable_ = 0;
  };

  int (*count_threads_)();
  Launch store_ids_;
  int (*count_)(int, std::uint32_t*);
  bool only_two_ = false;
  Buffer tables_;
  Buffer cells_;
};

}  // namespace atomicheck::detail
