// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/sequence.hpp"

#include <algorithm>
#include <optional>

#include "atomicheck/engine/evidence.hpp"

namespace atomicheck::detail::containers {
namespace {

constexpr int fewest_sequences = 3;

Sequence draw_sequence(const SequencePlan& plan, Random& random) {
  Sequence sequence(plan.length);
  for (SequenceStep& step : sequence) {
    step.kind = random.pick(&step == sequence.data() ? plan.first_kinds : plan.kinds);
    for (int& argument : step.arguments) argument = random.below(1 << 16);
  }
  return sequence;
}

// Drops steps, and lowers arguments, for as long as the sequence `fails`.
void shrink(const SequencePlan& plan, Sequence sequence,
            const std::function<bool(const Sequence&)>& fails) {
  int replays_left = 1000;
  const auto adopt = [&](const Sequence& candidate) {
    const bool adopted = replays_left-- > 0 && fails(candidate);
    if (adopted) sequence = candidate;
    return adopted;
  };
  const auto lower = [&](std::size_t step, std::size_t argument) {
    const int now = sequence[step].arguments[argument];
    // Arguments are taken modulo small ranges, so their remainders are likely to fail too.
    for (const int value : {0, 1, 2, 3, now % 12, now % 256, now / 2, now - 1}) {
      Sequence candidate = sequence;
      candidate[step].arguments[argument] = value;
      if (value >= 0 && value < now && (value != now - 1 || now < 32) && adopt(candidate)) return;
    }
  };
  for (Sequence before; before != sequence;) {
    before = sequence;
    for (std::size_t step = sequence.size(); step-- > 0;) {
      Sequence candidate = sequence;
      candidate.erase(candidate.begin() + static_cast<std::ptrdiff_t>(step));
      const auto& kinds = plan.first_kinds;
      if (!candidate.empty() && std::count(kinds.begin(), kinds.end(), candidate[0].kind) != 0)
        adopt(candidate);
    }
    for (std::size_t step = 0; step < sequence.size(); ++step) {
      for (std::size_t argument = 0; argument < SequenceStep().arguments.size(); ++argument)
        lower(step, argument);
    }
  }
}

// `seen` is the transcript of `sequence`. It is kept, since a racy fault may not show again.
Result shrunk_failure(const SequencePlan& plan, const Sequence& sequence, Transcript seen,
                      const std::function<Transcript(const Sequence&)>& replay) {
  shrink(plan, sequence, [&](const Sequence& shorter) {
    const Transcript transcript = replay(shorter);
    if (transcript.failed()) seen = transcript;
    return transcript.failed();
  });
  return seen.as_failure("wrong-value");
}

}  // namespace

Result run_sequences(const SequencePlan& plan, int count, const Replay& replay,
                     const Effort& effort, Random& random) {
  const auto right = [&](const Sequence& sequence) { return replay(sequence, Model::right); };
  // Fails only where neither model holds, so that shrinking cannot slide into the known defect.
  const auto either = [&](const Sequence& sequence) {
    const Transcript transcript = right(sequence);
    return transcript.failed() && !replay(sequence, Model::with_defect).failed() ? Transcript()
                                                                                 : transcript;
  };
  const bool has_defect = !plan.symptom.empty();
  const Transcript example = has_defect ? right(plan.example) : Transcript();
  // The example decides which model must predict all sequences, itself included.
  const Model model = example.failed() ? Model::with_defect : Model::right;

  // On a busy machine a launch can take milliseconds, and the count is cut short.
  const auto deadline = effort.now() + effort.evidence_timeout;
  int done = 0;
  for (; done < fewest_sequences || (done < count && effort.now() < deadline); ++done) {
    const Sequence sequence =
        done == 0 && example.failed() ? plan.example : draw_sequence(plan, random);
    const Transcript transcript = replay(sequence, model);
    effort.report_progress();
    if (!transcript.failed()) continue;
    if (model == Model::right) return shrunk_failure(plan, sequence, transcript, right);
    return shrunk_failure(plan, sequence, transcript, either);
  }
  Result result = example.failed() ? example.as_failure(plan.symptom) : Result(Outcome::pass);
  result.evidence = {{"sequences", done}};
  return result;
}

ContainerChecks::ContainerChecks(Catalog& catalog, const Site& site, const std::string& container,
                                 const Topic& topic, const std::string& type,
                                 const std::string& variant)
    : catalog_(catalog),
      site_(site),
      spec_{site.space->name(), "containers", site.subject, container, type, variant, topic} {}

Check& ContainerChecks::add(const char* use, Body body) const {
  Check& check = catalog_.emplace_back();
  check.spec = spec_.with_variant(use);
  check.run = [site = site_, body = std::move(body)](const Effort& effort, Random& random) {
    try {
      return body(site, effort, random);
    } catch (const Unavailable& unavailable) {
      return Result(Outcome::skipped, unavailable.reason);
    }
  };
  return check;
}

Result ContainerChecks::run_race(const Site& site, const Effort& effort,
                                 const std::function<Transcript()>& round) {
  std::optional<Result> defect;
  const Result result =
      repeat_kernel(*site.space, site.race_size(), effort, [&]() -> std::optional<Result> {
        const Transcript transcript = round();
        if (transcript.failed()) return transcript.as_failure("race");
        if (transcript.defect()) defect = transcript.defect();
        return std::nullopt;
      });
  return result.outcome == Outcome::fail ? result : defect.value_or(result);
}

}  // namespace atomicheck::detail::containers
