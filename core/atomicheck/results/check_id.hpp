// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string>
#include <string_view>

namespace atomicheck::detail {

// The parts of an id such as "cuda/ordering/desul/fetch_add/int/acquire/device".
struct CheckId {
  std::string space;
  std::string family;
  std::string subject;
  std::string operation;
  std::string type;
  std::string variant = {};  // all further parts, if any

  // Parts that the text lacks stay empty.
  static CheckId parse(std::string_view text);
  std::string text() const;
  CheckId with_variant(const std::string& further) const;

  bool operator==(const CheckId&) const = default;
};

// A user's name for a kernel, a type or a function, as one part of an id, of at most 200 bytes.
// Letters of any script, digits, '_' and the colons of a scope stay: "PairLJ::compute". A name that
// has more, or is too long, ends in a hash of all of it, which keeps it apart from those that look
// alike: "Deposit<float>" is "Deposit_float~" and eight digits. Stored files hold these.
std::string id_part(std::string_view name);

}  // namespace atomicheck::detail
