// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// One shape tests a call's atomicity, its release and its acquire at once:
//
//   caller             partner
//   y = 1              z = 1
//   the call on x      an exchange on x between full fences, under the lock if the call takes one
//   read z             read y
//
// The results must be those of one of the two orders. If the call came first and releases, the
// partner must see y. If it came second and acquires, the caller must see z.

#include <algorithm>

#include "atomicheck/checks/codegen/herd/checks.hpp"

namespace atomicheck::detail::codegen::herd {
namespace {

constexpr int caller = 0;
constexpr int partner = 1;
constexpr long initial_value = 4;
constexpr long partners_value = 6;
constexpr long winning_operand = 9;
constexpr long losing_operand = 2;

// A sequentially consistent call is also ordered after such a store, and before such a load.
enum class Neighbour : std::uint8_t { plain, seq_cst_store, seq_cst_load };

struct Race {
  Probe probe;
  Dialect dialect;
  bool locks;
  long operand;
  long expected;
  Neighbour neighbour;

  int words() const { return probe.type.bits > 32 ? 2 : 1; }
  int bits() const { return words() == 2 ? 64 : 32; }
  bool returns() const { return probe.call.form != Form::discard; }
  std::string argument(int thread, int index) const {
    return register_of(thread, dialect.argument(index), dialect);
  }
  std::string data(int thread) const {
    return register_of(thread, dialect.reserved(holds_data), dialect);
  }

  Code caller_code(const Code& call) const {
    const int one = dialect.reserved(holds_one);
    const int seen = dialect.reserved(holds_data);
    Code code;
    if (neighbour == Neighbour::plain) code += dialect.store(one, Location::y);
    if (neighbour == Neighbour::seq_cst_store) code += dialect.seq_cst_store(one, Location::y);
    code += call;
    if (neighbour == Neighbour::plain) code += dialect.load(seen, Location::z);
    if (neighbour == Neighbour::seq_cst_load) code += dialect.seq_cst_load(seen, Location::z);
    return code;
  }

  // It gets the old value in its first argument's register, and has its own in the third. Of a pair
  // it touches only the first word, since the second would take the model ten times as long.
  Code partner_code() const {
    const int one = dialect.reserved(holds_one);
    const int own = dialect.argument(2);
    const int zero = dialect.argument(3);
    Code code = dialect.store(one, Location::z);
    code += dialect.full_fence();
    if (locks) {
      code.emplace_back("Llock:");
      code += dialect.exchange(zero, one, Location::lock);
      code += dialect.branch_unless_zero(zero, "Llock");
      code += dialect.full_fence();
      code += dialect.load(dialect.argument(0), Location::x, bits());
      code += dialect.store(own, Location::x, bits());
      code += dialect.full_fence();
      code += dialect.store(zero, Location::lock);
    } else {
      code += dialect.exchange(dialect.argument(0), own, Location::x);
    }
    code += dialect.full_fence();
    return code += dialect.load(dialect.reserved(holds_data), Location::y);
  }

  Test test(const Code& call) const {
    Test test{{caller_code(call), partner_code()},
              {{argument(partner, 2), partners_value}},
              {data(caller), data(partner), "x", argument(partner, 0)},
              words() == 2};
    for (int word = 0; word < words(); ++word) {
      test.initial[location_names.at(word)] = initial_value;
      test.initial[argument(caller, 1 + word)] = operand;
      test.initial[argument(caller, 1 + words() + word)] = expected;
    }
    if (returns()) test.observed.push_back(argument(caller, 0));
    return test;
  }

  long value_after(long old) const {
    switch (probe.call.op) {
      case Op::load: return old;
      case Op::add: return old + operand;
      case Op::max: return std::max(old, operand);
      case Op::compare_exchange: return old == expected ? operand : old;
      default: return operand;
    }
  }

  bool explains(const State& state, bool call_is_first) const {
    const long old = call_is_first ? initial_value : partners_value;
    const long next = value_after(old);
    if (state.at("x") != (call_is_first ? partners_value : next) ||
        state.at(argument(partner, 0)) != (call_is_first ? next : initial_value) ||
        (returns() &&
         state.at(argument(caller, 0)) != (probe.call.form == Form::op_fetch ? next : old))) {
      return false;
    }
    const bool is_fully_fenced =
        probe.subject == kokkos_fenced && probe.ordering.order == Order::seq_cst;
    const bool is_plain = neighbour == Neighbour::plain;
    if (call_is_first) {
      const bool publishes = is_plain ? is_fully_fenced || (probe.releases() && next != old)
                                      : neighbour == Neighbour::seq_cst_store;
      return !publishes || state.at(data(partner)) == 1;
    }
    const bool receives =
        is_plain ? is_fully_fenced || probe.acquires() : neighbour == Neighbour::seq_cst_load;
    return !receives || state.at(data(caller)) == 1;
  }
};

std::vector<Race> races_of(const Probe& probe, const Dialect& dialect, bool locks, long operand) {
  std::vector<Neighbour> neighbours{Neighbour::plain};
  if (probe.subject == desul_ordered && probe.ordering.order == Order::seq_cst)
    neighbours.insert(neighbours.end(), {Neighbour::seq_cst_store, Neighbour::seq_cst_load});
  std::vector<Race> races;
  for (const Neighbour neighbour : neighbours) {
    // So a compare-exchange both succeeds and fails in each order.
    races.push_back({probe, dialect, locks, operand, initial_value, neighbour});
    if (probe.call.op == Op::compare_exchange)
      races.push_back({probe, dialect, locks, operand, partners_value, neighbour});
  }
  return races;
}

Result ask_about(const Probe& probe, const Listing& listing, const Dialect& dialect, long operand,
                 const Herd7& herd7) {
  const Code call = translate(listing, dialect);
  const bool locks = std::any_of(listing.begin(), listing.end(),
                                 [](const Step& step) { return step.accesses == Place::lock; });
  Result result(Outcome::pass);
  for (const Race& race : races_of(probe, dialect, locks, operand)) {
    const Answer answer = herd7.ask(race.test(call), dialect);
    const auto is_forbidden = [&](const State& state) {
      return !race.explains(state, true) && !race.explains(state, false);
    };
    if (const std::optional<Result> failed = answer.failure_if(is_forbidden)) return *failed;
    for (const bool call_is_first : {true, false}) {
      if (std::none_of(answer.states.begin(), answer.states.end(),
                       [&](const State& state) { return race.explains(state, call_is_first); })) {
        throw NoAnswer("one order of the threads never ends in " + answer.file.string());
      }
    }
    result.evidence["states"] += answer.states.size();
  }
  return result;
}

}  // namespace

void add_call_checks(Catalog& catalog, const HostAssembly& assembly, const Herd7& herd7) {
  for (const HostProbe& found : find_probes(assembly)) {
    if (found.probe.subject == kokkos || found.probe.type.number == Number::real) continue;
    // g++ picks the greater pair on the stack, which is not translated. Its lock is that of an add.
    if (found.probe.call.op == Op::max && found.probe.type.number == Number::bits) continue;
    for (const long operand : {winning_operand, losing_operand}) {
      const bool loses = operand == losing_operand;
      if (loses && found.probe.call.op != Op::max) continue;
      Check& check = catalog.emplace_back(found.check);
      check.spec = check.spec.with_variant(loses ? "losing/herd7" : "herd7");
      check.run =
          answered([probe = found.probe, text = found.text, isa = assembly.isa, operand, herd7] {
            return ask_about(probe, read_listing(text, isa), Dialect(isa), operand, herd7);
          });
    }
  }
}

}  // namespace atomicheck::detail::codegen::herd
