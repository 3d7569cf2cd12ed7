// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <map>

#include "atomicheck/checks/containers/memory_pool.hpp"
#include "atomicheck/checks/containers/sequence.hpp"

namespace atomicheck::detail::containers {

// Makes each call on a MemoryPool and on its model. The pool chooses a block's superblock, and the
// model says whether that choice, or a refusal, was allowed.
class PoolRun {
 public:
  PoolRun(const Site& site, MakeDriver<MemoryPoolDriver> make);

  void start(const PoolSizes& asked);
  void allocate(std::size_t bytes, int count);
  // Does nothing after a failure.
  void write_blocks(std::vector<PoolCall> allocations);
  // Every `step`-th of the held blocks, from the `first` on.
  void deallocate(std::size_t first, std::size_t step);
  void compare_statistics(Model model);
  // That `bytes` at `address` lie in the pool, and are aligned.
  void check_place(std::uint64_t address, std::size_t bytes);

  std::vector<PoolCall> run(const std::vector<PoolCall>& calls, Launch launch);
  MemoryPoolDriver& driver() { return *pool_; }
  // As the constructor has rounded them up and filled them in.
  const PoolSizes& sizes() const { return sizes_; }

  Transcript transcript;

 private:
  struct Block {
    std::uint32_t bytes;
    std::size_t size;
    int superblock;
    int name;
  };

  void judge_allocation(const PoolCall& call, std::size_t size, int name);
  // Takes over the states after a call, in which only `changed` may have gained `blocks`.
  void follow(const PoolCall& call, int changed, int blocks);

  std::unique_ptr<MemoryPoolDriver> pool_;
  Buffer<PoolCall> calls_;
  PoolSizes sizes_{};
  PoolShape shape_{};
  std::vector<Superblock> superblocks_;
  std::map<std::uint64_t, Block> held_;
  int names_ = 0;
  std::uint64_t lowest_ = 0;
  std::uint64_t highest_ = 0;
};

}  // namespace atomicheck::detail::containers
