// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/bitset.hpp"

#include <algorithm>
#include <optional>

#include "atomicheck/checks/containers/sequence.hpp"

namespace atomicheck::detail::containers {
namespace {

class BitsetRun {
 public:
  enum StepKind : int { create, change_all, change_bits, search, copy_to_other_size };

  BitsetRun(const Site& site, MakeDriver<BitsetDriver> make, bool judges_reverse_order = false)
      : site_(site), bits_(make()), calls_(site), judges_reverse_order_(judges_reverse_order) {}

  Transcript replay(const Sequence& sequence, Model model) {
    transcript_ = {};
    for (const SequenceStep& step : sequence) {
      if (transcript_.failed()) break;
      const auto [first, second, third, fourth] = step.arguments;
      if (step.kind == create) {
        start(fourth % 4 == 3 ? word * (first % 4) : (first + 1) % 128, second % 2 == 1,
              static_cast<ConstBits>(third % 3));
      }
      if (step.kind == copy_to_other_size) refuse_copy(size() ^ 1, first % 2 == 1);
      if (step.kind == change_all) change(static_cast<AllBits>(first % 5));
      if (step.kind == change_bits) touch(static_cast<BitCall::Kind>(first % 4), second, third);
      if (step.kind == search && size() != 0) {
        // Only the search for a set bit allows a hint past the last word.
        const bool wanted = first % 2 == 0;
        const unsigned past = wanted && fourth % 4 == 3 ? words() * word : 0;
        find(wanted, second % size() + past, third % 4, model);
      }
      compare();
    }
    return transcript_;
  }

  // A bit's successful sets and resets must alternate.
  Transcript race(Random& random) {
    transcript_ = {};
    start(site_.on_host ? 40 : 200, false, ConstBits::converted);
    std::vector<BitCall> calls;
    while (std::ssize(calls) < site_.race_size()) {
      calls.push_back({random.one_in(2) ? BitCall::Kind::set : BitCall::Kind::reset,
                       static_cast<unsigned>(random.below(static_cast<int>(size())))});
    }
    transcript_.call("// ", calls.size(), " calls of set(i) and reset(i) in parallel");
    std::vector<int> net(size());
    for (const BitCall& call : run(calls, Launch::in_parallel)) {
      if (call.returned) net[call.bit] += call.kind == BitCall::Kind::set ? 1 : -1;
    }
    for (unsigned bit = 0; bit < size(); ++bit) {
      transcript_.require(net[bit] == 0 || net[bit] == 1, "set(", bit, ") succeeded ", net[bit],
                          " times more than reset(", bit, ')');
      model_[bit] = net[bit] == 1;
    }
    compare();
    return transcript_;
  }

 private:
  static constexpr unsigned word = 32;
  static constexpr unsigned scan_reverse = 1;
  static constexpr unsigned hint_backward = 2;

  unsigned size() const { return static_cast<unsigned>(model_.size()); }
  unsigned words() const { return (size() + word - 1) / word; }

  void start(unsigned bits, bool on_instance, ConstBits const_bits) {
    transcript_.call("Bitset bits(", on_instance ? "view_alloc(space, \"bits\"), " : "", bits,
                     ");");
    if (const_bits != ConstBits::converted) {
      transcript_.call("// ConstBitset(bits) stands for a default one that was assigned ",
                       const_bits == ConstBits::assigned ? "bits" : "such a conversion");
    }
    bits_->create(bits, on_instance, const_bits);
    model_.assign(bits, false);
  }

  void refuse_copy(unsigned bits, bool from_const) {
    transcript_.require(bits_->refuses_copy(bits, from_const), "deep_copy(Bitset(", bits, "), ",
                        from_const ? "ConstBitset(bits)" : "bits", ") did not throw");
  }

  void change(AllBits all) {
    constexpr std::array calls{
        "bits.set();", "bits.reset();", "bits.clear();",
        "{ Bitset copy(bits.size()); deep_copy(copy, bits); bits.clear(); bits = copy; }",
        "{ Bitset copy(bits.size()); deep_copy(copy, ConstBitset(bits)); bits.clear(); "
        "bits = copy; }"};
    transcript_.call(calls.at(static_cast<std::size_t>(all)));
    bits_->change(all);
    if (all < AllBits::copy) model_.assign(size(), all == AllBits::set);
  }

  // Some of the bits lie past the end, where each call returns false and changes nothing.
  void touch(BitCall::Kind kind, int first, int count) {
    constexpr std::array names{"bits.set(", "bits.reset(", "bits.test(", "ConstBitset(bits).test("};
    const char* name = names.at(static_cast<std::size_t>(kind));
    std::vector<BitCall> calls;
    for (unsigned i = 0; i <= count % 32U; ++i) calls.push_back({kind, first % (size() + 1) + i});
    transcript_.call(name, calls.front().bit, ");", further(calls.size()));
    for (const BitCall& call : run(calls, Launch::in_order)) {
      const bool sets = kind == BitCall::Kind::set;
      const bool is_inside = call.bit < size();
      transcript_.expect(call.returned, is_inside && model_[call.bit] != sets, name, call.bit, ')');
      if (is_inside && kind <= BitCall::Kind::reset) model_[call.bit] = sets;
    }
  }

  // One call searches the word of the hint, or the first if that lies past the last.
  void find(bool wanted, unsigned hint, unsigned direction, Model model) {
    const std::string name =
        text("bits.find_any_", wanted ? "set" : "unset", "_near(", hint, ", ", direction, ')');
    transcript_.call(name, ';');
    const auto kind = wanted ? BitCall::Kind::find_set : BitCall::Kind::find_unset;
    const BitCall call = run({{kind, hint, direction}}, Launch::in_order).front();
    if (hint / word >= words()) hint %= word;
    const auto matches = [&](unsigned bit) {
      return bit < size() && bit / word == hint / word && model_[bit] == wanted;
    };
    const bool is_reverse = (direction & scan_reverse) != 0;
    const bool skips_two = is_reverse && model == Model::with_defect;
    std::optional<unsigned> nearest;
    for (unsigned step = 0; step < word && !nearest; ++step) {
      const unsigned place = is_reverse ? hint - step - (skips_two ? 2 : 0) : hint + step;
      if (matches(hint / word * word + place % word)) nearest = hint / word * word + place % word;
    }
    transcript_.expect(call.returned, nearest.has_value(), name, ".first");
    if (!nearest) {
      const unsigned next = hint / word + ((direction & hint_backward) != 0 ? words() - 1 : 1);
      transcript_.expect(call.found / word, next % words(), "the word of the new hint");
      return;
    }
    transcript_.require(matches(call.found), name, " found bit ", call.found,
                        ", which does not match");
    // What is found behind the hint, once the scan has wrapped round, is not promised.
    const bool is_ahead = is_reverse ? *nearest <= hint : *nearest >= hint;
    if (skips_two || (is_ahead && (!is_reverse || judges_reverse_order_)))
      transcript_.expect(call.found, *nearest, name, ".second");
  }

  void compare() {
    std::vector<BitCall> calls(size());
    for (unsigned bit = 0; bit < size(); ++bit) calls[bit] = {BitCall::Kind::test, bit};
    for (const BitCall& call : run(calls, Launch::in_parallel))
      transcript_.expect<bool>(call.returned, model_[call.bit], "bits.test(", call.bit, ')');
    const auto count = static_cast<unsigned>(std::count(model_.begin(), model_.end(), true));
    const BitsetSizes sizes = bits_->sizes();
    transcript_.expect(sizes.size, size(), "bits.size()");
    transcript_.expect(sizes.count, count, "bits.count()");
    transcript_.require(sizes.is_allocated || size() == 0, "bits.is_allocated() is false");
    transcript_.expect(sizes.default_size, 0U, "Bitset().size()");
    transcript_.expect(sizes.default_const_size, 0U, "ConstBitset().size()");
    transcript_.expect(sizes.const_size, size(), "ConstBitset(bits).size()");
    transcript_.expect(sizes.const_count, count, "ConstBitset(bits).count()");
    transcript_.expect(sizes.max_hint, words(), "bits.max_hint()");
  }

  std::vector<BitCall> run(const std::vector<BitCall>& calls, Launch launch) {
    bits_->call(calls_.upload(calls), static_cast<int>(calls.size()), launch);
    return calls_.download();
  }

  const Site& site_;
  std::unique_ptr<BitsetDriver> bits_;
  Buffer<BitCall> calls_;
  bool judges_reverse_order_;
  Transcript transcript_;
  std::vector<bool> model_;
};

}  // namespace

void add_bitset_checks(Catalog& catalog, const Site& site, MakeDriver<BitsetDriver> make) {
  using Run = BitsetRun;
  const ContainerChecks checks(catalog, site, "bitset", bitset_topic(), "unsigned");
  SequencePlan plan{
      {Run::create},
      {Run::change_all, Run::change_all, Run::change_bits, Run::change_bits, Run::change_bits,
       Run::search, Run::search, Run::search, Run::search, Run::copy_to_other_size}};
  checks.add_sequences<Run>("sequence", plan, make);
  plan.symptom = "skips-two-bits";
  plan.example = {{Run::create, {31}}, {Run::change_all}, {Run::search, {0, 10, 1}}};
  checks.add_sequences<Run>("reverse_scan", plan, make, /*judges_reverse_order=*/true);
  checks.add_race("race", &Run::race, make);
}

}  // namespace atomicheck::detail::containers
