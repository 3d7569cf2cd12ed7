// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/pattern/pattern.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <fmt/core.h>
#include <pcre2.h>

#include <array>
#include <cstdint>

#include "atomicheck/support/input_error.hpp"

namespace atomicheck::detail {
namespace {

constexpr std::size_t longest_pattern = 4096;
constexpr std::uint32_t most_steps = 20000;  // from each place in the text
constexpr std::uint32_t most_heap_kib = 64 << 10;
constexpr std::uint32_t as_ecmascript = PCRE2_ALT_BSUX | PCRE2_ALLOW_EMPTY_CLASS |
                                        PCRE2_MATCH_UNSET_BACKREF | PCRE2_DOLLAR_ENDONLY |
                                        PCRE2_NEVER_UTF;

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

PCRE2_SPTR bytes_of(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

std::string why_refused(const std::string& text, int error) {
  if (error == PCRE2_ERROR_PATTERN_TOO_LARGE)
    return "is too complex: its counted repeats make it too long";
  if (text.starts_with('*') || text.find("|*") != std::string::npos) {
    return "is not a regular expression, which is what is wanted here: write .* for any text, "
           "not a bare *";
  }
  std::array<char, 256> cause{};
  pcre2_get_error_message(error, reinterpret_cast<PCRE2_UCHAR*>(cause.data()), cause.size());
  return fmt::format("is not a regular expression: {}", cause.data());
}

}  // namespace

Pattern::Pattern(const std::string& text, const std::string& origin)
    : text_(text), origin_(origin) {
  if (text.size() > longest_pattern) {
    throw InputError(
        fmt::format("{}: the pattern is longer than {} characters", origin, longest_pattern));
  }
  int error = 0;
  PCRE2_SIZE place = 0;
  code_.reset(pcre2_compile(bytes_of(text), text.size(), as_ecmascript, &error, &place, nullptr),
              pcre2_code_free);
  if (!code_) throw InputError(fmt::format("{}: '{}' {}", origin, text, why_refused(text, error)));
}

bool Pattern::match(std::string_view text, bool whole) const {
  const Owned<pcre2_match_data> data(pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  const Owned<pcre2_match_context> limits(pcre2_match_context_create(nullptr),
                                          pcre2_match_context_free);
  pcre2_set_match_limit(limits.get(), most_steps);
  pcre2_set_heap_limit(limits.get(), most_heap_kib);
  int found = pcre2_match(code_.get(), bytes_of(text), text.size(), 0,
                          whole ? PCRE2_ANCHORED | PCRE2_ENDANCHORED : 0, data.get(), limits.get());
  if (found < PCRE2_ERROR_NOMATCH) {
    // Breadth first takes polynomial time and finds the longest match, but has no back-references.
    std::array<int, 4096> states{};
    found = pcre2_dfa_match(code_.get(), bytes_of(text), text.size(), 0, whole ? PCRE2_ANCHORED : 0,
                            data.get(), limits.get(), states.data(), states.size());
  }
  if (found < PCRE2_ERROR_NOMATCH) {
    throw InputError(fmt::format("{}: '{}' is too complex: it takes too many steps to match '{}'",
                                 origin_, text_, text));
  }
  return found >= 0 && (!whole || pcre2_get_ovector_pointer(data.get())[1] == text.size());
}

}  // namespace atomicheck::detail
