// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/diagnosis/cause_text.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <set>
#include <tuple>

#include "atomicheck/results/names.hpp"

namespace atomicheck::detail {
namespace {

struct LayerName {
  const char* layer;
  const char* prefix;  // of its first function
  const char* holds;
};

// From the lowest.
constexpr auto layer_names = std::to_array<LayerName>(
    {{"native", "the vendor's own atomic_", "The vendor's own atomics hold."},
     {"desul", "desul::atomic_", "The desul calls that were tried hold."},
     {"kokkos", "Kokkos::atomic_", "Kokkos's functions hold."},
     {"view", "an atomic View's ", ""}});

constexpr std::size_t kokkos_layer = 2;

std::size_t layer_of(const CheckSpec& spec) {
  for (std::size_t layer = 0; layer < layer_names.size(); ++layer) {
    if (spec.subject.starts_with(layer_names.at(layer).layer)) return layer;
  }
  return kokkos_layer;
}

std::string as_sentence(std::string text) {
  if (!text.starts_with("desul") && !text.starts_with("atomicheck"))
    text[0] = static_cast<char>(std::toupper(text[0]));
  return text + '.';
}

// Names a whole class if none of `others` is in it.
Names type_words(const Names& types, const Names& others) {
  constexpr std::array classes{"integers", "floating types", "complex types", "structs"};
  const auto class_of = [](const std::string& type) {
    const TypeName* name = find_type_name(type);
    return name != nullptr ? name->kind : Kind::user;
  };
  Names words;
  for (const std::string& type : types) {
    const auto is_alike = [&](const std::string& other) {
      return class_of(other) == class_of(type);
    };
    if (class_of(type) > Kind::record || std::count_if(types.begin(), types.end(), is_alike) < 2 ||
        std::any_of(others.begin(), others.end(), is_alike)) {
      words.push_back(type);
    } else {
      add_once(words, classes.at(static_cast<std::size_t>(class_of(type))));
    }
  }
  return words;
}

// Such as "integers of 8 to 64 bits", where those of other widths hold.
Names failing_type_words(const Names& types, const Names& holding) {
  const auto bits_of = [](const std::string& type) {
    const TypeName* name = find_type_name(type);
    return name != nullptr ? name->bits : 0;
  };
  Names integers;
  Names rest;
  int least = 128;
  int most = 0;
  for (const std::string& type : types) {
    (bits_of(type) == 0 ? rest : integers).push_back(type);
    if (bits_of(type) != 0) least = std::min(least, bits_of(type));
    most = std::max(most, bits_of(type));
  }
  const auto is_in_range = [&](const std::string& type) {
    return bits_of(type) >= least && bits_of(type) <= most;
  };
  Names words = type_words(rest, holding);
  if (integers.size() > 2 && std::none_of(holding.begin(), holding.end(), is_in_range)) {
    integers = {"integers of " + (least == most ? "" : std::to_string(least) + " to ") +
                std::to_string(most) + " bits"};
  }
  words.insert(words.begin(), integers.begin(), integers.end());
  return words;
}

class Wording {
 public:
  Wording(Cause& cause, const std::vector<const Entry*>& own) : cause_(cause), own_(own) {
    // A subject that was tried in all forms and types tells more than desul's few ordered calls.
    const auto rank = [&](const Entry* entry) {
      const CheckSpec& spec = entry->spec;
      return std::tuple(!spec.is_basic(), spec.family != "values", layer_of(spec),
                        !is_among(spec.topic.operation, cause.operations),
                        !is_among(spec.type, {"int", "double"}), !spec.call.starts_with("fetch_"));
    };
    const Entry* simplest = own.front();
    for (const Entry* entry : own) {
      if (rank(entry) < rank(simplest)) simplest = entry;
      lowest_ = std::min(lowest_, layer_of(entry->spec));
      add_once(families_, entry->spec.family);
      if (!entry->spec.variant.empty()) add_once(variants_, entry->spec.variant);
    }
    cause.example = *simplest;
    cause.layer = layer_names.at(lowest_).layer;
    // A View has no exchange of its own, and Kokkos's names serve for any that conflict.
    named_ = layer_of(simplest->spec);
    if (cause.kind == FailureKind::mixed_race) named_ = std::min(named_, kokkos_layer);
    for (const Entry* entry : own) {
      if (layer_of(entry->spec) == named_) add_once(calls_, entry->spec.call);
    }
  }

  void write(const std::vector<Entry>& entries) {
    if (example().family == "kernel") return write_for_kernels();
    Names types;
    Names calls;
    Names layers;
    Names doubtful_types = cause_.types;
    for (const Entry& entry : entries) {
      const CheckSpec& spec = entry.spec;
      // Right values on one thread say nothing of a race.
      if (entry.result.outcome < Outcome::pass ||
          !is_among(spec.topic.operation, cause_.operations) ||
          (spec.family != example().family && layer_of(spec) >= lowest_) ||
          (spec.family == "values" && example().family != "values")) {
        continue;
      }
      const bool on_type = is_among(spec.type, cause_.types);
      if (!is_among(spec.space, cause_.spaces)) continue;
      if (entry.result.outcome != Outcome::pass) {
        if (layer_of(spec) == named_) add_once(doubtful_types, spec.type);
        continue;
      }
      if (on_type && layer_of(spec) < lowest_)
        add_once(layers, layer_names.at(layer_of(spec)).holds);
      if (spec.subject != example().subject || !is_in_a_failing_variant(spec)) continue;
      if (!on_type) add_once(types, spec.type);
      if (on_type && !is_among(spec.call, calls_)) add_once(calls, spec.call);
    }
    std::erase_if(types, [&](const std::string& type) { return is_among(type, doubtful_types); });
    const Names spaces = spaces_that_hold(entries);
    cause_.summary = as_sentence(who() + ' ' + what() + " on " +
                                 listed(failing_type_words(cause_.types, types)) + ", on " +
                                 listed(cause_.spaces) + where());
    if (cause_.kind == FailureKind::mixed_race) layers = {"No operation fails alone."};
    if (cause_.kind != FailureKind::mixed_race) add_holding(type_words(types, doubtful_types));
    if (cause_.kind != FailureKind::mixed_race && !example().is_composite()) add_holding(calls);
    if (!spaces.empty()) add_sentence("It holds on " + listed(spaces) + '.');
    for (const std::string& sentence : layers) add_sentence(sentence);
  }

 private:
  const CheckSpec& example() const { return cause_.example.spec; }

  bool is_in_a_failing_variant(const CheckSpec& spec) const {
    return spec.variant == example().variant || is_among(spec.variant, variants_);
  }

  // Those on which each of the failed checks ran and passed.
  Names spaces_that_hold(const std::vector<Entry>& entries) const {
    Names spaces;
    std::set<std::string> passed;
    for (const Entry& entry : entries) {
      if (entry.result.outcome != Outcome::pass || is_among(entry.spec.space, cause_.spaces) ||
          !is_among(entry.spec.family, families_) || !is_among(entry.spec.type, cause_.types)) {
        continue;
      }
      add_once(spaces, entry.spec.space);
      passed.insert(entry.spec.id());
    }
    std::erase_if(spaces, [&](const std::string& space) {
      return std::any_of(own_.begin(), own_.end(), [&](const Entry* failed) {
        CheckSpec there = failed->spec;
        there.space = space;
        return !passed.contains(there.id());
      });
    });
    return spaces;
  }

  // The ids of check_kernel have the kernel's name in place of a type.
  void write_for_kernels() {
    cause_.summary =
        as_sentence((example().call == "bounds" ? "a write outside a View is in the application's "
                                                : "a race is in the application's ") +
                    listed(cause_.types) + ", on " + listed(cause_.spaces));
  }

  const Names& named_calls() const {
    return cause_.kind == FailureKind::mixed_race || example().is_composite() || calls_.size() > 6
               ? cause_.operations
               : calls_;
  }

  std::string who() const {
    if (cause_.operations.empty()) return "different operations on one cell";
    if (example().is_composite()) return cause_.operations.front();
    // The ids of an application's own functions hold their whole names.
    if (example().subject == "own") return "the application's " + listed(named_calls(), 24);
    Names names = named_calls();
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i].starts_with("a View's ")) names[i].erase(0, names[i].rfind(' ') + 1);
      if (i == 0 || named_ <= kokkos_layer) {
        names[i].insert(0, i == 0 ? layer_names.at(named_).prefix : "atomic_");
      }
    }
    return listed(names, 24);
  }

  std::string what() const {
    const bool is_one = named_calls().size() == 1 && cause_.kind != FailureKind::order;
    const auto verb = [&](const char* stem, const std::string& rest) {
      return stem + std::string(is_one ? "s" : "") + rest;
    };
    switch (cause_.kind) {
      case FailureKind::wrong_value: return verb("give", " wrong results");
      case FailureKind::order: return "let accesses be seen out of order";
      case FailureKind::instruction: return verb("compile", " to wrong instructions");
      case FailureKind::hang: return verb("hang", "");
      case FailureKind::crash: return is_one ? "crashes" : "crash";
      case FailureKind::mixed_race:
        return is_one ? "is not atomic beside other operations" : "are not atomic together";
      case FailureKind::race: break;
    }
    if (is_among("neighbours", families_)) return verb("overwrite", " neighbouring cells");
    const bool moves = cause_.operations == Names{"load"} || cause_.operations == Names{"store"};
    if (is_among("tearing", families_) && (moves || !is_among("contention", families_))) {
      return verb("tear", " values");
    }
    return moves ? "is not atomic" : verb("lose", " updates");
  }

  std::string where() const {
    const auto has_variant = [](const Entry* entry) { return !entry->spec.variant.empty(); };
    std::string text;
    if (std::all_of(own_.begin(), own_.end(), has_variant)) {
      const char* noun = variants_.size() == 1 ? "the variant " : "the variants ";
      text =
          std::string(", in ") + (example().family == "memory" ? "" : noun) + listed(variants_, 4);
    }
    if (example().subject == "libraries") text += ", between shared libraries";
    if (lowest_ < named_) {
      text += lowest_ == 0   ? "; the vendor's own atomic shows it too"
              : lowest_ == 1 ? "; the fault is in desul or below"
                             : "; Kokkos's function shows it too";
    }
    return text;
  }

  void add_holding(const Names& names) {
    if (names.empty()) return;
    const bool is_class = names[0].ends_with('s') && find_type_name(names[0]) == nullptr;
    const std::string text = listed(names) + (names.size() == 1 && !is_class ? " holds" : " hold");
    add_sentence(is_class ? as_sentence(text) : text + '.');
  }

  void add_sentence(const std::string& sentence) {
    cause_.holds += (cause_.holds.empty() ? "" : " ") + sentence;
  }

  Cause& cause_;
  const std::vector<const Entry*>& own_;
  std::size_t lowest_ = layer_names.size() - 1;
  std::size_t named_ = 0;  // the layer whose calls the summary names
  Names calls_;
  Names families_;
  Names variants_;
};

}  // namespace

void put_in_words(Cause& cause, const std::vector<const Entry*>& own,
                  const std::vector<Entry>& entries) {
  Wording(cause, own).write(entries);
}

}  // namespace atomicheck::detail
