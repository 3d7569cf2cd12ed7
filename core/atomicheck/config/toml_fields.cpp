// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/config/toml_fields.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>

#include "atomicheck/support/files.hpp"
#include "atomicheck/support/input_error.hpp"

namespace atomicheck::detail {
namespace {

constexpr std::size_t largest_toml_file = std::size_t{1} << 20;
constexpr int most_dots = 1000;

std::string place_of(const toml::source_region& region) {
  return fmt::format("{}:{}", *region.path, region.begin.line);
}

[[noreturn]] void refuse_node(const toml::node& node, const std::string& cause) {
  throw InputError(place_of(node.source()) + ": " + cause);
}

std::string text_in(const toml::node& node, std::string_view key) {
  std::string text = node.value_or(std::string());
  if (text.empty())
    refuse_node(node, fmt::format("'{}' must be text in quotes, and not empty", key));
  return text;
}

// The place of the last character of the string that begins at `start`.
std::size_t end_of_string(std::string_view text, std::size_t start) {
  const char quote = text[start];
  const bool is_multiline = text.substr(start, 3) == std::string(3, quote);
  const std::string delimiter(is_multiline ? 3 : 1, quote);
  std::size_t at = start + delimiter.size();
  while (at < text.size() && !text.substr(at).starts_with(delimiter))
    at += quote == '"' && text[at] == '\\' ? 2 : 1;
  // A multi-line string may end in quotes of its own.
  return is_multiline ? std::min(text.find_first_not_of(quote, at), text.size()) - 1 : at;
}

// toml++ limits the nesting of values, but follows dotted keys down until the stack ends. So this
// limits the dots of each top-level key together with those inside its value.
void refuse_deep_keys(std::string_view text, const std::string& source) {
  int dots = 0;
  int open_brackets = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"' || letter == '\'') at = end_of_string(text, at);
    if (letter == '#') at = std::min(text.find('\n', at), text.size()) - 1;
    if (letter == '[' || letter == '{') ++open_brackets;
    if (letter == ']' || letter == '}') --open_brackets;
    if (letter == '\n' && open_brackets == 0) dots = 0;
    if (letter == '.' && ++dots > most_dots) {
      throw InputError(
          fmt::format("{}:{}: a key and its value may have at most {} dots outside "
                      "of quotes",
                      source, 1 + std::count(text.data(), &text[at], '\n'), most_dots));
    }
  }
}

}  // namespace

struct Fields::Table {
  std::shared_ptr<toml::table> file;  // owns `own`
  const toml::table& own;

  const toml::node& at(std::string_view key) const {
    if (!own.contains(key)) refuse_node(own, fmt::format("'{}' is missing", key));
    return own.at(key);
  }
};

Fields::Fields(Table table) : table_(std::make_shared<Table>(std::move(table))) {}

Fields Fields::parse(std::string_view text, const std::string& source, int format) {
  refuse_deep_keys(text, source);
  const auto file = std::make_shared<toml::table>();
  toml::table& top = *file;
  try {
    top = toml::parse(text, source);
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}: {}", place_of(error.source()), error.description()));
  }
  if (top.contains("format") && top.at("format").value<int>() != format)
    refuse_node(top.at("format"), fmt::format("this atomicheck reads only format = {}", format));
  return Fields({file, top});
}

Fields Fields::read(const std::filesystem::path& path, int format) {
  return parse(read_file(path, largest_toml_file), path.string(), format);
}

void Fields::allow_only(std::initializer_list<std::string_view> keys) const {
  for (const auto& [key, value] : table_->own) {
    if (std::find(keys.begin(), keys.end(), key.str()) != keys.end()) continue;
    refuse_node(value, fmt::format("unknown key '{}'; the keys here are {}", key.str(),
                                   fmt::join(keys.begin(), keys.end(), ", ")));
  }
}

void Fields::refuse(std::string_view key, const std::string& cause) const {
  refuse_node(has(key) ? table_->at(key) : table_->own, cause);
}

bool Fields::empty() const { return table_->own.empty(); }
bool Fields::has(std::string_view key) const { return table_->own.contains(key); }
bool Fields::has_flag(std::string_view key) const { return table_->own[key].is_boolean(); }

std::string Fields::text(std::string_view key) const { return text_in(table_->at(key), key); }

std::vector<std::string> Fields::texts(std::string_view key) const {
  const toml::array* items = table_->at(key).as_array();
  if (items == nullptr) return {text(key)};
  std::vector<std::string> texts;
  for (const toml::node& item : *items) texts.push_back(text_in(item, key));
  if (texts.empty()) refuse(key, fmt::format("'{}' is empty", key));
  return texts;
}

std::string Fields::place(std::string_view key) const { return place_of(table_->at(key).source()); }

std::string Fields::date(std::string_view key) const {
  const auto date = table_->at(key).value_exact<toml::date>();
  if (!date)
    refuse(key, fmt::format("'{}' must be a date without quotes, such as 2027-01-31", key));
  return fmt::format("{:04}-{:02}-{:02}", date->year, date->month, date->day);
}

std::vector<Fields> Fields::tables(std::string_view key, std::string_view header) const {
  if (!table_->at(key).is_array_of_tables())
    refuse(key, fmt::format("write '{}' as {}", key, header));
  std::vector<Fields> tables;
  for (const toml::node& node : *table_->at(key).as_array())
    tables.push_back(Fields({table_->file, *node.as_table()}));
  return tables;
}

std::vector<std::string> Fields::optional_texts(std::string_view key) const {
  return has(key) ? texts(key) : std::vector<std::string>{};
}

bool Fields::flag(std::string_view key) const {
  if (has(key) && !has_flag(key)) refuse(key, fmt::format("'{}' must be true or false", key));
  return table_->own[key].value_or(false);
}

double Fields::number(std::string_view key, double otherwise) const {
  if (!has(key)) return otherwise;
  const auto number = table_->at(key).value<double>();
  if (!number) refuse(key, fmt::format("'{}' must be a number", key));
  return *number;
}

}  // namespace atomicheck::detail
