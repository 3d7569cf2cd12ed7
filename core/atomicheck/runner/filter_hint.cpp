// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/runner/filter_hint.hpp"

#include <algorithm>
#include <set>

#include "atomicheck/results/names.hpp"
#include "atomicheck/support/text.hpp"

namespace atomicheck::detail {
namespace {

// Each as ids spell it. Where several words make one name, as in "unsigned long", they stay one.
Names words_of(std::string filter, const std::set<std::string>& known) {
  constexpr std::size_t longest_name = 4;  // unsigned long long int
  const auto is_separator = [](char c) {
    return std::string_view("/.*^$|,()").find(c) != std::string_view::npos;
  };
  std::replace_if(filter.begin(), filter.end(), is_separator, ' ');
  Names typed = split_at(' ', filter);
  std::erase(typed, "");
  Names words;
  for (std::size_t first = 0, taken = 1; first < typed.size(); first += taken, taken = 1) {
    std::string phrase = typed[first];
    words.push_back(id_name(phrase));
    for (std::size_t count = 2; count <= longest_name && first + count <= typed.size(); ++count) {
      phrase += ' ' + typed[first + count - 1];
      if (!known.contains(id_name(phrase))) continue;
      words.back() = id_name(phrase);
      taken = count;
    }
  }
  return words;
}

}  // namespace

std::string filter_hint(const Catalog& catalog, const std::string& filter) {
  std::vector<Names> ids;
  std::set<std::string> known;
  for (const Check& check : catalog) {
    const CheckSpec& spec = check.spec;
    ids.push_back({spec.space, spec.family, spec.subject, spec.call, spec.type});
    for (const std::string& part : split_at('/', spec.variant)) ids.back().push_back(part);
    known.insert(ids.back().begin(), ids.back().end());
  }
  const Names words = words_of(filter, known);
  if (words.empty()) return {};
  for (const std::string& word : words) {
    if (known.contains(word)) continue;
    return printable("hint: no id of this program has '" + word + "'; --list prints them all\n");
  }
  for (const Names& parts : ids) {
    const auto is_part = [&](const std::string& word) { return is_among(word, parts); };
    if (!std::all_of(words.begin(), words.end(), is_part)) continue;
    std::string better;
    for (const std::string& part : parts) {
      if (is_among(part, words)) better += (better.empty() ? "\\b" : ".*\\b") + part + "\\b";
    }
    return "hint: try --filter " + shell_word(better) + '\n';
  }
  return "hint: no id has all of " + listed(words) + "; --list prints them all\n";
}

}  // namespace atomicheck::detail
