// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/memory_pool_run.hpp"

#include <algorithm>
#include <bit>

namespace atomicheck::detail::containers {
namespace {

PoolSizes completed(PoolSizes sizes) {
  if (sizes.min_block == 0) {
    sizes.superblock = std::min<std::size_t>(sizes.total, 1 << 20);
    sizes.min_block = 64;
    sizes.max_block = std::min<std::size_t>(sizes.total, 4096);
  }
  if (sizes.superblock == 0) sizes.superblock = sizes.total;
  if (sizes.max_block == 0) sizes.max_block = sizes.superblock;
  const std::size_t superblock = std::bit_ceil(sizes.superblock);
  return {(sizes.total + superblock - 1) / superblock * superblock, std::bit_ceil(sizes.min_block),
          std::bit_ceil(sizes.max_block), superblock};
}

std::uint8_t filling_of(int name) { return static_cast<std::uint8_t>(1 + name % 254); }

}  // namespace

PoolRun::PoolRun(const Site& site, MakeDriver<MemoryPoolDriver> make)
    : pool_(make()), calls_(site) {}

void PoolRun::start(const PoolSizes& asked) {
  transcript = {};
  const std::array arguments{asked.total, asked.min_block, asked.max_block, asked.superblock};
  const auto given = static_cast<int>(std::ranges::find(arguments, 0U) - arguments.begin());
  transcript.call("MemoryPool pool(memory_space, ", listed(arguments, given), ");");
  shape_ = pool_->create(asked);
  sizes_ = completed(asked);
  held_.clear();
  names_ = 0;
  lowest_ = UINT64_MAX;
  highest_ = 0;
  const auto count = static_cast<int>(sizes_.total / sizes_.superblock);
  transcript.expect(shape_.capacity, sizes_.total, "pool.capacity()");
  transcript.expect(shape_.min_block, sizes_.min_block, "pool.min_block_size()");
  transcript.expect(shape_.max_block, sizes_.max_block, "pool.max_block_size()");
  transcript.expect(shape_.superblocks, count, "pool.number_of_superblocks()");
  transcript.expect(shape_.equals_its_copy, true, "pool == MemoryPool(pool)");
  transcript.expect(shape_.equals_the_last_pool, false, "pool == another_pool");
  transcript.expect(shape_.default_capacity, std::size_t{0}, "MemoryPool().capacity()");
  for (const std::uint64_t bytes :
       {std::uint64_t{sizes_.max_block + 1}, (std::uint64_t{1} << 32) + 1})
    transcript.expect(pool_->block_size(bytes), std::size_t{0}, "allocate_block_size(", bytes, ')');
  superblocks_.assign(std::min(count, most_superblocks), {});
  if (transcript.failed()) return;
  transcript.call("pool.deallocate(nullptr, 0);");
  follow(run({{PoolCall::Kind::deallocate, 0}}, Launch::in_order).front(), -1, 0);
}

void PoolRun::allocate(std::size_t bytes, int count) {
  transcript.call("void* p", names_, " = pool.allocate(", bytes, ");", further(count));
  const std::size_t size = std::max(std::bit_ceil(bytes), sizes_.min_block);
  // No block is given for 0 bytes, so there is no size to ask for.
  if (bytes > 0)
    transcript.expect(pool_->block_size(bytes), size, "allocate_block_size(", bytes, ')');
  std::vector<PoolCall> calls(count, {PoolCall::Kind::allocate, static_cast<std::uint32_t>(bytes)});
  for (int i = 0; i < count; ++i) calls[i].filling = filling_of(names_ + i);
  calls = run(calls, Launch::in_order);
  for (const PoolCall& call : calls) {
    if (!transcript.failed()) judge_allocation(call, size, names_++);
  }
  write_blocks(calls);
}

void PoolRun::write_blocks(std::vector<PoolCall> allocations) {
  std::erase_if(allocations, [](const PoolCall& call) { return call.address == 0; });
  if (transcript.failed() || allocations.empty()) return;
  for (PoolCall& call : allocations) call.kind = PoolCall::Kind::write;
  run(allocations, Launch::in_parallel);
}

void PoolRun::judge_allocation(const PoolCall& call, std::size_t size, int name) {
  bool has_room = false;
  bool has_larger_block = false;
  int chosen = -1;
  for (int which = 0; which < std::ssize(superblocks_); ++which) {
    const Superblock& before = superblocks_[which];
    const auto block_size = static_cast<std::size_t>(before.block_size);
    has_room |= before.used == 0 || (before.used < before.capacity && block_size == size);
    has_larger_block |= before.used < before.capacity && block_size > size;
    if (call.after[which].used > before.used) chosen = which;
  }
  if (call.address == 0) {
    transcript.require(call.bytes == 0 || !(has_room || has_larger_block), 'p', name,
                       " is null, though a superblock has room for it");
    return follow(call, -1, 0);
  }
  transcript.require(call.bytes != 0, "a block of no bytes is not null");
  transcript.require(chosen >= 0, "superblock_state() does not count p", name);
  if (transcript.failed()) return;
  follow(call, chosen, 1);
  // A larger block is the last resort.
  const auto granted = static_cast<std::size_t>(superblocks_[chosen].block_size);
  transcript.require(has_room ? granted == size : granted > size, 'p', name, " is a block of ",
                     granted, " bytes");
  check_place(call.address, granted);
  const auto next = held_.lower_bound(call.address);
  if (next != held_.end())
    transcript.require(call.address + granted <= next->first, 'p', name, " overlaps p",
                       next->second.name);
  if (next != held_.begin()) {
    const auto& [address, block] = *std::prev(next);
    transcript.require(address + block.size <= call.address, 'p', name, " overlaps p", block.name);
  }
  held_.emplace_hint(next, call.address, Block{call.bytes, granted, chosen, name});
}

void PoolRun::deallocate(std::size_t first, std::size_t step) {
  if (held_.empty()) return;
  first %= held_.size();
  std::vector<PoolCall> calls;
  std::size_t place = 0;
  for (const auto& [address, block] : held_) {
    if (place >= first && (place - first) % step == 0)
      calls.push_back({PoolCall::Kind::deallocate, block.bytes, filling_of(block.name), address});
    ++place;
  }
  transcript.call("pool.deallocate(p", held_.at(calls.front().address).name, ", ",
                  calls.front().bytes, ");", further(calls.size()));
  for (const PoolCall& call : run(calls, Launch::in_order)) {
    const Block block = held_.extract(call.address).mapped();
    transcript.require(call.changed_bytes == 0, call.changed_bytes, " bytes of p", block.name,
                       " changed while it was held");
    follow(call, block.superblock, -1);
  }
}

void PoolRun::follow(const PoolCall& call, int changed, int blocks) {
  for (int which = 0; which < std::ssize(superblocks_); ++which) {
    const Superblock& after = call.after[which];
    Superblock& state = superblocks_[which];
    transcript.expect(after.used, state.used + (which == changed ? blocks : 0),
                      "the number of blocks in use in superblock ", which);
    if (state.used != 0)
      transcript.expect(after.block_size, state.block_size, "the block size of superblock ", which);
    const auto size = static_cast<std::size_t>(after.block_size);
    transcript.require(size >= sizes_.min_block && size * after.capacity == sizes_.superblock &&
                           (size <= sizes_.max_block || size == sizes_.superblock),
                       "superblock ", which, " has room for ", after.capacity, " blocks of ", size,
                       " bytes");
    state = after;
  }
}

void PoolRun::check_place(std::uint64_t address, std::size_t bytes) {
  const std::size_t alignment = std::min<std::size_t>(sizes_.min_block, 32);
  transcript.require(address % alignment == 0, "a block is not aligned to ", alignment, " bytes");
  transcript.require(address >= shape_.memory_begin && address + bytes <= shape_.memory_end,
                     "a block lies outside the memory that the pool has allocated");
  lowest_ = std::min(lowest_, address);
  highest_ = std::max(highest_, address + bytes);
  transcript.require(highest_ - lowest_ <= sizes_.total, "blocks span more than the capacity");
}

void PoolRun::compare_statistics(Model model) {
  if (transcript.failed()) return;
  PoolUsage wanted{};
  wanted.capacity_bytes = sizes_.total;
  wanted.superblock_bytes = sizes_.superblock;
  wanted.max_block_bytes = sizes_.max_block;
  wanted.min_block_bytes = sizes_.min_block;
  wanted.capacity_superblocks = superblocks_.size();
  std::vector<std::size_t> printed{sizes_.total, sizes_.superblock};
  for (std::size_t which = 0; which < superblocks_.size(); ++which) {
    const auto size = static_cast<std::size_t>(superblocks_[which].block_size);
    const auto capacity = static_cast<std::size_t>(superblocks_[which].capacity);
    const auto used = static_cast<std::size_t>(superblocks_[which].used);
    // So looks a superblock that is not assigned to any size.
    if (capacity == 1 && used == 0) continue;
    printed.insert(printed.end(), {which, superblocks_.size(), size, used, capacity});
    if (capacity == 1 && model == Model::with_defect) continue;
    wanted.consumed_superblocks += 1;
    wanted.consumed_blocks += used;
    wanted.consumed_bytes += used * size;
    wanted.reserved_blocks += capacity - used;
    wanted.reserved_bytes += (capacity - used) * size;
  }
  const PoolUsage usage = pool_->usage();
  const auto compare = [&](std::size_t PoolUsage::*member, const char* name) {
    transcript.expect(usage.*member, wanted.*member, name, " of get_usage_statistics()");
  };
  compare(&PoolUsage::consumed_blocks, "consumed_blocks");
  compare(&PoolUsage::consumed_bytes, "consumed_bytes");
  compare(&PoolUsage::consumed_superblocks, "consumed_superblocks");
  compare(&PoolUsage::reserved_blocks, "reserved_blocks");
  compare(&PoolUsage::reserved_bytes, "reserved_bytes");
  compare(&PoolUsage::capacity_bytes, "capacity_bytes");
  compare(&PoolUsage::capacity_superblocks, "capacity_superblocks");
  compare(&PoolUsage::superblock_bytes, "superblock_bytes");
  compare(&PoolUsage::max_block_bytes, "max_block_bytes");
  compare(&PoolUsage::min_block_bytes, "min_block_bytes");
  const std::string state = pool_->printed_state();
  transcript.require(numbers_in(state) == printed, "print_state() prints ", state);
}

std::vector<PoolCall> PoolRun::run(const std::vector<PoolCall>& calls, Launch launch) {
  pool_->call(calls_.upload(calls), static_cast<int>(calls.size()), launch);
  return calls_.download();
}

}  // namespace atomicheck::detail::containers
