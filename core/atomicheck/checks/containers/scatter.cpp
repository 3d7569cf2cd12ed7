// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/scatter.hpp"

#include "atomicheck/checks/containers/scatter_run.hpp"
#include "atomicheck/checks/containers/sequence.hpp"

namespace atomicheck::detail::containers {
namespace {

namespace scatter_step {
enum Kind : int {
  wrap,
  allocate,
  update,
  contribute,
  reset,
  reset_except,
  resize,
  realloc,
  gather,
  reset_cell,
  convert
};
}

constexpr int longest_axis = 4;
constexpr int sequence_room = longest_axis * longest_axis * longest_axis;

Extents extents_from(int argument, int rank) {
  Extents extents{1, 1, 1};
  for (int axis = 0; axis < rank; ++axis, argument /= longest_axis)
    extents[axis] = 1 + argument % longest_axis;
  return extents;
}

ScatterForm form_from(int argument, ScatterOperation operation) {
  constexpr std::array forms{7, 3, 1, 1};
  return static_cast<ScatterForm>(argument % forms.at(static_cast<std::size_t>(operation)));
}

// A sequence keeps clear of each known defect but `provoked`, as the defect's workaround says.
void take_scatter_step(ScatterRun& run, const ScatterKind& kind, ScatterDefect provoked,
                       const SequenceStep& step) {
  const auto [first, second, third, fourth] = step.arguments;
  const Extents extents = extents_from(first, kind.rank);
  const int view = second % 2;
  const bool on_instance = third % 2 == 1;
  const bool resets_new_cells =
      kind.operation != ScatterOperation::sum && provoked != ScatterDefect::starts_from_zero;
  switch (step.kind) {
    case scatter_step::wrap: run.wrap(view, extents, static_cast<ScatterWrap>(third % 4)); break;
    case scatter_step::allocate:
      run.allocate(extents, on_instance);
      if (resets_new_cells && !kind.duplicated) run.reset(false);
      break;
    case scatter_step::update: {
      Random random(second);
      // Where locks do nothing, the race shows that. A sequence is left to find other faults.
      run.update(random, 1 + first % 128, form_from(third, kind.operation), fourth % 4 == 3,
                 run.needs_missing_lock() ? Launch::in_order : Launch::in_parallel);
      break;
    }
    case scatter_step::contribute:
      if (kind.duplicated || provoked == ScatterDefect::contributes_nothing) {
        run.contribute(view, on_instance, fourth % 2 == 1);
      } else if (run.aliased()) {
        run.contribute(*run.aliased(), on_instance, fourth % 2 == 1);
      }
      break;
    case scatter_step::reset: run.reset(on_instance); break;
    case scatter_step::reset_except: run.reset_except(view, on_instance); break;
    case scatter_step::gather: run.gather(); break;
    case scatter_step::reset_cell: run.reset_cell(first, fourth % 2 == 1); break;
    case scatter_step::convert: run.convert(); break;
    default: {
      // Whether the wrapped View stays in use at an unchanged size is not promised.
      if (run.aliased() && extents == run.extents()) break;
      const bool keeps_values = step.kind == scatter_step::resize;
      const bool has_new_cells = !keeps_values || extents > run.extents();
      const auto property =
          static_cast<ScatterProperty>(kind.duplicated && kind.layout_left ? 0 : fourth % 3);
      run.resize(extents, keeps_values, property);
      if (has_new_cells && (resets_new_cells || property != ScatterProperty::none))
        run.reset(false);
    }
  }
}

// Makes a new ScatterRun for each sequence and each round of a race.
class ScatterRuns {
 public:
  ScatterRuns(const Site& site, const ScatterKind& kind, MakeDriver<ScatterDriver> make,
              ScatterDefect provoked = ScatterDefect::none)
      : fixture_{site, kind, make}, provoked_(provoked) {}

  Transcript replay(const Sequence& sequence, Model model) {
    const int padding =
        provoked_ == ScatterDefect::ignores_strides ? 1 + sequence.front().arguments[3] % 3 : 0;
    ScatterRun run(fixture_, model == Model::right ? ScatterDefect::none : provoked_, sequence_room,
                   padding);
    for (const SequenceStep& step : sequence) {
      if (run.transcript.failed() || run.nears_limits()) break;
      take_scatter_step(run, fixture_.kind, provoked_, step);
      run.compare_memory();
    }
    if (!run.transcript.failed() && !run.aliased()) run.gather();
    return run.transcript;
  }

  Transcript race(Random& random) {
    const ScatterKind& kind = fixture_.kind;
    // An extreme is decided by its last few updates, so it gets many cells with few updates each.
    // So does a device's complex type, whose lock passes only thousands of updates a second.
    const bool spreads = kind.operation >= ScatterOperation::min ||
                         (!fixture_.site.on_host && traits_of(kind.scalar).is_complex);
    constexpr std::array<Extents, 3> many{{{1024, 1, 1}, {16, 64, 1}, {8, 32, 4}}};
    constexpr std::array<Extents, 3> few{{{24, 1, 1}, {4, 6, 1}, {2, 3, 4}}};
    const Extents extents = (spreads ? many : few).at(kind.rank - 1);
    ScatterRun run(fixture_, ScatterDefect::none, extents[0] * extents[1] * extents[2], 0);
    run.wrap(0, extents, ScatterWrap::by_template_arguments);
    // A non-duplicated, non-atomic ScatterView may race only through access<ScatterAtomic>().
    run.update(random, fixture_.site.race_size(), form_from(random.below(21), kind.operation),
               !kind.duplicated && !kind.atomic, Launch::in_parallel);
    run.contribute(0, false);
    run.compare_memory();
    return run.transcript;
  }

  // What a View holds after each of the uses on which the kinds of ScatterView may differ.
  std::string observe_reuse() {
    ScatterRun run(fixture_, ScatterDefect::none, 1, 0);
    Random random(0);
    const Number before = run.first_cell(0);
    run.wrap(0, {1, 1, 1}, ScatterWrap::by_template_arguments);
    run.update(random, 1, ScatterForm::pre_increment, false, Launch::in_parallel);
    const bool is_early = run.first_cell(0) != before;
    run.contribute(0, false);
    const Number once = run.first_cell(0);
    run.contribute(0, false);
    const Number twice = run.first_cell(0);
    run.reset(false);
    return text("updates reach the wrapped View ", is_early ? "before" : "only at",
                " contribute(); a second contribute() ",
                twice == once ? "changes nothing" : "adds them again", "; reset() ",
                run.first_cell(0) == twice ? "leaves" : "clears", " the wrapped View");
  }

 private:
  ScatterFixture fixture_;
  ScatterDefect provoked_;
};

SequencePlan scatter_plan(const ScatterKind& kind, ScatterDefect provoked) {
  using namespace scatter_step;
  SequencePlan plan{{wrap, wrap, allocate},
                    {wrap, allocate, update, update, update, update, update, contribute, contribute,
                     contribute, reset, reset_except, gather}};
  if (kind.resizes)
    plan.kinds.insert(plan.kinds.end(), {resize, resize, resize, realloc, realloc, convert});
  if (!kind.duplicated) plan.kinds.push_back(reset_cell);
  constexpr int two_by_two = 1 + longest_axis;
  switch (provoked) {
    case ScatterDefect::none: break;
    case ScatterDefect::contributes_nothing:
      plan.symptom = "contributes-nothing";
      plan.example = {{allocate}, {update, {99}}, {contribute}};
      if (kind.operation == ScatterOperation::product) plan.example[1] = {update};
      break;
    case ScatterDefect::ignores_strides:
      plan.symptom = "ignores-strides";
      plan.example = {{wrap, {two_by_two}}, {update, {15}}, {kind.duplicated ? contribute : reset}};
      break;
    case ScatterDefect::starts_from_zero:
      plan.symptom = "starts-from-zero";
      plan.example = {{allocate}};
      if (kind.duplicated) plan.example.push_back({resize, {1}});
  }
  return plan;
}

}  // namespace

void add_scatter_checks(Catalog& catalog, const Site& site, const ScatterKind& kind,
                        MakeDriver<ScatterDriver> make) {
  constexpr std::array operations{"sum", "product", "min", "max"};
  // Kokkos 4 has loops of its own for all but a sum.
  const std::array<std::vector<Op>, 4> uses{{{Op::add, Op::sub, Op::inc, Op::dec},
                                             {Op::mul, Op::div, Op::compare_exchange},
                                             {Op::min, Op::compare_exchange},
                                             {Op::max, Op::compare_exchange}}};
  const auto which = static_cast<std::size_t>(kind.operation);
  const ContainerChecks checks(catalog, site, text("scatter_view_", operations.at(which)),
                               Topic::accessor("ScatterView", uses.at(which)),
                               traits_of(kind.scalar).name,
                               text(kind.duplicated ? "duplicated" : "non_duplicated",
                                    kind.atomic ? "/atomic/" : "/non_atomic/",
                                    kind.layout_left ? "left_" : "right_", kind.rank));
  const auto add = [&](const char* use, ScatterDefect provoked) {
    checks.add_sequences<ScatterRuns>(use, scatter_plan(kind, provoked), kind, make, provoked);
  };
  add("sequence", ScatterDefect::none);
  if (!kind.duplicated) add("other_view", ScatterDefect::contributes_nothing);
  if (kind.rank == 2) add("padded", ScatterDefect::ignores_strides);
  if (kind.operation != ScatterOperation::sum && (!kind.duplicated || kind.resizes))
    add("new_cells", ScatterDefect::starts_from_zero);
  checks.add_race("race", &ScatterRuns::race, kind, make);
  if (kind.operation != ScatterOperation::sum) return;
  checks.add("reuse", [=](const Site& own, const Effort& /*effort*/, Random& /*random*/) {
    return Result(Outcome::observed, ScatterRuns(own, kind, make).observe_reuse());
  });
}

}  // namespace atomicheck::detail::containers
