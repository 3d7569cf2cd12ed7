// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/engine/uploaded_script.hpp"

#include <algorithm>
#include <bit>

namespace atomicheck::detail {

UploadedScript::UploadedScript(const Target& target, const Script& script, const Tripwire* tripwire)
    : target_(target), script_(script), tripwire_(tripwire) {
  UploadBuffer buffer;
  const std::size_t steps = buffer.add(script.steps);
  const std::size_t operands = buffer.add(script.operands.bytes());
  const std::size_t expected = buffer.add(script.expected.bytes());
  const std::size_t image = buffer.add(script.image);
  const std::size_t cells = buffer.add(script.cells);
  const std::size_t expectations = buffer.add(script.expectations);
  const std::size_t members = buffer.add(script.members);
  const std::size_t allowed = buffer.add(script.allowed);
  const std::size_t value_bits = buffer.add(std::span(&script.type->value_bits, 1));
  const std::size_t returned = buffer.reserve(script.operands.bytes().size());
  // Sides start from two flags, which take the place of two barriers.
  const int barrier_count = std::max<int>(script.barriers, 2);
  const std::size_t barriers =
      buffer.reserve(sizeof(std::uint32_t) * words_per_barrier * barrier_count);
  if (target.launcher.kind != Launcher::Kind::reduction) tallies_.resize(script.threads);
  const std::size_t tallies = buffer.add(tallies_);
  const bool host_reads = target.launcher.kind == Launcher::Kind::host_and_device;
  std::byte* base =
      buffer.send(*target.space, host_reads ? target.space->memory_for_flags() : Memory::own);

  LaunchArguments& arguments = arguments_;
  arguments.threads = script.threads;
  arguments.steps_per_thread = script.steps_per_thread;
  arguments.table_size = static_cast<std::uint32_t>(script.steps.size());
  arguments.steps = reinterpret_cast<const ScriptCall*>(base + steps);
  arguments.operands = base + operands;
  arguments.expected = base + expected;
  arguments.returned = script.is_recorded() ? base + returned : nullptr;
  arguments.first_cells = base + image;
  arguments.image_size = UploadBuffer::whole_lines(script.image.size());
  arguments.cells = tripwire != nullptr
                        ? tripwire->page()
                        : target.space->cells(target.conditions.memory, arguments.image_size);
  arguments.barriers = reinterpret_cast<std::uint32_t*>(base + barriers);
  const auto* bits = reinterpret_cast<const ValueBits*>(base + value_bits);
  arguments.balanced_bits = script.oracle == Oracle::balance ? bits : nullptr;
  arguments.subject = target.subject.parameters;
  arguments.lockstep = target.type.may_need_lock() && !target.conditions.lanes_diverge;
  arguments.has_two_sides = target.launcher.has_two_sides();
  arguments.teams = target.conditions.teams;
  arguments.tallies = reinterpret_cast<Tally*>(base + tallies);

  oracle_ = oracle_arguments_of(script, base + returned, arguments.cells);
  oracle_.value_bits = bits;
  oracle_.expectations = reinterpret_cast<const Expectation*>(base + expectations);
  oracle_.members = reinterpret_cast<const std::uint32_t*>(base + members);
  oracle_.allowed = reinterpret_cast<const std::uint64_t*>(base + allowed);
  oracle_.balanced_cells = reinterpret_cast<const std::uint32_t*>(base + cells);
  if (script.oracle == Oracle::balance) {
    for (const auto cell : script.cells)
      first_digests_ += target.type.digest(script.first(cell), cell);
  }
}

void UploadedScript::spread_warps(bool spread, int placement) {
  const bool is_small = target_.space->is_device() && script_.threads <= largest_block;
  arguments_.threads_per_block = spread && is_small ? target_.space->warp_size() : 0;
  // An odd number of the widest warps, so that all multiples of a warp get their turn.
  constexpr int step = 5 * 64;
  arguments_.block_distance = largest_block + placement % largest_block * step % largest_block;
}

UploadedScript::Run UploadedScript::run(NegativeControl control, std::uint64_t nonce) {
  Space& space = *target_.space;
  space.copy(arguments_.cells, arguments_.first_cells, arguments_.image_size);
  std::fill_n(arguments_.barriers, script_.barriers * words_per_barrier, 0);  // devices have none
  arguments_.control = control;
  arguments_.nonce = nonce;

  const Launcher::Run race =
      script_.on_fixed_cell ? target_.launcher.run_on_fixed_cell : target_.launcher.run;
  Tally raced;
  const auto launch = [&] { raced = race(arguments_); };
  tripwire_ != nullptr ? tripwire_->watch(launch, [](std::size_t /*offset*/) {}) : launch();
  if (!tallies_.empty()) {
    space.download(std::as_writable_bytes(std::span(tallies_)),
                   reinterpret_cast<const std::byte*>(arguments_.tallies));
    for (const Tally& tally : tallies_) raced += tally;
  }
  const Tally judged = space.judge(oracle_);
  const bool unbalanced = raced.digests + judged.digests != first_digests_;
  return {judged.count + (unbalanced ? 1 : 0), raced.count == 0,
          std::popcount(raced.multiprocessors)};
}

Recording UploadedScript::last_recording() const {
  Recording recording{script_.operands, script_.image};
  target_.space->download(recording.returned.bytes(), oracle_.returned);
  target_.space->download(recording.image, arguments_.cells);
  return recording;
}

}  // namespace atomicheck::detail
