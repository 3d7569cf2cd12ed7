// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace atomicheck::detail {

// A user's regular expression, in ECMAScript's syntax. Matching takes bounded time and stack.
// A pattern and its copies are for one thread at a time.
class Pattern {
 public:
  // Every member throws an InputError that begins with `origin`, such as "--filter", if the text is
  // no regular expression or is too complex.
  Pattern(const std::string& text, const std::string& origin);

  bool matches(std::string_view whole) const;
  bool is_found_in(std::string_view text) const;
  const std::string& text() const;

 private:
  class Matcher;
  std::shared_ptr<Matcher> matcher_;
};

}  // namespace atomicheck::detail
