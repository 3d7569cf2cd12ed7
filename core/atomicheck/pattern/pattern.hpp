// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <memory>
#include <string>
#include <string_view>

struct pcre2_real_code_8;

namespace atomicheck::detail {

// A user's regular expression, in ECMAScript's syntax. Matching takes bounded time and memory.
class Pattern {
 public:
  // Every member throws an InputError that begins with `origin`, such as "--filter", if the text is
  // no regular expression or is too complex.
  Pattern(const std::string& text, const std::string& origin);

  bool matches(std::string_view whole) const { return match(whole, true); }
  bool is_found_in(std::string_view text) const { return match(text, false); }
  const std::string& text() const { return text_; }

 private:
  bool match(std::string_view text, bool whole) const;

  std::string text_;
  std::string origin_;
  std::shared_ptr<pcre2_real_code_8> code_;
};

}  // namespace atomicheck::detail
