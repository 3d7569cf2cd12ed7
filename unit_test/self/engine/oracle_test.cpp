// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Seeded properties of the plans and their oracles, on races that one thread simulates.

#include <gtest/gtest.h>

#include <functional>
#include <numeric>

#include "atomicheck/engine/oracle/expectations.hpp"
#include "atomicheck/engine/oracle/history.hpp"
#include "atomicheck/engine/plan/plan.hpp"
#include "atomicheck/model/promise.hpp"
#include "unit_test/self/engine/sample_targets.hpp"

namespace atomicheck::detail {
namespace {

struct Simulation {
  Recording recording;
  std::vector<std::uint32_t> order;
};

// Performs the steps atomically in a random interleaving. The step `lost` stores nothing.
Simulation simulate(const Script& script, Random random, std::uint32_t lost = UINT32_MAX) {
  const TypeModel& type = *script.type;
  Simulation simulation{{script.operands, script.image}, {}};
  std::vector<int> turns(script.steps.size());
  for (std::size_t i = 0; i < turns.size(); ++i) turns[i] = static_cast<int>(i) % script.threads;
  random.shuffle(turns);
  std::vector<int> done(script.threads);
  for (const int thread : turns) {
    const std::uint32_t step = thread * script.steps_per_thread + done[thread]++;
    if (script.steps[step].idle) continue;
    std::byte* cell = &simulation.recording.image[script.steps[step].cell];
    const Invocation invocation = script.invocation(step);
    const Value old = Value::at(cell, type.size);
    EXPECT_EQ(promise_for(type, invocation.call.op, old, invocation.operand), Promise::exact)
        << script.title << ": " << name_of(invocation.call) << ' ' << type.text(old) << ' '
        << type.text(invocation.operand);
    const Effect<Value> effect =
        type.effect(invocation.call, old, invocation.operand, invocation.expected);
    if (step != lost) write_value_bytes(type, effect.stored, cell);
    simulation.recording.returned.set(step, effect.returned);
    simulation.order.push_back(step);
  }
  return simulation;
}

bool accepts(const Script& script, const Recording& recording) {
  if (script.oracle == Oracle::balance) return !find_break(script, recording);
  const OracleArguments oracle =
      oracle_arguments_of(script, recording.returned.bytes().data(), recording.image.data());
  return std::all_of(script.expectations.begin(), script.expectations.end(),
                     [&](const Expectation& expectation) { return oracle.holds(expectation); });
}

std::vector<Script> plans_of(const RaceShape& shape) {
  std::vector<Script> scripts{plan_uniform(shape)};
  for (const Rivals rivals : {Rivals::same_call, Rivals::other_calls, Rivals::exchange_burst}) {
    scripts.push_back(plan_linearizability(shape, rivals));
  }
  for (const Layout layout :
       {Layout::one_cell, Layout::per_line, Layout::random, Layout::some_lanes}) {
    if (suits_history(shape)) scripts.push_back(plan_history(shape, layout, Rivals::same_call));
    if (is_update(shape.call.op)) scripts.push_back(plan_total(shape, layout));
  }
  if (shape.call.form == Form::fetch_op)
    scripts.push_back(plan_history(shape, Layout::one_cell, Rivals::other_calls));
  if (shape.type.size <= 2) scripts.push_back(plan_neighbours(shape));
  if (shape.type.size >= 8 &&
      (!is_update(shape.call.op) || shape.call == Call{Op::add, Form::fetch_op})) {
    scripts.push_back(plan_tearing(shape));
  }
  return scripts;
}

// Every plan of every call on every type, in a host's shape and in a device's.
void for_each_script(const std::function<void(const Script&, Random&)>& visit) {
  Random random(1);
  for (const Target& target : sample_targets()) {
    for (const ApiCall& api_call : target.subject.api) {
      for (const bool on_device : {false, true}) {
        SCOPED_TRACE(api_call.name + '/' + target.type.name + (on_device ? " on a device" : ""));
        RaceShape shape(target, api_call.call, 0, random);
        shape.on_device = on_device;
        shape.threads = on_device ? 64 : 2 + random.below(5);
        if (on_device) shape.steps = 3;
        for (const Script& script : plans_of(shape)) visit(script, random);
      }
    }
  }
}

TEST(Oracles, AcceptEveryAtomicInterleaving) {
  for_each_script([](const Script& script, Random& random) {
    for (int run = 0; run < 3; ++run) {
      EXPECT_TRUE(accepts(script, simulate(script, Random(random.next())).recording))
          << script.title;
    }
  });
}

TEST(Oracles, RefuseAnyValueThatNoOrderGives) {
  for_each_script([](const Script& script, Random& random) {
    if (script.type->size < 8) return;  // a narrow value may be right by chance
    Value strange;
    for (std::byte& byte : std::span(strange.writable(script.type->size), script.type->size))
      byte = static_cast<std::byte>(random.below(64));
    const Simulation right = simulate(script, Random(random.next()));
    const std::uint32_t step = random.pick(right.order);

    Recording wrong = right.recording;
    write_value_bytes(*script.type, strange, &wrong.image[script.steps[step].cell]);
    EXPECT_FALSE(accepts(script, wrong)) << script.title << ": a wrong final value";

    if (script.steps[step].call.form == Form::discard || script.oracle == Oracle::total) return;
    wrong = right.recording;
    wrong.returned.set(step, strange);
    EXPECT_FALSE(accepts(script, wrong)) << script.title << ": a wrong returned value";
  });
}

TEST(Oracles, RefuseASingleLostAddition) {
  int tried = 0;
  for_each_script([&](const Script& script, Random& random) {
    const Random schedule(random.next());
    const std::uint32_t step = random.pick(simulate(script, schedule).order);
    const bool hides_it =
        script.oracle == Oracle::written || script.oracle == Oracle::linearizations;
    if (!is_additive(script.steps[step].call.op) || hides_it) return;
    ++tried;
    EXPECT_FALSE(accepts(script, simulate(script, schedule, step).recording)) << script.title;
  });
  EXPECT_GT(tried, 500);
}

// The balance alone would accept this: the two updates of the cycle cancel each other.
TEST(Oracles, RefuseACycleApartFromThePath) {
  const TypeModel& type = sample_type("int");
  Script script(type, 2, 1);
  const std::uint32_t cell = script.add_cell(Value::of(1), type.size);
  script.set_step(0, 0, cell, {{Op::add, Form::fetch_op}, Value::of(5), {}});
  script.set_step(1, 0, cell, {{Op::sub, Form::fetch_op}, Value::of(5), {}});
  Recording recording{script.operands, script.image};
  for (const int first : {1, 100}) {
    recording.returned.set(0, Value::of(first));
    recording.returned.set(1, Value::of(first + 5));
    EXPECT_EQ(find_break(script, recording).has_value(), first != 1);
  }
}

TEST(Oracles, CountHandoversBetweenTwoSides) {
  const TypeModel& type = sample_type("int");
  Script script(type, 2, 2);
  const std::uint32_t cell = script.add_cell(Value::of(0), type.size);
  for (int step = 0; step < 4; ++step) {
    script.set_step(step / 2, step % 2, cell, {{Op::add, Form::fetch_op}, Value::of(1), {}});
  }
  const auto handovers = [&](std::array<int, 4> tickets) {
    Recording recording{script.operands, script.image};
    for (int step = 0; step < 4; ++step) recording.returned.set(step, Value::of(tickets.at(step)));
    return count_handovers(script, recording);
  };
  EXPECT_EQ(handovers({0, 1, 2, 3}), 1);
  EXPECT_EQ(handovers({0, 2, 1, 3}), 3);
}

}  // namespace
}  // namespace atomicheck::detail
