// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The atomics that are inlined into a program and are not its own: reference counts, and those with
// which Kokkos runs a kernel. Each is known by more than its instruction, which a user's may share.

#include "scan/code/atomics.hpp"

namespace atomicheck::detail::scan {
namespace {

using Direction = Function::Direction;

constexpr int nearby = 300;

// An address at a constant offset from a pointer.
struct Member {
  int pointer;
  std::int64_t offset;
};

void find_members(Function& function, int at, const Registers& base, std::int64_t offset,
                  Positions& seen, std::vector<Member>& found) {
  constexpr std::size_t most_followed = 24;
  for (const int earlier : function.definitions(at, base)) {
    if (!seen.insert(earlier).second || seen.size() > most_followed) continue;
    const Instruction& instruction = function[earlier];
    const bool adds = instruction.computes == Computes::add && instruction.address.empty() &&
                      !instruction.text.starts_with("sub");
    if (instruction.computes == Computes::copy && !instruction.reads.empty()) {
      find_members(function, earlier, instruction.reads, offset, seen, found);
    } else if (adds && instruction.reads.size() == 1 && instruction.constants.size() == 1) {
      // Unsigned, since the sum of any constants may wrap.
      const auto sum = static_cast<std::uint64_t>(offset) + instruction.constants[0];
      find_members(function, earlier, instruction.reads, static_cast<std::int64_t>(sum), seen,
                   found);
    } else if (!adds) {
      found.push_back({earlier, offset});
    }
  }
}

// Empty if the address has an index.
std::vector<Member> members_at(Function& function, int at, const Registers& base,
                               std::int64_t offset) {
  Positions seen;
  std::vector<Member> found;
  if (base.size() == 1) find_members(function, at, base, offset, seen, found);
  return found;
}

std::vector<Member> members_at(Function& function, int at) {
  return members_at(function, at, function[at].address, function[at].offset);
}

// The register that an instruction compares with null, if it does.
Registers tested_for_null(const Instruction& instruction) {
  const std::string& text = instruction.text;
  const bool tests =
      (text.starts_with("test") && instruction.reads.size() == 2 &&
       instruction.reads[0] == instruction.reads[1]) ||
      starts_with_any(text, {"cbz", "cbnz"}) ||
      (text.starts_with("cmp") && instruction.constants == std::vector<std::int64_t>{0});
  return tests && !instruction.reads.empty() ? Registers{instruction.reads[0]} : Registers{};
}

// The use count and the weak count of libstdc++ and of libc++, and that of Kokkos's HostSharedPtr.
bool is_offset_of_count(std::int64_t offset, int bits) {
  return bits == 32 ? offset == 8 || offset == 12 || offset == 32 : offset == 8 || offset == 16;
}

bool counts_by_one(Function& function, int at, const Atomic& atomic) {
  if (atomic.operation != "add" || atomic.is_real || atomic.bits < 32) return false;
  // weak_ptr::lock is a loop, and a pair of exclusive accesses holds no operand.
  if (atomic.mechanism == Mechanism::cas_loop || atomic.means == Means::exclusive_pair) return true;
  const std::set<std::int64_t> operands = function.constants(at);
  return operands.contains(1) || operands.contains(-1) || operands.contains(0xffffffff);
}

// A count's block may be null, and so is tested. A View's data never is. libstdc++ also has a plain
// update beside each atomic one, for programs with one thread.
bool is_reference_count(Function& function, int at, const Atomic& atomic) {
  if (!counts_by_one(function, at, atomic)) return false;
  // The usual case, which needs no paths.
  const Instruction& access = function[at];
  if (is_offset_of_count(access.offset, atomic.bits) && access.address.size() == 1 && at >= 2 &&
      tested_for_null(function[at - 2]) == access.address) {
    return true;
  }
  std::vector<Member> counts = members_at(function, at);
  std::erase_if(counts, [&](auto& one) { return !is_offset_of_count(one.offset, atomic.bits); });
  if (counts.empty()) return false;
  const auto is_among_counts = [&](const std::vector<Member>& members, bool as_block) {
    return std::any_of(members.begin(), members.end(), [&](const Member& member) {
      return std::any_of(counts.begin(), counts.end(), [&](const Member& count) {
        return member.pointer == count.pointer && member.offset == (as_block ? 0 : count.offset);
      });
    });
  };
  bool found = false;
  function.walk(at, Direction::backward, nearby, [&](int earlier) {
    if (found) return false;
    found =
        is_among_counts(members_at(function, earlier, tested_for_null(function[earlier]), 0), true);
    if (function[earlier].is != Is::branch) return true;
    function.walk(earlier, Direction::forward, 12, [&](int beside) {
      const Instruction& instruction = function[beside];
      const bool updates = instruction.is == Is::store || instruction.computes == Computes::add;
      if (beside != at && updates) found |= is_among_counts(members_at(function, beside), false);
      return beside != at;
    });
    return true;
  });
  return found;
}

bool has_fence(Function& function) {
  for (int at = 0; at < function.size(); ++at) {
    const std::string_view line = function.line(at);
    if (starts_with_any(line, {"mfence", "dmb"})) return true;
    if (line.starts_with("lock or") && function[at].is != Is::atomic) return true;
  }
  return false;
}

// Kokkos's HostBarrier has counters at bytes 32, 64 and 96 of its buffer, and polls by adding 0.
void mark_team_barriers(Function& function, Atomics& atomics) {
  std::map<std::int64_t, std::vector<Atomic*>> counters;
  std::vector<Atomic*> polls;
  for (auto& [at, atomic] : atomics) {
    if (atomic.is_bookkeeping || atomic.mechanism != Mechanism::native ||
        atomic.operation != "add" || atomic.bits != 32) {
      continue;
    }
    if (function.constants(at).contains(0)) polls.push_back(&atomic);
    for (const Member& member : members_at(function, at))
      counters[member.offset % 128].push_back(&atomic);
  }
  if (!counters.contains(32) || !(counters.contains(64) || counters.contains(96))) return;
  if (!has_fence(function)) return;
  for (const std::vector<Atomic*>& group : {counters[32], counters[64], counters[96], polls}) {
    for (Atomic* atomic : group) atomic->is_bookkeeping = true;
  }
}

bool any_on_paths(Function& function, int from, Direction direction,
                  const std::function<bool(int)>& holds) {
  bool found = false;
  function.walk(from, direction, function.size(), [&](int at) { return !(found |= holds(at)); });
  return found;
}

// A reduction or scan counts the blocks that are done, and on AMD tells the threads of the last one
// by an or. The functor runs in a loop, and these once.
bool counts_blocks(Function& function, int at, const Atomic& atomic) {
  const bool tells = atomic.operation == "or" && atomic.means == Means::block_memory;
  if (!contains_any(function.symbol(), {"ParallelReduce", "ParallelScan"}) ||
      (atomic.operation != "add" && !tells) || atomic.bits != 32 || atomic.is_real) {
    return false;
  }
  return !any_on_paths(function, at, Direction::forward, [&](int later) {
    return later == at || function[later].text.starts_with("RET");
  });
}

// A team claims its scratch memory before its first barrier, and the functor runs after that.
bool claims_scratch(Function& function, int at, const Atomic& atomic) {
  if (!contains(function.symbol(), "TeamPolicy") || !contains(function.symbol(), "Parallel") ||
      atomic.operation != "compare_exchange" || atomic.bits != 32) {
    return false;
  }
  const auto is_barrier = [&](int other) { return function[other].is_barrier; };
  return any_on_paths(function, at, Direction::forward, is_barrier) &&
         !any_on_paths(function, at, Direction::backward, is_barrier);
}

}  // namespace

void mark_bookkeeping(Function& function, Atomics& atomics) {
  const bool on_host = is_host(function.isa());
  for (auto& [at, atomic] : atomics) {
    atomic.is_bookkeeping =
        on_host ? is_reference_count(function, at, atomic)
                : counts_blocks(function, at, atomic) || claims_scratch(function, at, atomic);
  }
  if (on_host) mark_team_barriers(function, atomics);
}

}  // namespace atomicheck::detail::scan
