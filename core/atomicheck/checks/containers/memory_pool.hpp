// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <string>

#include "atomicheck/checks/containers/acquisition.hpp"

namespace atomicheck::detail::containers {

// The arguments of the constructor. Those that are 0 are left out of the call.
struct PoolSizes {
  std::size_t total;
  std::size_t min_block;
  std::size_t max_block;
  std::size_t superblock;
};

// What a new pool says of itself.
struct PoolShape {
  std::size_t capacity;
  std::size_t min_block;
  std::size_t max_block;
  int superblocks;
  bool equals_its_copy;
  bool equals_the_last_pool;
  std::size_t default_capacity;
  // The addresses that Kokkos allocated for it, as a profiling tool is told them.
  std::uint64_t memory_begin;
  std::uint64_t memory_end;
};

struct PoolUsage {
  std::size_t capacity_bytes;
  std::size_t superblock_bytes;
  std::size_t max_block_bytes;
  std::size_t min_block_bytes;
  std::size_t capacity_superblocks;
  std::size_t consumed_superblocks;
  std::size_t consumed_blocks;
  std::size_t consumed_bytes;
  std::size_t reserved_blocks;
  std::size_t reserved_bytes;
};

// What superblock_state() gives.
struct Superblock {
  int block_size;
  int capacity;
  int used;
};

inline constexpr int most_superblocks = 8;

// A call on a MemoryPool inside a kernel, and what came of it. Every byte of a block is written
// once the model has accepted its place, so that a wrong one corrupts nothing, and is read when the
// block is deallocated.
struct PoolCall {
  enum class Kind : std::uint8_t { allocate, write, deallocate };

  Kind kind;
  std::uint32_t bytes;
  std::uint8_t filling = 0;
  std::uint64_t address = 0;
  std::uint32_t changed_bytes = 0;
  Superblock after[most_superblocks] = {};
};

class MemoryPoolDriver : public AcquisitionDriver {
 public:
  virtual PoolShape create(const PoolSizes& sizes) = 0;
  virtual void call(PoolCall* calls, int count, Launch launch) = 0;
  // Only for a host's pool: without a kernel.
  virtual void call_here(PoolCall call) = 0;
  virtual std::size_t block_size(std::uint64_t bytes) = 0;
  virtual PoolUsage usage() = 0;
  virtual std::string printed_state() = 0;
};

void add_memory_pool_checks(Catalog& catalog, const Site& site, MakeDriver<MemoryPoolDriver> make);

}  // namespace atomicheck::detail::containers
