// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The rules for a host's probe. Its entry stands for all that a thread did before the call, and its
// return for all that it does after. Each path between them must keep the order.

#include <algorithm>
#include <set>
#include <tuple>

#include "atomicheck/isa/rules.hpp"
#include "atomicheck/isa/text.hpp"

namespace atomicheck::detail::codegen {
namespace {
namespace host_rules {

bool holds(Scope scope) { return scope != Scope::caller; }
bool is_atomic(const Instruction& access) { return access.is == Is::atomic || access.exclusive; }

// What matters of the way to one step.
struct Path {
  enum class Fence : std::uint8_t { none, release, full };
  // What it takes to order the last read before later accesses.
  enum class Read : std::uint8_t { ordered, acquire_fence, isync, full_fence };
  enum class Lock : std::uint8_t { not_taken, taken, in_use, given_back };

  std::size_t at = 0;
  Fence fence = Fence::none;  // the strongest since the entry, or since a guarded access
  Read read = Read::ordered;
  Lock lock = Lock::not_taken;
  bool passes_earlier_store = false;  // though both are sequentially consistent
  bool lets_later_load_pass = false;  // the same
  bool was_atomic = false;

  bool operator<(const Path& other) const {
    const auto key = [](const Path& path) {
      return std::tie(path.at, path.fence, path.read, path.lock, path.passes_earlier_store,
                      path.lets_later_load_pass, path.was_atomic);
    };
    return key(*this) < key(other);
  }
};

class Walk {
 public:
  Walk(const Probe& probe, const Listing& listing, Isa isa, bool locks)
      : probe_(probe), isa_(isa), locks_(locks) {
    std::set<Path> seen;
    for (std::vector<Path> work(1); !work.empty();) {
      Path path = work.back();
      work.pop_back();
      if (!seen.insert(path).second) continue;
      if (path.at == listing.size()) {
        finish(path);
        continue;
      }
      const Step& step = listing[path.at];
      take(step, path);
      for (const std::size_t next : step.next) {
        path.at = next;
        work.push_back(path);
      }
    }
  }

  std::optional<Result> fault() const {
    if (!missing_.empty()) return failure("missing-order", missing_);
    if (!skips_) return std::nullopt;
    return failure("skips-acquire", "one path returns after a plain load, with no acquire");
  }

 private:
  void take(const Step& step, Path& path) {
    const Instruction& instruction = step.instruction;
    if (step.accesses == Place::lock) return access_lock(instruction, path);
    if (step.accesses == Place::first)
      return locks_ ? access_guarded(path) : access_cell(instruction, path);
    if (instruction.conditional && path.read == Path::Read::acquire_fence)
      path.read = Path::Read::isync;
    if (instruction.is == Is::other) pass_fence(instruction, path);
  }

  static void pass_fence(const Instruction& fence, Path& path) {
    const bool is_full = holds(fence.serialises);
    if (holds(fence.releases))
      path.fence = std::max(path.fence, is_full ? Path::Fence::full : Path::Fence::release);
    if (is_full || (holds(fence.acquires) && path.read != Path::Read::full_fence) ||
        (fence.text == "isync" && path.read == Path::Read::isync)) {
      path.read = Path::Read::ordered;
    }
    if (is_full) path.lets_later_load_pass = false;
  }

  // Only the last read counts: a loop's first load is only a guess.
  static void note_read(const Instruction& access, Path& path) {
    if (access.is == Is::store) return;
    path.read = holds(access.acquires)   ? Path::Read::ordered
                : access.discards_result ? Path::Read::full_fence
                                         : Path::Read::acquire_fence;
  }

  static bool is_released(const Instruction& access, const Path& path) {
    return holds(access.releases) || path.fence != Path::Fence::none;
  }

  void access_cell(const Instruction& access, Path& path) {
    note_read(access, path);
    path.was_atomic |= is_atomic(access);
    if (access.is != Is::load && probe_.releases() && !is_released(access, path))
      missing_ = "nothing gives release before " + access.text;
    if (probe_.ordering.order == Order::seq_cst) serialise(access, path);
  }

  // Each processor has a convention on which of a store and a later load keeps them apart: the
  // store on x86, both on Arm, and on POWER a fence before each access.
  void serialise(const Instruction& access, Path& path) const {
    const bool is_fenced = path.fence == Path::Fence::full;
    const bool serialises = holds(access.serialises);
    if (probe_.subject == kokkos_fenced) {
      const bool is_fence = isa_ == Isa::x86_64 && serialises;
      path.passes_earlier_store = !is_fenced && !is_fence;
      path.lets_later_load_pass = !is_fence;
    } else if (isa_ == Isa::ppc64le) {
      path.passes_earlier_store = !is_fenced;
    } else {
      if (access.is != Is::store)
        path.passes_earlier_store = isa_ == Isa::arm64 && !is_fenced && !serialises;
      if (access.is != Is::load) path.lets_later_load_pass = !serialises;
    }
  }

  // A lock that orders its value also gives every order that a call can ask for.
  void access_lock(const Instruction& access, Path& path) {
    note_read(access, path);
    if (path.lock == Path::Lock::not_taken && is_atomic(access)) path.lock = Path::Lock::taken;
    if (path.lock != Path::Lock::in_use || access.is == Is::load) return;
    if (!is_released(access, path)) missing_ = "nothing gives release before unlocking";
    path.lock = Path::Lock::given_back;
  }

  void access_guarded(Path& path) {
    if (path.lock == Path::Lock::not_taken || path.lock == Path::Lock::given_back) {
      missing_ = "the value is accessed outside its lock";
    } else if (path.read != Path::Read::ordered) {
      missing_ = "nothing gives acquire after locking";
    }
    path.lock = Path::Lock::in_use;
    path.fence = Path::Fence::none;
  }

  void finish(const Path& path) {
    if (path.lock == Path::Lock::in_use) missing_ = "one path does not unlock";
    if (locks_) return;
    const bool unacquired = probe_.acquires() && path.read != Path::Read::ordered;
    if (!unacquired && !path.passes_earlier_store && !path.lets_later_load_pass) return;
    if (!path.was_atomic && is_update(probe_.call.op)) {
      skips_ = true;
    } else if (missing_.empty()) {
      missing_ = !unacquired ? "nothing gives seq_cst"
                 : path.read != Path::Read::full_fence
                     ? "nothing gives acquire"
                     : "nothing gives acquire: only a full fence orders an atomic that discards "
                       "its result";
    }
  }

  const Probe& probe_;
  Isa isa_;
  bool locks_;
  std::string missing_;
  bool skips_ = false;
};

template <class Predicate>
const Step* find_step(const Listing& listing, const Predicate& predicate) {
  const auto found = std::find_if(listing.begin(), listing.end(), predicate);
  return found == listing.end() ? nullptr : &*found;
}

std::optional<Result> find_wrong_access(const Probe& probe, const Listing& listing) {
  const Op op = probe.call.op;
  bool is_done = false;
  for (const Step& step : listing) {
    if (step.accesses != Place::first) continue;
    const Instruction& access = step.instruction;
    const bool is_plain_store = access.is == Is::store && !access.exclusive;
    if (is_plain_store && op == Op::exchange)
      return failure("exchange-is-store", step.line + " does not read the cell");
    if (access.is == Is::load && !access.exclusive && op != Op::load) continue;
    const bool fits =
        access.is == Is::atomic ? performs(access, probe)
        : access.exclusive
            ? access.bits == probe.type.bits || (probe.type.bits < 32 && access.bits == 32)
            : access.bits == probe.type.bits && is_plain_store == (op == Op::store);
    if (!fits)
      return failure("wrong-instruction", step.line + " is not this operation on this type");
    is_done |= op == Op::load || access.is != Is::load;
  }
  if (is_done) return std::nullopt;
  return failure("wrong-instruction", "there is no atomic instruction");
}

// A loop of an exclusive pair is the native form, unless it starts from a guess at the value.
bool is_cas_loop(const Probe& probe, const Listing& listing) {
  const auto has = [&](const auto& predicate) {
    return find_step(listing, [&](const Step& step) {
             return step.accesses == Place::first && predicate(step.instruction);
           }) != nullptr;
  };
  return probe.call.op != Op::compare_exchange &&
         (has([](const Instruction& access) { return access.name == "cas"; }) ||
          (has([](const Instruction& access) { return access.exclusive; }) &&
           has([](const Instruction& access) {
             return access.is == Is::load && !access.exclusive;
           })));
}

}  // namespace host_rules
}  // namespace

Result judge(const Probe& probe, const Listing& listing, Isa isa) {
  using namespace host_rules;
  if (std::ranges::any_of(listing,
                          [](const Step& step) { return step.instruction.order_is_argument; })) {
    return probe.ordering.order == Order::relaxed
               ? Result(Outcome::observed, "libatomic")
               : Result(Outcome::skipped, "libatomic gets the order as an argument");
  }
  if (const Step* lost = find_step(listing, [](const Step& step) {
        return is_atomic(step.instruction) ? step.accesses <= Place::frame
                                           : step.instruction.callee.starts_with("_Z");
      })) {
    return Result(Outcome::inconclusive, "the rules cannot follow " + lost->line);
  }
  if (const Step* unchecked = find_step(listing, [](const Step& step) {
        return step.instruction.exclusive && step.instruction.is == Is::store &&
               InstructionText(step.line).operand(0) == "wzr";
      })) {
    return failure("ignores-failed-store", unchecked->line + " discards whether it has stored");
  }
  const bool locks =
      find_step(listing, [](const Step& step) { return step.accesses == Place::lock; }) != nullptr;
  if (const auto wrong = locks ? std::nullopt : find_wrong_access(probe, listing)) return *wrong;
  if (const auto fault = Walk(probe, listing, isa, locks).fault()) return *fault;
  return observation(locks                         ? Mechanism::lock
                     : is_cas_loop(probe, listing) ? Mechanism::cas_loop
                                                   : Mechanism::native);
}

}  // namespace atomicheck::detail::codegen
