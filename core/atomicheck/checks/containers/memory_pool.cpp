// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <algorithm>
#include <bit>

#include "atomicheck/checks/containers/acquisition.hpp"
#include "atomicheck/checks/containers/sequence.hpp"

namespace atomicheck::detail::containers {
namespace {

class MemoryPoolRun {
 public:
  enum StepKind : int { create, allocate, deallocate };

  // With `fills_superblocks` the largest block is a whole superblock, as it is by default.
  MemoryPoolRun(const Site& site, MakeDriver<MemoryPoolDriver> make, bool fills_superblocks = false)
      : site_(site),
        pool_(make()),
        acquirer_(site, *pool_),
        fills_superblocks_(fills_superblocks) {}

  Transcript replay(const Sequence& sequence, Model model) {
    const auto [superblocks, smallest, largest, unused] = sequence.front().arguments;
    constexpr std::size_t superblock = 1024;
    // With a size_t of 32 bits, Kokkos refuses a least block of 128 bytes (docs/findings.md).
    constexpr int least_blocks = sizeof(std::size_t) > 4 ? 3 : 2;
    start({superblock * (1 + superblocks % 4), std::size_t{32} << smallest % least_blocks,
           fills_superblocks_ ? superblock : superblock / 2 >> largest % 2, superblock});
    for (const SequenceStep& step : sequence) {
      if (transcript_.failed()) break;
      const std::size_t most = sizes_.max_block >> step.arguments[1] % 4;
      if (step.kind == allocate) take(most - step.arguments[0] % (most + 1), model);
      if (step.kind == deallocate && !held_.empty()) give_back(step.arguments[0] % held_.size());
    }
    return transcript_;
  }

  // Few blocks, so that threads want the same ones, and superblocks change their block size.
  Transcript race(Random& random) {
    start(site_.on_host ? PoolSizes{2048, 64, 256, 1024} : PoolSizes{1 << 20, 64, 256, 1 << 14});
    std::vector<Acquisition> acquisitions(site_.race_size());
    for (Acquisition& acquisition : acquisitions) acquisition.length = 1 + random.below(256);
    transcript_.call("// ", acquisitions.size(), " blocks allocated and deallocated in parallel");
    acquisitions = acquirer_.race(acquisitions);
    transcript_.require(!acquisitions.empty(), "every allocation failed");
    for (const Acquisition& acquisition : acquisitions) check_place(acquisition);
    if (const auto both = held_at_once(acquisitions)) {
      transcript_.require(false, "blocks of ", both->first.length, " and ", both->second.length,
                          " bytes overlap, and were held at once");
    }
    transcript_.expect(pool_->usage().blocks, std::size_t{0}, "consumed_blocks");
    return transcript_;
  }

 private:
  struct Block {
    Acquisition acquisition;
    int name;
    std::size_t counted;  // its bytes in the pool's statistics
  };

  void start(const PoolSizes& sizes) {
    transcript_ = {};
    transcript_.call("MemoryPool pool(memory_space, ", sizes.total, ", ", sizes.min_block, ", ",
                     sizes.max_block, ", ", sizes.superblock, ");");
    pool_->create(sizes);
    sizes_ = sizes;
    held_.clear();
    names_ = 0;
    lowest_ = UINT64_MAX;
    highest_ = 0;
    transcript_.expect(pool_->usage().capacity, sizes.total, "pool.capacity()");
  }

  void take(std::size_t bytes, Model model) {
    transcript_.call("void* p", names_, " = pool.allocate(", bytes, ");");
    const std::size_t block = std::max(std::bit_ceil(bytes), sizes_.min_block);
    // No block is given for 0 bytes, so there is no size to ask for.
    if (bytes > 0) {
      transcript_.expect(pool_->block_size(bytes), block, "allocate_block_size(", bytes, ')');
    }
    const PoolUsage before = pool_->usage();
    const Acquisition acquisition = acquirer_.call(true, {0, static_cast<std::uint32_t>(bytes)});
    const PoolUsage after = pool_->usage();
    const int name = names_++;
    if (acquisition.start == 0) {
      // Each block that is held can tie up no more than one superblock.
      transcript_.require(bytes == 0 || held_.size() >= sizes_.total / sizes_.superblock, 'p', name,
                          " is null, though a superblock is empty");
      compare(after);
      return;
    }
    transcript_.require(bytes != 0, "a block of no bytes is not null");
    check_place(acquisition);
    for (const Block& other : held_)
      transcript_.require(!other.acquisition.overlaps(acquisition), 'p', name, " overlaps p",
                          other.name);
    // A pool may hand out a larger block than was asked for.
    std::size_t counted = std::clamp(after.bytes - before.bytes, block, sizes_.max_block);
    if (model == Model::with_defect && block == sizes_.superblock) counted = 0;
    held_.push_back({acquisition, name, counted});
    compare(after);
  }

  void give_back(std::size_t which) {
    std::swap(held_[which], held_.back());
    transcript_.call("pool.deallocate(p", held_.back().name, ", ", held_.back().acquisition.length,
                     ");");
    acquirer_.call(false, held_.back().acquisition);
    held_.pop_back();
    compare(pool_->usage());
  }

  void check_place(const Acquisition& acquisition) {
    transcript_.require(acquisition.start % 32 == 0, "a block is not aligned to 32 bytes");
    lowest_ = std::min(lowest_, acquisition.start);
    highest_ = std::max(highest_, acquisition.start + acquisition.length);
    transcript_.require(highest_ - lowest_ <= sizes_.total, "blocks span more than the capacity");
  }

  void compare(const PoolUsage& usage) {
    PoolUsage wanted{};
    for (const Block& block : held_) {
      wanted.blocks += block.counted == 0 ? 0 : 1;
      wanted.bytes += block.counted;
    }
    transcript_.expect(usage.blocks, wanted.blocks, "consumed_blocks of get_usage_statistics()");
    transcript_.expect(usage.bytes, wanted.bytes, "consumed_bytes of get_usage_statistics()");
  }

  const Site& site_;
  std::unique_ptr<MemoryPoolDriver> pool_;
  Acquirer acquirer_;
  bool fills_superblocks_;
  Transcript transcript_;
  PoolSizes sizes_{};
  std::vector<Block> held_;
  int names_ = 0;
  std::uint64_t lowest_ = 0;
  std::uint64_t highest_ = 0;
};

}  // namespace

void add_memory_pool_checks(Catalog& catalog, const Site& site, MakeDriver<MemoryPoolDriver> make) {
  using Run = MemoryPoolRun;
  const Topic topic = Topic::algorithm(
      "MemoryPool", {Op::compare_exchange, Op::bit_or, Op::bit_and, Op::add, Op::sub});
  const ContainerChecks checks(catalog, site, "memory_pool", topic, "bytes");
  SequencePlan plan{{Run::create}, {Run::allocate, Run::allocate, Run::deallocate}, 32};
  checks.add_sequences<Run>("sequence", plan, make);
  plan.symptom = "misses-whole-superblocks";
  plan.example = {{Run::create}, {Run::allocate}};
  checks.add_sequences<Run>("whole_superblock", plan, make, /*fills_superblocks=*/true);
  checks.add_race("race", &Run::race, make);
}

}  // namespace atomicheck::detail::containers
