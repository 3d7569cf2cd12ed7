// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// std::regex backtracks by recursion, so a short pattern can take years or overflow the stack. Here
// it reads the text through an iterator that enforces a budget. A pattern that exceeds the budget
// goes on with libstdc++'s breadth-first matcher, which is slower as a rule but polynomial.

#include "atomicheck/config/pattern.hpp"

#include <fmt/core.h>

#include <cstdint>
#include <optional>
#include <regex>

#include "atomicheck/support/input_error.hpp"

namespace atomicheck::detail {

// A type of our own, so that the linker cannot exchange this library's limit on states (see
// CMakeLists.txt) for that of another user of std::regex.
struct PatternTraits : std::regex_traits<char> {};
using Regex = std::basic_regex<char, PatternTraits>;

namespace {

constexpr std::size_t longest_pattern = 4096;  // std::regex also compiles by recursion
constexpr std::size_t steps_per_match = 20000;
constexpr std::size_t steps_per_character = 1000;
#ifdef __SANITIZE_ADDRESS__  // its frames are several times as large
constexpr std::uintptr_t most_stack_bytes = std::uintptr_t{4} << 20;
#else
constexpr std::uintptr_t most_stack_bytes = std::uintptr_t{1} << 20;
#endif

// Sums of addresses would wrap: a 32-bit stack can start within a megabyte of the last address.
constexpr bool is_deeper_than(std::uintptr_t bytes, std::uintptr_t start, std::uintptr_t here) {
  return here < start && start - here > bytes;
}
static_assert(!is_deeper_than(4096, UINTPTR_MAX - 16, UINTPTR_MAX - 64));
static_assert(is_deeper_than(4096, UINTPTR_MAX - 16, UINTPTR_MAX - 8192));

struct OverBudget : std::exception {};

struct MatchBudget {
  std::size_t steps = 0;
  std::uintptr_t stack_start = 0;

  void spend() {
    const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
    if (steps-- == 0 || is_deeper_than(most_stack_bytes, stack_start, here)) throw OverBudget();
  }
};

thread_local MatchBudget match_budget;

// The matcher compares iterators at every step, and makes one for each state at every look-ahead.
class BudgetedIterator {
 public:
  using iterator_category = std::bidirectional_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  BudgetedIterator() { match_budget.steps -= match_budget.steps > 0 ? 1 : 0; }
  explicit BudgetedIterator(const char* at) : at_(at) {}

  reference operator*() const { return *at_; }
  BudgetedIterator& operator++() { return *this = BudgetedIterator(at_ + 1); }
  BudgetedIterator& operator--() { return *this = BudgetedIterator(at_ - 1); }
  BudgetedIterator operator++(int) { return BudgetedIterator(at_++); }
  BudgetedIterator operator--(int) { return BudgetedIterator(at_--); }
  bool operator==(const BudgetedIterator& other) const {
    match_budget.spend();
    return at_ == other.at_;
  }

 private:
  const char* at_ = nullptr;
};

// Nothing if the budget did not suffice.
std::optional<bool> match_within_budget(const Regex& regex, std::string_view text, bool whole) {
  match_budget = {steps_per_match + steps_per_character * text.size(),
                  reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0))};
  const BudgetedIterator begin(text.data());
  const BudgetedIterator end(text.data() + text.size());
  try {
    return whole ? std::regex_match(begin, end, regex) : std::regex_search(begin, end, regex);
  } catch (const OverBudget&) {
    return std::nullopt;
  }
}

// Groups capture only where a back-reference needs them, since capturing is slow.
Regex compile_backtracking(const std::string& text) {
  try {
    return Regex(text, std::regex::nosubs);
  } catch (const std::regex_error& error) {
    if (error.code() != std::regex_constants::error_backref) throw;
    return Regex(text);
  }
}

// Nothing for a pattern with back-references, or with another standard library.
std::optional<Regex> compile_breadth_first([[maybe_unused]] const std::string& text) {
#ifdef __GLIBCXX__
  try {
    return Regex(text, std::regex::nosubs | std::regex_constants::__polynomial);
  } catch (const std::regex_error&) {
    return std::nullopt;
  }
#else
  return std::nullopt;
#endif
}

std::string why_refused(const std::string& text, const std::regex_error& error) {
  if (error.code() == std::regex_constants::error_space)
    return "is too complex: its counted repeats make it too long";
  if (text.starts_with('*') || text.find("|*") != std::string::npos) {
    return "is not a regular expression, which is what is wanted here: write .* for any text, "
           "not a bare *";
  }
  return fmt::format("is not a regular expression: {}", error.what());
}

}  // namespace

class Pattern::Matcher {
 public:
  Matcher(const std::string& text, std::string origin)
      : text_(text), origin_(std::move(origin)), backtracking_(compile_backtracking(text)) {}

  const std::string& text() const { return text_; }

  bool match(std::string_view text, bool whole) {
    std::optional<Regex>& breadth_first = whole ? breadth_first_whole_ : breadth_first_part_;
    if (!breadth_first) {
      if (const auto answer = match_within_budget(backtracking_, text, whole)) return *answer;
      // A search would start again at each character; this way it takes one pass.
      breadth_first = compile_breadth_first(whole ? text_ : "[^]*(?:" + text_ + ")[^]*");
    }
    if (breadth_first) {
      if (const auto answer = match_within_budget(*breadth_first, text, true)) return *answer;
    }
    throw InputError(fmt::format("{}: '{}' is too complex: it takes too many steps to match '{}'",
                                 origin_, text_, text));
  }

 private:
  std::string text_;
  std::string origin_;
  Regex backtracking_;
  std::optional<Regex> breadth_first_whole_;
  std::optional<Regex> breadth_first_part_;
};

Pattern::Pattern(const std::string& text, const std::string& origin) {
  if (text.size() > longest_pattern) {
    throw InputError(
        fmt::format("{}: the pattern is longer than {} characters", origin, longest_pattern));
  }
  try {
    matcher_ = std::make_shared<Matcher>(text, origin);
  } catch (const std::regex_error& error) {
    throw InputError(fmt::format("{}: '{}' {}", origin, text, why_refused(text, error)));
  }
}

bool Pattern::matches(std::string_view whole) const { return matcher_->match(whole, true); }
bool Pattern::is_found_in(std::string_view text) const { return matcher_->match(text, false); }
const std::string& Pattern::text() const { return matcher_->text(); }

}  // namespace atomicheck::detail
