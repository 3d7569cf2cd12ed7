// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/memory_pool.hpp"

#include <algorithm>
#include <stdexcept>

#include "atomicheck/checks/containers/ending.hpp"
#include "atomicheck/checks/containers/memory_pool_run.hpp"

namespace atomicheck::detail::containers {
namespace {

class PoolRuns {
 public:
  enum StepKind : int { create, allocate, fill, deallocate };

  // With `fills_superblocks` the largest block is a whole superblock, as it is by default.
  PoolRuns(const Site& site, MakeDriver<MemoryPoolDriver> make, bool fills_superblocks = false)
      : site_(site),
        pool_(site, make),
        acquirer_(site, pool_.driver()),
        fills_superblocks_(fills_superblocks) {}

  Transcript replay(const Sequence& sequence, Model model) {
    pool_.start(sizes_from(sequence.front()));
    const PoolSizes& sizes = pool_.sizes();
    const std::size_t largest =
        std::min(sizes.max_block, fills_superblocks_ ? sizes.superblock : sizes.superblock / 2);
    for (const SequenceStep& step : sequence) {
      if (pool_.transcript.failed()) break;
      const auto [first, second, third, fourth] = step.arguments;
      const std::size_t most = std::max<std::size_t>(largest >> second % 9, 1);
      const std::size_t bytes = third % 2 == 0 ? most : first % (most + 1);
      const std::size_t per_superblock = sizes.superblock / std::max(most, sizes.min_block);
      if (step.kind == allocate) pool_.allocate(bytes, 1 + fourth % 3);
      // One thread of a device reads all the bytes, so they are kept few.
      if (step.kind == fill)
        pool_.allocate(bytes, static_cast<int>(std::min({per_superblock * (1 + fourth % 3) + 1,
                                                         16384 / most + 2, std::size_t{300}})));
      if (step.kind == deallocate) pool_.deallocate(first % 2 == 0 ? 0 : first / 2, 1 + second % 4);
      pool_.compare_statistics(model);
    }
    if (!pool_.transcript.failed()) pool_.deallocate(0, 1);
    pool_.compare_statistics(model);
    return pool_.transcript;
  }

  // Few blocks, so that threads want the same ones, and superblocks change their block size.
  Transcript race(Random& random) {
    Transcript& transcript = pool_.transcript;
    pool_.start(site_.on_host ? PoolSizes{2048, 64, 256, 1024}
                              : PoolSizes{1 << 20, 64, 256, 1 << 14});
    std::vector<Acquisition> acquisitions(site_.race_size());
    for (Acquisition& acquisition : acquisitions) acquisition.length = 1 + random.below(256);
    transcript.call("// ", acquisitions.size(), " blocks allocated and deallocated in parallel");
    acquisitions = acquirer_.race(acquisitions);
    transcript.require(!acquisitions.empty(), "every allocation failed");
    for (const Acquisition& block : acquisitions) pool_.check_place(block.start, block.length);
    if (const auto both = held_at_once(acquisitions)) {
      transcript.require(false, "blocks of ", both->first.length, " and ", both->second.length,
                         " bytes overlap, and were held at once");
    }
    transcript.expect(pool_.driver().usage().consumed_blocks, std::size_t{0}, "consumed_blocks");
    return transcript;
  }

  // Nothing is deallocated meanwhile, so a call may be refused only once the pool is full. The pool
  // has one block size, since a call may give up on a superblock that is changing its size.
  Transcript race_until_full(Random& random) {
    Transcript& transcript = pool_.transcript;
    const std::size_t size = 16 << random.below(2);
    const std::size_t blocks = site_.race_size() / 2;
    pool_.start({blocks * size, size, size, blocks * size >> random.below(5)});
    std::vector<PoolCall> calls(blocks + random.below(2) * 64,
                                {PoolCall::Kind::allocate, static_cast<std::uint32_t>(size)});
    for (PoolCall& call : calls) call.filling = static_cast<std::uint8_t>(random.next());
    transcript.call("// ", calls.size(), " calls of allocate(", size, ") in parallel");
    if (transcript.failed()) return transcript;
    calls = pool_.run(calls, Launch::in_parallel);
    std::erase_if(calls, [](const PoolCall& call) { return call.address == 0; });
    transcript.expect(calls.size(), blocks, "the number of blocks that were given");
    std::vector<Acquisition> acquisitions;
    for (PoolCall& call : calls) {
      pool_.check_place(call.address, size);
      acquisitions.push_back({call.address, call.bytes, 0, 1});
      call.kind = PoolCall::Kind::deallocate;
    }
    transcript.require(!held_at_once(acquisitions), "two blocks overlap");
    pool_.write_blocks(calls);
    if (transcript.failed()) return transcript;
    transcript.call("// all are deallocated in parallel");
    for (const PoolCall& call : pool_.run(calls, Launch::in_parallel))
      transcript.require(call.changed_bytes == 0, "a block changed while it was held");
    transcript.expect(pool_.driver().usage().consumed_blocks, std::size_t{0}, "consumed_blocks");
    return transcript;
  }

  // Kokkos aborts at a call that would otherwise corrupt the pool, and throws at sizes out of
  // order.
  Result misuse() {
    using Kind = PoolCall::Kind;
    Transcript& transcript = pool_.transcript;
    // With a size_t of 32 bits, Kokkos refuses so large a least block (docs/findings.md).
    pool_.start({1024, sizeof(std::size_t) > 4 ? 256 : 64, 256, 1024});
    transcript.call("// all four blocks are allocated, and the lowest is p");
    const auto blocks =
        pool_.run(std::vector<PoolCall>(4, {Kind::allocate, 256}), Launch::in_order);
    const std::uint64_t p = std::ranges::min(blocks, {}, &PoolCall::address).address;
    const auto expect_abort = [&](const std::vector<PoolCall>& calls, const char* spelling) {
      const Ending ending = ending_of([&] {
        for (const PoolCall& call : calls) pool_.driver().call_here(call);
      });
      transcript.expect(ending, Ending::aborts, "the end of ", spelling);
    };
    const auto give_back = [](std::uint64_t at) { return PoolCall{Kind::deallocate, 0, 0, at}; };
    expect_abort({{Kind::allocate, 257}}, "allocate(257)");
    expect_abort({give_back(p - 256)}, "deallocate(p - 256)");
    expect_abort({give_back(p + 1024)}, "deallocate(p + 1024)");
    expect_abort({give_back(p + 1)}, "deallocate(p + 1)");
    expect_abort({give_back(p + 128)}, "deallocate(p + 128)");
    expect_abort({give_back(p), give_back(p)}, "a second deallocate(p)");
    for (const PoolSizes sizes :
         {PoolSizes{1024, 128, 64, 1024}, {1024, 64, 1024, 512}, {512, 64, 64, 1024}}) {
      transcript.require(is_refused(sizes), "MemoryPool(memory_space, ", sizes.total, ", ",
                         sizes.min_block, ", ", sizes.max_block, ", ", sizes.superblock,
                         ") did not throw");
    }
    return transcript.as_result();
  }

 private:
  bool is_refused(const PoolSizes& sizes) {
    try {
      pool_.driver().create(sizes);
      return false;
    } catch (const std::runtime_error&) {
      return true;
    }
  }

  PoolSizes sizes_from(const SequenceStep& step) const {
    const auto [first, second, third, fourth] = step.arguments;
    // With a size_t of 32 bits, Kokkos refuses a least block of 128 bytes (docs/findings.md).
    constexpr int least_blocks = sizeof(std::size_t) > 4 ? 5 : 4;
    const std::size_t superblock = 1024 << third / 3 % 3;
    PoolSizes sizes{superblock * (1 + first % most_superblocks),
                    std::size_t{8} << second % least_blocks,
                    fills_superblocks_ ? superblock : superblock / 2 >> third % 3, superblock};
    if (fourth / 8 % 2 == 1) {  // sizes that the pool must round up
      sizes = {sizes.total - superblock + 1 + (sizes.total == superblock ? superblock / 2 : 0),
               sizes.min_block / 2 + 1, sizes.max_block / 2 + 1, superblock / 2 + 1};
    }
    switch (fourth % 8) {
      case 4: return {sizes.total, sizes.min_block, sizes.max_block, 0};
      case 5: return {sizes.total, sizes.min_block, 0, 0};
      case 6: return {sizes.total, 0, 0, 0};
      case 7: return {sizes.total + (std::size_t{1} << 21), 0, 0, 0};
      default: return sizes;
    }
  }

  const Site& site_;
  PoolRun pool_;
  Acquirer acquirer_;
  bool fills_superblocks_;
};

}  // namespace

void add_memory_pool_checks(Catalog& catalog, const Site& site, MakeDriver<MemoryPoolDriver> make) {
  using Run = PoolRuns;
  const Topic topic = Topic::algorithm(
      "MemoryPool", {Op::compare_exchange, Op::bit_or, Op::bit_and, Op::add, Op::sub});
  const ContainerChecks checks(catalog, site, "memory_pool", topic, "bytes");
  SequencePlan plan{{Run::create}, {Run::allocate, Run::allocate, Run::fill, Run::deallocate}, 24};
  checks.add_sequences<Run>("sequence", plan, make);
  plan.length = 12;
  plan.symptom = "misses-whole-superblocks";
  plan.example = {{Run::create}, {Run::allocate}};
  checks.add_sequences<Run>("whole_superblock", plan, make, /*fills_superblocks=*/true);
  checks.add_race("race", &Run::race, make);
  checks.add_race("full", &Run::race_until_full, make);
  if (site.on_host) checks.add_case("misuse", &Run::misuse, make);
}

}  // namespace atomicheck::detail::containers
