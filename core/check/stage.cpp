#include "stage.hpp"

#include <algorithm>

namespace atomicheck::detail {

Judgement judgement_of(const Script& script, const std::byte* returned, const std::byte* cells) {
  Judgement judgement;
  judgement.value_size = script.type->size;
  judgement.value_bits = script.type->value_bits;
  judgement.ordered = script.oracle != Oracle::multiset;
  judgement.returned = returned;
  judgement.cells = cells;
  judgement.claims = script.claims.data();
  judgement.members = script.members.data();
  judgement.allowed = script.allowed.data();
  judgement.balanced_cells = script.cells.data();
  judgement.claim_count = static_cast<int>(script.claims.size());
  if (script.oracle == Oracle::balance) {
    judgement.balanced_count = static_cast<int>(script.cells.size());
  }
  return judgement;
}

Stage::Stage(const Target& target, const Script& script, const Tripwire* tripwire)
    : target_(target), script_(script), tripwire_(tripwire) {
  Parcel parcel;
  const std::size_t steps = parcel.add(script.steps);
  const std::size_t operands = parcel.add(script.operands.bytes());
  const std::size_t expected = parcel.add(script.expected.bytes());
  const std::size_t image = parcel.add(script.image);
  const std::size_t cells = parcel.add(script.cells);
  const std::size_t claims = parcel.add(script.claims);
  const std::size_t members = parcel.add(script.members);
  const std::size_t allowed = parcel.add(script.allowed);
  const std::size_t returned = parcel.reserve(script.operands.bytes().size());
  // Sides start from two flags, which take the place of two gates.
  const int gate_count = std::max<int>(script.gates, 2);
  const std::size_t gates = parcel.reserve(sizeof(std::uint32_t) * words_per_gate * gate_count);
  if (target.launch != Target::Launch::reduction) tallies_.resize(script.threads);
  const std::size_t tallies = parcel.add(tallies_);
  const bool host_reads = target.launch == Target::Launch::host_and_device;
  std::byte* base = parcel.send(*target.space, host_reads ? Memory::pinned : Memory::own);

  Performance& performance = performance_;
  performance.threads = script.threads;
  performance.steps_per_thread = script.steps_per_thread;
  performance.table_size = static_cast<std::uint32_t>(script.steps.size());
  performance.steps = reinterpret_cast<const Step*>(base + steps);
  performance.operands = base + operands;
  performance.expected = base + expected;
  performance.returned = script.is_recorded() ? base + returned : nullptr;
  performance.first_cells = base + image;
  performance.image_size = Parcel::whole_lines(script.image.size());
  performance.cells = tripwire != nullptr
                          ? tripwire->page()
                          : target.space->cells(target.memory, performance.image_size);
  performance.gates = reinterpret_cast<std::uint32_t*>(base + gates);
  performance.value_bits = script.type->value_bits;
  performance.setting = target.setting;
  performance.balanced = script.oracle == Oracle::balance;
  performance.lockstep = target.type.may_need_lock() && !target.lanes_diverge;
  performance.teams = target.teams;
  performance.tallies = reinterpret_cast<Tally*>(base + tallies);

  judgement_ = judgement_of(script, base + returned, performance.cells);
  judgement_.claims = reinterpret_cast<const Claim*>(base + claims);
  judgement_.members = reinterpret_cast<const std::uint32_t*>(base + members);
  judgement_.allowed = reinterpret_cast<const std::uint64_t*>(base + allowed);
  judgement_.balanced_cells = reinterpret_cast<const std::uint32_t*>(base + cells);
  if (performance.balanced) {
    for (const auto cell : script.cells)
      first_digests_ += target.type.digest(script.first(cell), cell);
  }
}

Stage::Run Stage::run(Twin twin, std::uint64_t nonce) {
  Space& space = *target_.space;
  space.copy(performance_.cells, performance_.first_cells, performance_.image_size);
  std::fill_n(performance_.gates, script_.gates * words_per_gate, 0);  // devices have none
  performance_.twin = twin;
  performance_.nonce = nonce;

  const Target::Race race = script_.on_fixed_cell ? target_.race_on_fixed_cell : target_.race;
  Tally raced;
  const auto launch = [&] { raced = race(performance_); };
  tripwire_ != nullptr ? tripwire_->watch(launch, [](std::size_t /*offset*/) {}) : launch();
  if (!tallies_.empty()) {
    space.download(std::as_writable_bytes(std::span(tallies_)),
                   reinterpret_cast<const std::byte*>(performance_.tallies));
    for (const Tally& tally : tallies_) raced += tally;
  }
  const Tally judged = space.judge(judgement_);
  const bool unbalanced = raced.digests + judged.digests != first_digests_;
  return {judged.count + (unbalanced ? 1 : 0), raced.count == 0};
}

Recording Stage::last_recording() const {
  Recording recording{script_.operands, script_.image};
  target_.space->download(recording.returned.bytes(), judgement_.returned);
  target_.space->download(recording.image, performance_.cells);
  return recording;
}

}  // namespace atomicheck::detail
