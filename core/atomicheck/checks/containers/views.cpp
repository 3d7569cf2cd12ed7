// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/views.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "atomicheck/checks/containers/sequence.hpp"
#include "atomicheck/checks/containers/view_cells.hpp"

namespace atomicheck::detail::containers {
namespace {

class ViewRun {
 public:
  ViewRun(const Site& site, const ViewKind& kind, NextValue next, CallElements call,
          bool is_large = false)
      : site_(site),
        kind_(kind),
        next_(next),
        call_(call),
        is_large_(is_large),
        choices_(element_calls(kind.is_real, kind.has_members)),
        cells_(site, kind.is_real, is_large),
        calls_(site) {}

  // The first step gives the shape. Each further one is a call, and all are made in one kernel.
  Transcript replay(const Sequence& sequence, Model model) {
    Transcript transcript = begin(sequence.front().arguments[0], sequence.front().arguments[1]);
    std::vector<ElementCall> calls;
    for (const SequenceStep& step : std::span(sequence).subspan(1)) {
      Random random(step.arguments[2]);
      calls.push_back(choose(choices_[step.arguments[0] % choices_.size()], step.arguments[1],
                             step.arguments[3] % 2 == 1, random));
    }
    for (const ElementCall& call : run(calls, Launch::in_order)) {
      std::int64_t offset = offset_of(call);
      if (model == Model::with_defect) offset %= ViewCells::far;
      double& cell = model_[ViewCells::place_of(offset)];
      const std::string spelling = spelled(call, element_of(call));
      transcript.call(spelling, ';');
      transcript.uses(name_of(call.op));
      const double after = next_(call.op, cell, call.operand);
      transcript.expect(call.returned, value_returned(call, cell, after).value_or(call.returned),
                        spelling);
      cell = after;
    }
    const std::vector<double> got = cells_.read();
    for (int place = 0; place < cells_.size(); ++place)
      transcript.expect(got[place], model_[place], "data[", ViewCells::offset_of(place), ']');
    return transcript;
  }

  // Atomic updates of a cell form one path from its first value to its last, so the values that
  // they found and the last are, as a multiset, those that they left and the first.
  Transcript race(Random& random) {
    Transcript transcript = begin(random.below(1 << 16), random.below(1 << 16));
    std::vector<ElementCall> calls;
    const int cells = site_.on_host ? 3 : 24;
    const int first_cell = random.below(1 << 16);
    while (std::ssize(calls) < site_.race_size()) {
      const ElementCall choice = random.pick(choices_);
      if (value_before(choice, kind_.is_real, next_))
        calls.push_back(choose(choice, first_cell + random.below(cells), false, random));
    }
    transcript.call("// ", calls.size(), " updates in parallel, such as ",
                    spelled(calls.front(), element_of(calls.front())));
    const auto hash = [](double value) {
      return scramble(std::bit_cast<std::uint64_t>(value + 0.0));
    };
    std::vector<std::uint64_t> balance(cells_.size());
    for (const ElementCall& call : run(calls, Launch::in_parallel)) {
      const double before = value_before(call, kind_.is_real, next_).value();
      balance[ViewCells::place_of(offset_of(call))] +=
          hash(before) - hash(next_(call.op, before, call.operand));
    }
    const std::vector<double> got = cells_.read();
    for (int place = 0; place < cells_.size(); ++place) {
      transcript.require(balance[place] + hash(got[place]) == hash(model_[place]),
                         "no order of the updates of data[", ViewCells::offset_of(place),
                         "] explains what they returned and left");
    }
    return transcript;
  }

 private:
  Transcript begin(int sizes, int details) {
    draw_shape(sizes, details);
    model_.resize(cells_.size());
    std::iota(model_.begin(), model_.end(), 1000 - ViewCells::guard);
    cells_.write(model_);
    Transcript transcript;
    const auto list = [&](std::int64_t ViewAxis::*field) {
      std::vector<std::int64_t> values;
      for (const ViewAxis& axis : shape_.axes) values.push_back(axis.*field);
      return '(' + listed(values, shape_.rank) + ')';
    };
    const std::string whole =
        text("extents ", list(&ViewAxis::extent), " and strides ", list(&ViewAxis::stride));
    if (kind_.indices == ViewIndices::of_subview) {
      transcript.call("// v is the subview from ", list(&ViewAxis::skipped),
                      " on, without the middle axis, of a View with ", whole);
    } else {
      transcript.call("// v has ", whole, ", and its indices begin at ", list(&ViewAxis::first));
    }
    transcript.call("// data[0] holds 1000, data[1] 1001, and so on");
    return transcript;
  }

  void draw_shape(int sizes, int details) {
    shape_ = {kind_.rank != 0 ? kind_.rank : is_large_ ? 2 + details % 2 : 1 + details % 7, {}};
    Random random(details);
    std::vector<int> fastest_first(shape_.rank);
    std::iota(fastest_first.begin(), fastest_first.end(), 0);
    if (kind_.layout == ViewLayout::right) std::reverse(fastest_first.begin(), fastest_first.end());
    if (kind_.layout == ViewLayout::stride) random.shuffle(fastest_first);
    const int longest = shape_.rank <= 3 ? 4 : 2;
    std::int64_t stride = 1;
    for (const int which : fastest_first) {
      ViewAxis& axis = shape_.axes[which];
      if (kind_.layout == ViewLayout::stride) stride <<= random.below(2);
      axis.stride = stride;
      // The strides of a large View are powers of two, so that an index lands on 2^32.
      axis.extent = is_large_ ? longest : 1 + sizes % longest;
      if (kind_.indices == ViewIndices::of_subview) axis.skipped = random.below(axis.extent);
      if (kind_.indices == ViewIndices::with_offsets) axis.first = random.below(21) - 10;
      near_extents_[which] = static_cast<int>(axis.extent - axis.skipped);
      stride *= axis.extent;
      sizes /= longest;
    }
    if (kind_.indices == ViewIndices::of_subview) near_extents_[1] = 1;
    slowest_ = fastest_first.back();
    if (is_large_) shape_.axes[slowest_].extent += ViewCells::far / shape_.axes[slowest_].stride;
  }

  ElementCall choose(ElementCall call, int element, bool is_far, Random& random) const {
    for (int axis = 0; axis < shape_.rank; element /= near_extents_[axis], ++axis)
      call.index[axis] = shape_.axes[axis].first + element % near_extents_[axis];
    if (is_large_ && is_far) call.index[slowest_] += ViewCells::far / shape_.axes[slowest_].stride;
    call.operand = draw_element_operand(call.op, kind_.is_real, random);
    return call;
  }

  std::int64_t offset_of(const ElementCall& call) const {
    std::int64_t offset = 0;
    for (int which = 0; which < shape_.rank; ++which) {
      const ViewAxis& axis = shape_.axes[which];
      offset += (axis.skipped + call.index[which] - axis.first) * axis.stride;
    }
    return offset;
  }

  std::string element_of(const ElementCall& call) const {
    if (kind_.indices == ViewIndices::of_subview)
      return text("v(", call.index[0], ", ", call.index[2], ')');
    if (kind_.indices == ViewIndices::of_32_bits)
      return text("v(", call.index[0], "u, ", call.index[1], "u)");
    return "v(" + listed(call.index, shape_.rank) + ')';
  }

  std::vector<ElementCall> run(const std::vector<ElementCall>& calls, Launch launch) {
    call_(cells_.data(), shape_, calls_.upload(calls), static_cast<int>(calls.size()), launch);
    return calls_.download();
  }

  const Site& site_;
  ViewKind kind_;
  NextValue next_;
  CallElements call_;
  bool is_large_;
  std::vector<ElementCall> choices_;
  ViewCells cells_;
  Buffer<ElementCall> calls_;
  ViewShape shape_{};
  std::array<int, most_axes> near_extents_{};  // of the indices that lead to the first window
  int slowest_ = 0;
  std::vector<double> model_;
};

}  // namespace

void add_view_checks(Catalog& catalog, const Site& site, const ViewKind& kind, const char* variant,
                     NextValue next, CallElements call) {
  std::vector<Op> uses;
  for (const ElementCall& choice : element_calls(kind.is_real, kind.has_members))
    uses.push_back(choice.op);
  const ContainerChecks checks(catalog, site, kind.name.id,
                               Topic::accessor(kind.name.in_words, uses),
                               kind.is_real ? "double" : "unsigned", variant);
  SequencePlan plan{{0}, {0}, 32};
  checks.add_sequences<ViewRun>("sequence", plan, kind, next, call);
  if (kind.indices == ViewIndices::of_32_bits) {
    plan.symptom = "wraps-at-32-bits";
    plan.example = {{}, {0, {0, 0, 0, 1}}};
  }
  if (!kind.is_real)
    checks.add_sequences<ViewRun>("past_32_bits", plan, kind, next, call, /*is_large=*/true);
  checks.add_race("race", &ViewRun::race, kind, next, call);
}

Check& add_view_check(Catalog& catalog, const Site& site, const ViewName& name, const char* type,
                      const char* variant) {
  return ContainerChecks(catalog, site, name.id, Topic::accessor(name.in_words, {}), type)
      .add(variant, {});
}

}  // namespace atomicheck::detail::containers
