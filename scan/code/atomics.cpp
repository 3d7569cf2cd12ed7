// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "scan/code/atomics.hpp"

namespace atomicheck::detail::scan {
namespace {

using Direction = Function::Direction;

constexpr int longest_retry = 80;
constexpr int longest_locked_section = 600;

const char* name_of(Computes computes) {
  constexpr const char* names[] = {"exchange", "update",     "shift",      "and", "or",  "xor",
                                   "add",      "min_or_max", "min_or_max", "mul", "div", "mod"};
  return names[static_cast<int>(computes)];
}

// Compilers turn these into each other.
std::string operation_named(const std::string& name) {
  if (name == "sub" || name == "inc" || name == "dec") return "add";
  return name == "exch" ? "exchange" : name == "cas" ? "compare_exchange" : name;
}

struct Computation {
  Computes computes = Computes::copy;
  bool is_real = false;

  bool operator<(const Computation& other) const {
    return std::pair(computes, is_real) < std::pair(other.computes, other.is_real);
  }
};

// How values are computed from the old value of a cell.
class Dependence {
 public:
  Dependence(Function& function, Positions old) : function_(function), old_(std::move(old)) {}

  // Nothing if they do not depend on it.
  std::optional<Computation> of(int at, const Registers& registers, int depth = 0) {
    std::optional<Computation> most;
    for (const int earlier : function_.definitions(at, registers))
      most = std::max(most, of_result(earlier, depth));
    return most;
  }

 private:
  std::optional<Computation> of_result(int at, int depth) {
    constexpr int deepest = 16;
    const Instruction& instruction = function_[at];
    const bool computes = instruction.computes > Computes::unknown && instruction.is != Is::atomic;
    // x86 loads and computes in one instruction.
    if (old_.contains(at) && computes && !instruction.address.empty())
      return Computation{instruction.computes, instruction.is_real};
    if (old_.contains(at)) return Computation{};
    if (at < 0 || depth > deepest || instruction.is == Is::atomic) return std::nullopt;
    if (const auto [known, is_new] = known_.try_emplace(at); !is_new) return known->second;
    std::optional<Computation> found = of(at, instruction.reads, depth + 1);
    if (found && instruction.computes != Computes::copy) {
      const bool is_added = of(at, instruction.addend, depth + 1).has_value();
      found =
          std::max(*found, {is_added ? Computes::add : instruction.computes, instruction.is_real});
    }
    return known_[at] = found;
  }

  Function& function_;
  Positions old_;
  std::map<int, std::optional<Computation>> known_;
};

void describe(Atomic& atomic, const Computation& computation) {
  atomic.operation = name_of(computation.computes);
  atomic.is_real = computation.is_real;
}

// An instruction's, or on arm64 that of a pair of exclusive accesses.
struct CompareExchange {
  int at;  // gives the old value
  int compares_at;
  Registers expected;
  int stores_at;
};

class Finder {
 public:
  explicit Finder(Function& function) : function_(function) {}

  Atomics find() {
    for (const int at : function_.candidates()) {
      const Instruction& instruction = function_[at];
      if (instruction.is == Is::atomic || instruction.order_is_argument) add_instruction(at);
      if (instruction.is == Is::load && instruction.exclusive) add_exclusive_pair(at);
      if (const auto call = openmp_atomic(instruction.callee)) atomics_[at] = *call;
      if (adds_to_int(instruction.callee))
        atomics_[at] = {.operation = "add", .bits = 32, .is_call = true};
    }
    find_loops();
    find_locks();
    for (auto& [at, atomic] : atomics_) {
      atomic.is_merged = function_.isa() == Isa::amd && atomic.operation == "add" &&
                         atomic.is_real && atomic.mechanism != Mechanism::lock &&
                         is_left_to_first_lane(at);
    }
    return atomics_;
  }

 private:
  void add_instruction(int at) {
    const Instruction& instruction = function_[at];
    Atomic& atomic = atomics_[at];
    atomic.operation = instruction.is == Is::load    ? "load"
                       : instruction.is == Is::store ? "store"
                                                     : operation_named(instruction.name);
    atomic.bits = instruction.bits;
    atomic.is_real = instruction.number == Number::real;
    atomic.scope = instruction.scope;
    if (instruction.in_scratch) atomic.means = Means::block_memory;
    if (instruction.order_is_argument) atomic.means = Means::libatomic;
    // libatomic locks for the sizes that have no function of their own. On arm64, that of GCC 12
    // and before also does for 16 bytes, and which one is loaded is not known until the run.
    const bool is_wide_on_arm64 = instruction.bits == 128 && function_.isa() == Isa::arm64;
    if (instruction.order_is_argument && (instruction.bits == 0 || is_wide_on_arm64)) {
      atomic.mechanism = Mechanism::lock;
    } else if (instruction.is_atomic("cas")) {
      exchanges_.push_back({at, at, instruction.expected, at});
    } else if (instruction.order_is_argument && instruction.is == Is::atomic) {
      atomic.mechanism = instruction.bits == 128 ? Mechanism::cas_loop : Mechanism::native;
    }
  }

  void add_exclusive_pair(int load) {
    int store = -1;
    int comparison = -1;
    function_.walk(load, Direction::forward, longest_retry, [&](int at) {
      const Instruction& instruction = function_[at];
      if (store < 0 && comparison < 0 && instruction.computes == Computes::compare) comparison = at;
      if (store < 0 && instruction.exclusive && instruction.is == Is::store) store = at;
      return store < 0;
    });
    Atomic& atomic = atomics_[load];
    atomic.bits = function_[load].bits;
    atomic.means = Means::exclusive_pair;
    atomic.operation = "update";
    if (store < 0) return;
    const auto computation = Dependence(function_, {load}).of(store, function_[store].reads);
    describe(atomic, computation.value_or(Computation{}));
    if (computation || comparison < 0) return;
    atomic.operation = "compare_exchange";
    Registers expected = function_[comparison].reads;
    for (const std::string& loaded : function_[load].writes) std::erase(expected, loaded);
    exchanges_.push_back({load, comparison, expected, store});
  }

  // The usual loop expects next what the last attempt found. Compilers often peel the first.
  void find_loops() {
    Positions looping;
    for (const CompareExchange& one : exchanges_) {
      const Positions sources = function_.slice(one.compares_at, one.expected);
      for (const CompareExchange& other : exchanges_) {
        if (sources.contains(other.at)) looping.insert({one.at, other.at});
      }
    }
    for (const CompareExchange& one : exchanges_) {
      if (!looping.contains(one.at) && !is_retried(one)) continue;
      atomics_[one.at].mechanism = Mechanism::cas_loop;
      describe_loop(one);
    }
  }

  // Whether a branch on its result either tries the same cell again, or else goes on. A loop that
  // moves to another cell, as a hash table's does, is the program's and not the atomic's.
  bool is_retried(const CompareExchange& exchange) {
    const Positions cell = function_.origins(exchange.at, function_[exchange.at].address);
    const auto leads_back = [&](int from) {
      bool found = from == exchange.at;
      if (found || cell.contains(from)) return found;
      function_.walk(from, Direction::forward, longest_retry, [&](int at) {
        found |= at == exchange.at;
        return !found && !cell.contains(at);
      });
      return found;
    };
    bool found = false;
    function_.walk(exchange.at, Direction::forward, longest_retry / 4, [&](int at) {
      if (found || cell.contains(at)) return false;
      const std::vector<int> ways = function_.neighbours(at, Direction::forward);
      found = ways.size() == 2 && leads_back(ways[0]) != leads_back(ways[1]) &&
              function_.slice(at, function_[at].reads).contains(exchange.at) &&
              !appends(exchange, ways[leads_back(ways[0]) ? 0 : 1], cell);
      return !found;
    });
    return found;
  }

  // By what it is given, or by what the next instruction compares its result with.
  bool expects_a_constant(const CompareExchange& exchange) {
    if (is_host(function_.isa()) && exchange.at + 1 < function_.size()) {
      const Instruction& next = function_[exchange.at + 1];
      if (next.computes == Computes::compare && next.reads == exchange.expected &&
          !next.constants.empty() && !function_[exchange.at].order_is_argument) {
        return true;
      }
    }
    const Positions expected = function_.origins(exchange.compares_at, exchange.expected);
    return !expected.empty() && std::ranges::all_of(expected, [&](int at) {
      return function_[at].computes == Computes::copy && !function_[at].constants.empty();
    });
  }

  // An append to a list expects the constant that ends it, and may walk on after a failure.
  bool appends(const CompareExchange& exchange, int after_failure, const Positions& cell) {
    if (after_failure == exchange.at || !expects_a_constant(exchange)) return false;
    bool moves_on = false;
    function_.walk(after_failure, Direction::forward, 4 * longest_retry, [&](int at) {
      moves_on |= cell.contains(at);
      return !moves_on && at != exchange.at;
    });
    return moves_on;
  }

  void describe_loop(const CompareExchange& exchange) {
    Atomic& atomic = atomics_[exchange.at];
    Positions old = function_.origins(exchange.compares_at, exchange.expected);
    if (old.empty()) return;  // a constant, or in memory
    const bool expects_what_it_found = !old.insert(exchange.at).second;
    const Registers& stored = function_[exchange.stores_at].reads;
    if (const auto computation = Dependence(function_, old).of(exchange.stores_at, stored)) {
      describe(atomic, *computation);
      if (computation->computes == Computes::copy) atomic.operation = "load";
      return;
    }
    // Kokkos 4 stores by a loop that tries again with whatever it has found.
    const auto is_call = [&](int at) { return function_[at].is == Is::call; };
    if (expects_what_it_found)
      atomic.operation = std::ranges::any_of(function_.slice(exchange.stores_at, stored), is_call)
                             ? "update"
                             : "exchange";
    // A minimum or maximum may store its operand as it is, once it has compared that.
    const Positions operand = function_.origins(exchange.stores_at, stored);
    function_.walk(exchange.at, Direction::backward, longest_retry / 2, [&](int at) {
      const Instruction& instruction = function_[at];
      if (instruction.computes != Computes::compare) return !old.contains(at);
      const Positions compared = function_.origins(at, instruction.reads);
      if (overlap(compared, operand) && overlap(compared, old))
        describe(atomic, {Computes::compare, instruction.is_real});
      return true;
    });
  }

  // Clang's atomic optimiser numbers the active lanes, and switches off all but the first. A test
  // of the lane's own number counts all lanes, by the mask -1.
  bool is_left_to_first_lane(int update) {
    bool found = false;
    function_.walk(update, Direction::backward, longest_retry, [&](int at) {
      if (!contains_any(function_[at].text, {"saveexec", "v_cmpx"})) return true;
      for (const int earlier : function_.slice(at, function_[at].reads)) {
        const Instruction& instruction = function_[earlier];
        found |= instruction.text.starts_with("v_mbcnt_lo") && !instruction.reads.empty();
      }
      return false;
    });
    return found;
  }

  // desul finds a cell's lock by a hash of its address, whose constants show in any binary.
  bool is_in_lock_table(int at) {
    static const std::set<std::int64_t> on_host{0x5a39, 0x5a39 << 2, 0x5a39 << 2 & 0xffff};
    static const std::set<std::int64_t> on_gpu{0x1ffff, 0x1ffff << 2};
    const Instruction& access = function_[at];
    if (access.bits != 32) return false;
    if (!atomics_.contains(at) && access.is != Is::store) return false;
    for (const int earlier : function_.slice(at, access.address)) {
      for (const std::int64_t constant : function_[earlier].constants) {
        if ((is_host(function_.isa()) ? on_host : on_gpu).contains(constant)) return true;
      }
    }
    return false;
  }

  void find_locks() {
    Positions takes;
    Positions gives;
    for (const auto& [at, atomic] : atomics_) {
      if (atomic.operation != "exchange" || !is_in_lock_table(at)) continue;
      const bool is_pair = atomic.means == Means::exclusive_pair && at + 1 < function_.size();
      (function_.constants(is_pair ? at + 1 : at).contains(1) ? takes : gives).insert(at);
    }
    for (const int at : takes) describe_lock(at, takes);
    if (takes.empty() && !is_host(function_.isa())) return;
    for (const int at : gives) atomics_.erase(at);
  }

  // By what lies between taking the lock and giving it back.
  void describe_lock(int take, const Positions& takes) {
    Positions reached;
    int give = -1;
    function_.walk(take, Direction::forward, longest_locked_section, [&](int at) {
      if (takes.contains(at)) return false;
      const bool is_pair = function_[at].exclusive && !atomics_.contains(at);
      if (is_pair || !is_in_lock_table(at)) return reached.insert(at).second;
      if (give < 0) give = at;
      return false;
    });
    Atomic& atomic = atomics_[take];
    atomic = {.mechanism = Mechanism::lock, .operation = "update", .scope = atomic.scope};
    if (give < 0) return;
    Positions loads;
    Positions stores;
    bool compares = false;
    function_.walk(give, Direction::backward, longest_locked_section, [&](int at) {
      const Instruction& instruction = function_[at];
      if (!reached.contains(at) || instruction.exclusive) return false;
      if (!instruction.address.empty()) (instruction.is == Is::store ? stores : loads).insert(at);
      compares |= instruction.is == Is::branch && !stores.empty() && loads.empty();
      return true;
    });
    Dependence dependence(function_, loads);
    Computation most;
    for (const int at : stores)
      most = std::max(most, dependence.of(at, function_[at].reads).value_or(most));
    describe(atomic, most);
    if (stores.empty()) atomic.operation = "load";
    if (most.computes == Computes::copy && compares) atomic.operation = "update";
    std::set<std::pair<Registers, std::int64_t>> parts;
    for (const int at : stores.empty() ? loads : stores) {
      const Instruction& instruction = function_[at];
      const int bits = instruction.bits == 80 ? 128 : instruction.bits;  // with its padding
      if (parts.emplace(instruction.address, instruction.offset).second) atomic.bits += bits;
    }
  }

  Function& function_;
  Atomics atomics_;
  std::vector<CompareExchange> exchanges_;
};

}  // namespace

Atomics find_atomics(Function& function) {
  Atomics atomics = Finder(function).find();
  std::erase_if(atomics, [&](const auto& one) { return function.is_data(one.first); });
  mark_bookkeeping(function, atomics);
  return atomics;
}

}  // namespace atomicheck::detail::scan
