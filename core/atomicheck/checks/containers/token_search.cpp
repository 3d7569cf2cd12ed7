// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/token_search.hpp"

#include <algorithm>

#include "atomicheck/checks/containers/ending.hpp"
#include "atomicheck/checks/containers/sequence.hpp"

namespace atomicheck::detail::containers {
namespace {

class TokenSearchRun {
 public:
  enum StepKind : int { create, acquire, release, misplace };

  TokenSearchRun(const Site& /*site*/, const TokenSearch& search) : search_(search) {}

  Transcript replay(const Sequence& sequence, Model /*model*/) {
    const auto [form, size, header, unused] = sequence.front().arguments;
    start(form % 3 == 2, form % 3 == 2 ? size % 8 : 1 + size % 130, header % 32);
    for (const SequenceStep& step : sequence) {
      Random random(step.arguments[1]);
      const int count = 1 + step.arguments[0] % bits();
      for (int call = 0; call < count && !transcript_.failed(); ++call) {
        // Half of the steps keep their hint, and so search further each time.
        const int bit =
            step.arguments[2] % 2 == 0 ? step.arguments[1] % bits() : random.below(bits());
        if (step.kind == acquire) take(misses_last_word(bit) ? bits() - 1 : bit);
        if (step.kind == release) give_back(bit);
      }
      if (step.kind == misplace) misplace_calls(step.arguments[0] % bits());
      transcript_.require(std::all_of(words_.end() - guards, words_.end(), std::logical_not()),
                          "a word past the buffer's bound was written");
    }
    try_largest_set();
    return transcript_;
  }

  Result search_last_word() {
    start(false, word + 1, 0);
    for (int bit = 0; bit < word; ++bit) take(bit);
    if (transcript_.failed()) return transcript_.as_result();
    const Ending ending = ending_of([&] { take(0); }, 0.1);
    if (ending != Ending::spins) {
      take(0);
      return transcript_.as_result();
    }
    transcript_.require(false, "the search from bit 0 never finds bit 32, which is free");
    return transcript_.as_failure("skips-last-word");
  }

 private:
  static constexpr int word = 32;
  static constexpr int guards = 8;

  int bits() const { return static_cast<int>(is_held_.size()); }

  void start(bool is_logarithm, int bound, int header) {
    transcript_ = {};
    is_logarithm_ = is_logarithm;
    bound_ = bound;
    header_ = static_cast<std::uint32_t>(header) << search_.header_shift;
    is_held_.assign(is_logarithm ? 1 << bound : bound, false);
    held_ = 0;
    words_.assign(search_.words(is_logarithm, bound_) + guards, 0);
    words_[0] = header_;
    transcript_.call("// a concurrent_bitset of ", bits(), " bits, with the header ", header_);
  }

  // The known defect.
  bool misses_last_word(int hint) const {
    const int whole = bits() / word * word;
    return hint < whole && held_ < bits() &&
           std::all_of(is_held_.begin(), is_held_.begin() + whole, std::identity());
  }

  std::pair<int, int> call_acquire(int hint, std::uint32_t header) {
    return search_.acquire(is_logarithm_, words_.data(), bound_, hint, header);
  }

  void take(int hint) {
    transcript_.call(is_logarithm_ ? "acquire_bounded_lg2" : "acquire_bounded", "(buffer, ", bound_,
                     ", ", hint, ", header);");
    const auto [bit, count] = call_acquire(hint, header_);
    if (held_ == bits()) return expect_refusal({bit, count}, -1, "no free bit");
    transcript_.require(bit >= 0 && bit < bits() && !is_held_[bit], "it gave ", bit,
                        ", which is no free bit");
    transcript_.expect(count, ++held_, "the count that it gave");
    if (!transcript_.failed()) is_held_[bit] = true;
  }

  void give_back(int bit) {
    transcript_.call("release(buffer, ", bit, ", header);");
    const int wanted = is_held_[bit] ? --held_ : -1;
    is_held_[bit] = false;
    transcript_.expect(search_.release(words_.data(), bit, header_), wanted, "its result");
  }

  // A pool relies on these refusals when a superblock changes its block size.
  void misplace_calls(int bit) {
    const std::uint32_t other = header_ ^ 1U << search_.header_shift;
    expect_refusal(call_acquire(bit, other), -2, "another header");
    transcript_.expect(search_.release(words_.data(), bit, other), -2,
                       "the result of releasing with another header");
    expect_refusal(call_acquire(bit, header_ + 1), -3, "no valid header");
    expect_refusal(call_acquire(bits() + (is_logarithm_ ? 1 : 0), header_), -3,
                   "a hint past the end");
  }

  // A search from bit 0 of an empty set touches only the first two words, however large the set.
  void try_largest_set() {
    const std::uint32_t most = is_logarithm_ ? 25 : 1 << 25;
    std::array<std::uint32_t, 2> words{};
    transcript_.require(
        search_.words(is_logarithm_, most) > 1 << 20 && search_.words(is_logarithm_, most + 1) == 0,
        "the buffer's bound is wrong at 2^25 bits");
    expect_refusal(search_.acquire(is_logarithm_, words.data(), most + 1, 0, 0), -3,
                   "too many bits");
    transcript_.expect(search_.acquire(is_logarithm_, words.data(), most, 0, 0).first, 0,
                       "the first of 2^25 bits");
  }

  void expect_refusal(std::pair<int, int> result, int code, const char* cause) {
    transcript_.require(result == std::pair(code, code), "acquiring with ", cause, " gave ",
                        result.first, " and ", result.second, ", expected ", code, " twice");
  }

  TokenSearch search_;
  Transcript transcript_;
  bool is_logarithm_ = false;
  std::uint32_t bound_ = 0;
  std::uint32_t header_ = 0;
  std::vector<std::uint32_t> words_;
  std::vector<bool> is_held_;
  int held_ = 0;
};

}  // namespace

void add_token_search_checks(Catalog& catalog, const Site& site, const TokenSearch& search) {
  using Run = TokenSearchRun;
  const Topic topic = Topic::algorithm("UniqueToken", {Op::bit_or, Op::bit_and, Op::add, Op::sub});
  const ContainerChecks checks(catalog, site, "unique_token", topic, "int", "search");
  const SequencePlan plan{
      {Run::create}, {Run::acquire, Run::acquire, Run::release, Run::misplace}, 8};
  checks.add_sequences<Run>("sequence", plan, search);
  checks.add_case("last_word", &Run::search_last_word, search);
}

}  // namespace atomicheck::detail::containers
