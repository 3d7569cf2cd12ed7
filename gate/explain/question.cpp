// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gate/explain/question.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <sstream>

#include "atomicheck/model/operations.hpp"
#include "atomicheck/results/names.hpp"
#include "atomicheck/support/input_error.hpp"

namespace atomicheck::detail::gate {
namespace {

// As in "unsigned long long int".
constexpr std::size_t most_words_in_a_name = 4;

// So that "scatter_view" stands for scatter_view_sum and its siblings.
bool names_composite(const std::string& call, const std::string& operation) {
  return operation == call ||
         (call.find('_') != std::string::npos && operation.starts_with(call + '_'));
}

// Where long has 32 bits, int64_t is long long, and size_t is unsigned.
std::string type_on_32_bits(const std::string& typed, const std::string& type) {
  if (!is_among(type, {"long", "unsigned_long"}) || typed.find("long") != std::string::npos)
    return type;
  if (typed.find("64") != std::string::npos) return type + "_long";
  return type == "long" ? "int" : "unsigned";
}

// A compiler writes a call as "Kokkos::atomic_add<const long int>", which is two names.
Names words_of(std::string text) {
  const std::size_t call = text.find("atomic_");
  const std::size_t end = text.find_first_of("< ", call);
  if (end != std::string::npos) text[end] = ' ';
  std::istringstream stream(text);
  Names words{std::istream_iterator<std::string>(stream), {}};
  std::erase_if(words, [](const std::string& word) {
    return is_among(word, {"on", "of", "for", "in", "const", "volatile"}) ||
           word.find_first_not_of("<>()&") == std::string::npos;
  });
  return words;
}

// The names that a question may have, whether or not the results do.
class Vocabulary {
 public:
  explicit Vocabulary(const std::vector<Entry>& entries) {
    for (const Entry& entry : entries) {
      add_once(spaces_, entry.spec.space);
      add_once(types_, entry.spec.type);
      if (entry.spec.is_composite()) add_once(composites_, entry.spec.call);
    }
  }

  // The part of a question that the text names, and its name there. Null if it names none.
  std::pair<std::string Question::*, std::string> find(const std::string& typed) const {
    const std::string name = id_name(typed);
    if (is_among(name, spaces_)) return {&Question::space, name};
    if (is_among(name, {"kokkos", "view", "desul", "native"})) return {&Question::subject, name};
    if (find_type_name(name) != nullptr) return {&Question::type, name};
    for (const std::string& type : types_) {
      if (!name.empty() && id_name(type.substr(0, type.find('~'))) == name)
        return {&Question::type, type};
    }
    for (const std::string& type : types_) {  // a user's, without its namespace
      const std::size_t scope = type.rfind("::");
      if (scope != std::string::npos && id_name(type.substr(scope, type.find('~') - scope)) == name)
        return {&Question::type, type};
    }
    if (op_named(operation_of_call(name)) != Op::none) return {&Question::call, name};
    for (const std::string& call : {name, "atomic_" + name}) {
      for (const std::string& composite : composites_) {
        if (names_composite(call, composite)) return {&Question::call, call};
      }
    }
    return {nullptr, name};
  }

  std::string hint() const {
    return "name an operation such as atomic_add, a type such as int64_t, and a space such as "
           "cuda" +
           (types_.empty() ? "" : ". These results have the types " + listed(types_, 40));
  }

 private:
  Names spaces_{"serial", "openmp", "threads", "hpx", "cuda", "hip", "sycl"};
  Names types_;
  Names composites_{"scatter_view", "unordered_map", "bitset",
                    "unique_token", "memory_pool",   "bin_sort"};
};

}  // namespace

std::string Question::operation() const { return operation_of_call(call); }

bool Question::is_about(const CheckSpec& spec) const {
  if (spec.space != space || (!type.empty() && spec.type != type)) return false;
  if (call.empty()) return !spec.is_composite();
  return spec.is_composite() ? spec.family != "call_sites" && names_composite(call, spec.call)
                             : spec.topic.operation == operation();
}

Question parse_question(const std::string& words, const std::vector<Entry>& entries,
                        const std::string& architecture) {
  const Vocabulary vocabulary(entries);
  const Names rest = words_of(words);
  Question question;
  for (auto word = rest.begin(); word != rest.end();) {
    // The longest name first, so that "long double" is one type.
    auto end = word + std::min<std::ptrdiff_t>(most_words_in_a_name, rest.end() - word);
    const auto typed = [&] { return fmt::format("{}", fmt::join(word, end, " ")); };
    const auto meaning = [&] { return vocabulary.find(typed()); };
    while (end != word && meaning().first == nullptr) --end;
    if (end == word) {
      throw InputError(
          fmt::format("--explain: '{:.100}' is not in the suite or in these results; {}", *word,
                      vocabulary.hint()));
    }
    const auto [part, name] = meaning();
    if (!(question.*part).empty()) {
      throw InputError(
          fmt::format("--explain: ask about one of '{}' and '{}' at a time", question.*part, name));
    }
    question.*part = architecture == "i386" ? type_on_32_bits(typed(), name) : name;
    word = end;
  }
  if (question.call.empty() && question.type.empty())
    throw InputError("--explain: " + vocabulary.hint());
  return question;
}

}  // namespace atomicheck::detail::gate
