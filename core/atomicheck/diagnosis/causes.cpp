// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/diagnosis/causes.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "atomicheck/diagnosis/cause_text.hpp"

namespace atomicheck::detail {
namespace {

using Failures = std::vector<const Entry*>;

// So many operations that go wrong alike share their code. Fewer are taken for separate faults.
constexpr std::size_t least_that_share_code = 3;

FailureKind kind_of(const Entry& entry) {
  const std::string& symptom = entry.result.symptom;
  if (symptom == "hang") return FailureKind::hang;
  if (symptom == "crash") return FailureKind::crash;
  if (entry.spec.family == "codegen") return FailureKind::instruction;
  if (entry.spec.is_of_order()) return FailureKind::order;
  return symptom.starts_with("race") ? FailureKind::race : FailureKind::wrong_value;
}

// The race checker has already merged what belongs together, and has put it in words.
bool is_its_own_cause(const Entry& entry) { return entry.spec.family == "race_check"; }

Cause cause_stated_by(const Entry& entry) {
  Cause cause;
  cause.summary = fact(entry.result, "cause");
  if (cause.summary.empty()) cause.summary = entry.spec.id();
  cause.kind = FailureKind::race;
  cause.spaces = {entry.spec.space};
  cause.checks = {entry.spec.id()};
  cause.example = entry;
  return cause;
}

// Kokkos builds one from the other, or both from the same lines.
bool are_related(const std::string& a, const std::string& b) {
  static const std::vector<Names> families{
      {"add", "inc"}, {"sub", "dec"}, {"min", "max"}, {"lshift", "rshift"}, {"inc_mod", "dec_mod"}};
  return std::any_of(families.begin(), families.end(),
                     [&](const Names& names) { return is_among(a, names) && is_among(b, names); });
}

struct Group {
  Cause cause;
  Failures own = {};
  Failures all = {};

  void add_own(const Entry* entry) {
    add_once(cause.types, entry->spec.type);
    add_once(cause.spaces, entry->spec.space);
    own.push_back(entry);
    all.push_back(entry);
  }
  bool has_any(const Names& operations) const {
    return std::any_of(operations.begin(), operations.end(),
                       [&](const std::string& name) { return is_among(name, cause.operations); });
  }
  bool is_on(const CheckSpec& spec) const {
    return is_among(spec.space, cause.spaces) && is_among(spec.type, cause.types);
  }
};

// Goes from the simplest failures to the most involved. Each joins a group that explains it, or
// starts one.
class Grouping {
 public:
  explicit Grouping(const std::vector<Entry>& entries) {
    for (const Entry& entry : entries) {
      if (entry.result.outcome != Outcome::fail || rivals_of(entry.result) != Names{"exchange"} ||
          entry.spec.family == "neighbours") {
        continue;
      }
      add_once(against_exchange_[entry.spec.type], entry.spec.topic.operation);
    }
    Failures basic;
    Failures special;
    Failures mixed;
    Failures composite;
    for (const Entry& entry : entries) {
      const Outcome outcome = entry.result.outcome;
      if (outcome == Outcome::pass && entry.spec.is_basic()) {
        passed_.insert({entry.spec.topic.operation, entry.spec.type});
      }
      if (outcome != Outcome::fail || is_its_own_cause(entry)) continue;
      (entry.spec.is_composite() ? composite
       : is_mixed(entry)         ? mixed
       : entry.spec.is_basic()   ? basic
                                 : special)
          .push_back(&entry);
    }
    // A race whose worker was lost may have lost it to a rival.
    const auto may_be_lost_to_rival = [](const Entry* entry) {
      return entry->spec.family != "values" && kind_of(*entry) >= FailureKind::hang;
    };
    // The address keeps the order of the entries.
    std::ranges::sort(basic, {}, [&](const Entry* entry) {
      return std::tuple(may_be_lost_to_rival(entry), entry->spec.family != "values", entry);
    });
    for (const Failures& failures : {basic, special}) {
      for (const Entry* entry : failures) add_call(entry);
      merge_shared_code();
    }
    add_mixed(mixed);
    for (const Entry* entry : composite) add_composite(entry);
  }

  std::vector<Group>& groups() { return groups_; }

 private:
  // A load or a store can only be raced against an exchange, and neighbours are re-armed by one. So
  // such a failure is their own, unless many operations fail against the exchange.
  bool is_mixed(const Entry& entry) {
    if (entry.result.symptom != race_between_operations) return false;
    if (rivals_of(entry.result) != Names{"exchange"}) return true;
    return entry.spec.family != "neighbours" &&
           (!is_among(entry.spec.topic.operation, {"load", "store"}) ||
            against_exchange_[entry.spec.type].size() >= least_that_share_code);
  }

  template <class Predicate>
  Group* find(const Predicate& predicate) {
    for (Group& group : groups_) {
      if (predicate(group)) return &group;
    }
    return nullptr;
  }

  Group& group_for(const Names& operations, FailureKind kind) {
    Group* found = find([&](const Group& group) {
      return group.cause.operations == operations && group.cause.kind == kind;
    });
    if (found != nullptr) return *found;
    Cause& cause = groups_.emplace_back().cause;
    cause.operations = operations;
    cause.kind = kind;
    return groups_.back();
  }

  void add_call(const Entry* entry) {
    const CheckSpec& spec = entry->spec;
    const Names& used = spec.topic.uses;
    const FailureKind kind = kind_of(*entry);
    const bool type_is_untried = !spec.is_basic() && !passed_.contains({used.back(), spec.type});
    const auto is_lost_worker_of = [&](const Group& group) {
      return kind >= FailureKind::hang && group.cause.kind == kind && group.is_on(spec) &&
             spec.family != "values" && group.own.front()->spec.family == "values";
    };
    Group* group = find([&](const Group& g) { return g.has_any(used) && g.is_on(spec); });
    if (group == nullptr) {
      group = find([&](const Group& g) {
        return g.has_any(used) && (g.cause.kind == kind || type_is_untried);
      });
    }
    if (group == nullptr) group = find(is_lost_worker_of);
    if (group == nullptr) group = &group_for({spec.topic.operation}, kind);
    group->has_any({spec.topic.operation}) ? group->add_own(entry) : group->all.push_back(entry);
  }

  // Neither holds on a type on which the other fails.
  bool are_alike(const Cause& a, const Cause& b) const {
    const auto holds_on_one_of = [&](const Cause& cause, const Cause& other) {
      return std::any_of(other.types.begin(), other.types.end(), [&](const std::string& type) {
        return !is_among(type, cause.types) && passed_.contains({cause.operations.front(), type});
      });
    };
    const auto is_shared = [&](const std::string& type) { return is_among(type, b.types); };
    return a.kind == b.kind && std::any_of(a.types.begin(), a.types.end(), is_shared) &&
           (!holds_on_one_of(a, b) || !holds_on_one_of(b, a));
  }

  void merge_shared_code() {
    for (std::size_t first = 0; first < groups_.size(); ++first) {
      std::vector<std::size_t> alike;
      std::vector<std::size_t> related;
      Names unrelated{groups_[first].cause.operations.front()};
      for (std::size_t other = first + 1; other < groups_.size(); ++other) {
        if (!are_alike(groups_[first].cause, groups_[other].cause)) continue;
        const std::string& name = groups_[other].cause.operations.front();
        const auto is_relative = [&](const std::string& seen) { return are_related(seen, name); };
        alike.push_back(other);
        if (is_relative(unrelated.front())) related.push_back(other);
        if (std::none_of(unrelated.begin(), unrelated.end(), is_relative))
          unrelated.push_back(name);
      }
      const auto& merged = unrelated.size() >= least_that_share_code ? alike : related;
      for (const std::size_t other : merged) absorb(groups_[first], groups_[other]);
      for (std::size_t left = merged.size(); left > 0; --left)
        groups_.erase(groups_.begin() + static_cast<std::ptrdiff_t>(merged[left - 1]));
    }
  }

  static void absorb(Group& group, const Group& other) {
    for (const std::string& name : other.cause.operations) add_once(group.cause.operations, name);
    for (const std::string& name : other.cause.types) add_once(group.cause.types, name);
    for (const std::string& name : other.cause.spaces) add_once(group.cause.spaces, name);
    group.own.insert(group.own.end(), other.own.begin(), other.own.end());
    group.all.insert(group.all.end(), other.all.begin(), other.all.end());
  }

  // Sorted. Empty if the file does not tell.
  static Names participants(const Entry& entry) {
    Names names = rivals_of(entry.result);
    if (!names.empty()) add_once(names, entry.spec.topic.operation);
    std::sort(names.begin(), names.end());
    return names;
  }

  bool joins_a_participant(const Entry* entry) {
    const Names own{entry->spec.topic.operation};
    const Names names = participants(*entry);
    Group* group = find([&](const Group& g) { return g.has_any(own) && g.is_on(entry->spec); });
    if (group == nullptr) {
      group = find([&](const Group& g) {
        return (names.empty() || g.has_any(names)) && g.is_on(entry->spec);
      });
    }
    if (group == nullptr && !names.empty()) {
      group = find(
          [&](const Group& g) { return g.has_any(names) && g.cause.kind == FailureKind::race; });
    }
    if (group == nullptr) return false;
    group->has_any(own) ? group->add_own(entry) : group->all.push_back(entry);
    return true;
  }

  // An operation that conflicts with many is at fault. Otherwise the fewest that conflict are.
  void add_mixed(Failures failures) {
    std::erase_if(failures, [&](const Entry* entry) { return joins_a_participant(entry); });
    std::set<Names> conflicts;
    for (const Entry* entry : failures) conflicts.insert(participants(*entry));
    std::map<std::string, std::size_t> partners;
    for (const Names& names : conflicts) {
      for (const std::string& name : names) partners[name] += names.size() == 2 ? 1 : 0;
    }
    for (const Entry* entry : failures) {
      const Names names = participants(*entry);
      Names culprits = names;
      for (const Names& fewer : conflicts) {
        if (!fewer.empty() && fewer.size() < culprits.size() &&
            std::includes(names.begin(), names.end(), fewer.begin(), fewer.end())) {
          culprits = fewer;
        }
      }
      std::size_t most = least_that_share_code - 1;
      for (const std::string& name : names) {
        if (partners[name] <= most) continue;
        most = partners[name];
        culprits = {name};
      }
      group_for(culprits, FailureKind::mixed_race).add_own(entry);
    }
  }

  void add_composite(const Entry* entry) {
    const CheckSpec& spec = entry->spec;
    const Names made = split_at(',', fact(entry->result, "operations"));
    const Names& used = made.empty() ? spec.topic.uses : made;
    const Names name{spec.topic.operation};
    const bool type_is_known =
        spec.topic.kind == Topic::Kind::accessor && passed_on(used, spec.type);
    Group* group = find([&](const Group& g) { return g.has_any(used) && g.is_on(spec); });
    if (group == nullptr && !type_is_known) {
      group = find(
          [&](const Group& g) { return g.has_any(used) && is_among(spec.space, g.cause.spaces); });
    }
    if (group != nullptr) return group->all.push_back(entry);
    group = find([&](const Group& g) { return g.has_any(name); });
    (group != nullptr ? *group : group_for(name, kind_of(*entry))).add_own(entry);
  }

  bool passed_on(const Names& operations, const std::string& type) const {
    return !operations.empty() && passed_.contains({operations.front(), type});
  }

  std::set<std::pair<std::string, std::string>> passed_;  // operation and type, in a basic check
  std::map<std::string, Names> against_exchange_;         // by type, the operations that fail so
  std::vector<Group> groups_;
};

}  // namespace

std::vector<Cause> find_causes(const std::vector<Entry>& entries) {
  Grouping grouping(entries);
  std::vector<Cause> causes;
  for (Group& group : grouping.groups()) {
    std::set<std::string> seen;
    for (const Entry* entry : group.all) {
      if (seen.insert(entry->spec.id()).second) group.cause.checks.push_back(entry->spec.id());
    }
    put_in_words(group.cause, group.own, entries);
    causes.push_back(std::move(group.cause));
  }
  std::set<std::string> stated;
  for (const Entry& entry : entries) {
    if (entry.result.outcome == Outcome::fail && is_its_own_cause(entry) &&
        stated.insert(entry.spec.id()).second) {
      causes.push_back(cause_stated_by(entry));
    }
  }
  return causes;
}

}  // namespace atomicheck::detail
