// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/isa/rules.hpp"

#include <algorithm>
#include <set>
#include <span>

#include "atomicheck/hardware/amd_generation.hpp"

namespace atomicheck::detail::codegen {
namespace {

using Instructions = std::span<const Instruction>;

// The instructions that can do the operation alone.
std::set<std::string> instructions_for(const Probe& probe) {
  const Op op = probe.call.op;
  // A GPU's inc and dec wrap at their operand, unlike x86's. Only the vendor's functions use them.
  if (probe.subject == native_in_scratch && op == Op::inc_mod) return {"inc"};
  if (probe.subject == native_in_scratch && op == Op::dec_mod) return {"dec"};
  switch (op) {
    case Op::add:
    case Op::sub: return {"add", "sub"};
    case Op::inc: return {"add", "sub", "inc"};
    case Op::dec: return {"add", "sub", "dec"};
    case Op::store:
    case Op::exchange: return {"exch"};
    case Op::compare_exchange: return {"cas"};
    default: return {std::string(name_of(op))};
  }
}

bool computes_in(const Instruction& instruction, const Probe& probe) {
  const Number wanted = probe.type.number;
  if (probe.call.op == Op::min || probe.call.op == Op::max) return instruction.number == wanted;
  return !is_additive(probe.call.op) ||
         (instruction.number == Number::real) == (wanted == Number::real);
}

bool any_reaches(Instructions instructions, Scope Instruction::*what, Scope scope) {
  return std::any_of(instructions.begin(), instructions.end(),
                     [&](const Instruction& instruction) { return instruction.*what >= scope; });
}

// Whether a thread can get from `at` to the kernel's end without acquiring.
bool can_skip_acquire(Instructions all, std::size_t at, Scope scope,
                      std::set<std::size_t>& visited) {
  for (; at < all.size() && visited.insert(at).second && all[at].acquires < scope; ++at) {
    if (all[at].is == Is::end) return true;
    if (all[at].is != Is::branch) continue;
    const auto label = std::find_if(all.begin(), all.end(), [&](const Instruction& other) {
      return other.is == Is::label && other.name == all[at].name;
    });
    if (can_skip_acquire(all, label - all.begin(), scope, visited)) return true;
    if (!all[at].conditional) return false;
  }
  return false;
}

// Whether straight-line code goes from a plain store to an atomic, the unlocking, with no release.
bool unlocks_too_early(Instructions all, Scope scope) {
  bool unreleased = false;
  for (const Instruction& instruction : all) {
    if (instruction.releases >= scope || instruction.is == Is::label ||
        instruction.is == Is::branch || instruction.is == Is::end)
      unreleased = false;
    if (unreleased && instruction.is == Is::atomic) return true;
    unreleased |= instruction.is == Is::store;
  }
  return false;
}

class Judge {
 public:
  Judge(const Probe& probe, const DeviceFunction& function)
      : probe_(probe), function_(function), all_(function.instructions) {
    find_accesses(Is::atomic);
    if (accesses_.empty() && probe.call.op == Op::load) find_accesses(Is::load);
    if (accesses_.empty() && probe.call.op == Op::store) find_accesses(Is::store);
  }

  Result result() const {
    if (accesses_.empty()) return failure("wrong-instruction", "there is no atomic instruction");
    for (const std::size_t index : accesses_) {
      const Instruction& access = all_[index];
      if (!fits(access))
        return failure("wrong-instruction", access.text + " is not this operation on this type");
      if (probe_.in_scratch() && !access.in_scratch)
        return failure("not-shared", access.text + " is no instruction for shared memory");
      if (!access.in_scratch && access.scope < probe_.ordering.scope) {
        return failure("narrow-scope", access.text + " does not reach " +
                                           name_of(probe_.ordering.scope) + " scope");
      }
    }
    const std::string missing = missing_order();
    if (!missing.empty()) {
      return failure("missing-order", "nothing gives " + missing + " at " +
                                          name_of(probe_.ordering.scope) + " scope");
    }
    std::set<std::size_t> visited;
    if (function_.is_ptx && loops() && probe_.acquires() &&
        can_skip_acquire(all_, 0, probe_.ordering.scope, visited)) {
      return failure("skips-acquire", "one path returns after a plain load, with no acquire");
    }
    if (probe_.subject == kokkos_uniform && counts_lanes()) {
      return failure("merges-wavefront",
                     "one lane adds the operand times the number of active lanes");
    }
    return observation(function_.takes_lock ? Mechanism::lock
                       : loops()            ? Mechanism::cas_loop
                                            : Mechanism::native);
  }

  // Whether the other function makes each of the probe's accesses to shared memory too.
  bool is_part_of(const DeviceFunction& other) const {
    return std::ranges::all_of(accesses_, [&](std::size_t index) {
      const Instruction& own = all_[index];
      return std::ranges::any_of(other.instructions, [&](const Instruction& access) {
        return access.in_scratch && access.is == own.is && access.bits == own.bits &&
               (access.name == "cas") == (own.name == "cas") && fits(access);
      });
    });
  }

 private:
  bool counts_lanes() const {
    return std::ranges::any_of(all_, [](auto& one) { return one.text.starts_with("s_bcnt1"); });
  }

  void find_accesses(Is is) {
    for (std::size_t index = 0; index < all_.size(); ++index) {
      if (all_[index].is == is && (is == Is::atomic || all_[index].bits == probe_.type.bits))
        accesses_.push_back(index);
    }
  }

  bool loops() const {
    return !function_.takes_lock && probe_.call.op != Op::compare_exchange &&
           std::any_of(accesses_.begin(), accesses_.end(),
                       [&](std::size_t index) { return all_[index].name == "cas"; });
  }

  bool fits(const Instruction& access) const {
    return function_.takes_lock || access.is != Is::atomic || performs(access, probe_);
  }

  // A lock must order the value that it guards, whatever the call asks for. The blocks of its loop
  // may be listed in any order.
  std::string missing_order() const {
    const Scope scope = probe_.ordering.scope;
    const bool locks = function_.takes_lock;
    const Instructions before = locks ? all_ : all_.first(accesses_.back() + 1);
    const Instructions after = locks ? all_ : all_.subspan(accesses_.front());
    const bool publishes = probe_.releases() || (locks && probe_.call.op != Op::load);
    if (publishes && !any_reaches(before, &Instruction::releases, scope)) return "release";
    if (locks && unlocks_too_early(all_, scope)) return "release before unlocking";
    if ((locks || probe_.acquires()) && !any_reaches(after, &Instruction::acquires, scope))
      return "acquire";
    const bool sequential = probe_.ordering.order == Order::seq_cst;
    return sequential && !any_reaches(before, &Instruction::serialises, scope) ? "seq_cst" : "";
  }

  const Probe& probe_;
  const DeviceFunction& function_;
  Instructions all_;
  std::vector<std::size_t> accesses_;  // to the cell or its lock
};

}  // namespace

std::string why_no_rules_for(const std::string& architecture) {
  if (architecture.starts_with("sm_") || amd_generation(architecture) != AmdGeneration::unknown)
    return {};
  return "the rules do not know the instructions of " + architecture;
}

bool performs(const Instruction& atomic, const Probe& probe) {
  // A narrow cell is swapped within its word.
  if (atomic.name == "cas")
    return atomic.bits == probe.type.bits || (probe.type.bits < 32 && atomic.bits == 32);
  return instructions_for(probe).contains(atomic.name) && atomic.bits == probe.type.bits &&
         computes_in(atomic, probe);
}

Result judge(const Probe& probe, const DeviceFunction& function) {
  return Judge(probe, function).result();
}

Result judge_in_scratch(const Probe& probe, const DeviceFunction& function,
                        const DeviceFunction& call_sites) {
  const Judge judge(probe, function);
  Result result = judge.result();
  if (result.outcome == Outcome::fail || judge.is_part_of(call_sites)) return result;
  return failure("not-shared",
                 "the call sites in scratch memory lack this instruction for shared memory");
}

}  // namespace atomicheck::detail::codegen
