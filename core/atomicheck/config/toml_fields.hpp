// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <filesystem>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace atomicheck::detail {

// A TOML table. Every error is an InputError that names the source, the line and the cause.
class Fields {
 public:
  // A file's top table, whose key `format`, if it is there, must have the given value.
  static Fields parse(std::string_view text, const std::string& source, int format);
  static Fields read(const std::filesystem::path& path, int format);

  void allow_only(std::initializer_list<std::string_view> keys) const;
  // Names the line of the key, or that of the table if it lacks the key.
  [[noreturn]] void refuse(std::string_view key, const std::string& cause) const;

  bool empty() const;
  bool has(std::string_view key) const;
  bool has_flag(std::string_view key) const;

  // These keys are required.
  std::string text(std::string_view key) const;
  std::vector<std::string> texts(std::string_view key) const;  // one string is a list of one
  std::string date(std::string_view key) const;                // as 2027-01-31
  std::string place(std::string_view key) const;               // such as "policy.toml:7"
  std::vector<Fields> tables(std::string_view key, std::string_view header) const;

  // These are optional.
  std::vector<std::string> optional_texts(std::string_view key) const;
  bool flag(std::string_view key) const;
  double number(std::string_view key, double otherwise) const;

 private:
  struct Table;
  explicit Fields(Table table);

  std::shared_ptr<const Table> table_;
};

}  // namespace atomicheck::detail
