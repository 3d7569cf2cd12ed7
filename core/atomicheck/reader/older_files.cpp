// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/reader/older_files.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "atomicheck/results/names.hpp"

namespace atomicheck::detail {
namespace {

struct Composite {
  std::string_view start;  // of the call in the id
  const char* name;
  std::string_view uses;
};

// Those that version 0.2 had. Later checks declare their topic.
constexpr auto composites = std::to_array<Composite>({
    {"scatter_view_sum", "ScatterView", "add,sub,inc,dec"},
    {"scatter_view_product", "ScatterView", "mul,div,compare_exchange"},
    {"scatter_view_min", "ScatterView", "min,compare_exchange"},
    {"scatter_view_max", "ScatterView", "max,compare_exchange"},
    {"scatter_forces", "the pattern scatter_forces", "add,sub"},
    {"transposed_product", "the pattern transposed_product", "add,load"},
    {"arg_min", "the pattern arg_min", "min,load"},
    {"claim_slots", "the pattern claim_slots", "add,inc"},
    {"hash_insertion", "the pattern hash_insertion", "compare_exchange,add,inc,load"},
    {"union_find", "the pattern union_find", "compare_exchange,min,load,store"},
    {"tree_build", "the pattern tree_build", "compare_exchange,exchange,add,inc,load,store"},
    {"unordered_", "UnorderedMap", "compare_exchange,or,and,add,load,store"},
    {"bitset", "Bitset", "or,and,load"},
    {"memory_pool", "MemoryPool", "compare_exchange,or,and,add,sub,load,store"},
    {"unique_token", "UniqueToken", "compare_exchange,exchange,or,and,add,sub,load,store"},
    {"random", "the random number pool", "compare_exchange,exchange,load,store"},
    {"bin_sort", "BinSort", "add,inc,load"},
    {"reduce_by_key", "atomicheck::reduce_by_key", "add,min,max,compare_exchange"},
    {"atomic_ref", "desul::AtomicRef", "add,sub,inc,load,store,exchange"},
    {"mdspan", "an atomic mdspan", "add,sub,inc,load,store"},
    {"dyn_rank_view", "an atomic DynRankView", "add,sub,inc,load,store"},
    {"offset_view", "an atomic OffsetView", "add,sub,inc,load,store"},
    {"atomic_view", "an atomic View", "add,sub,inc,load,store"},
});

Topic topic_from_id(const CheckSpec& spec) {
  const std::string operation = operation_of_call(spec.call);
  if (spec.subject == "litmus" || spec.variant == "handover") {
    const std::string& means = spec.subject == "litmus" ? spec.variant : spec.call;
    std::vector<Op> uses;
    if (spec.call == "spin_lock") uses = {Op::exchange, Op::compare_exchange};
    if (spec.call == "release_sequence") uses = {Op::add};
    Topic topic = Topic::order(means.find("fence") != std::string::npos, uses);
    add_once(topic.uses, operation);
    return topic;
  }
  if (spec.family == "containers" || (spec.family == "patterns" && spec.subject != "libraries")) {
    const auto kind =
        spec.call.starts_with("scatter_") ? Topic::Kind::accessor : Topic::Kind::algorithm;
    for (const Composite& composite : composites) {
      if (spec.call.starts_with(composite.start))
        return {kind, composite.name, split_at(',', composite.uses)};
    }
    return {kind, spec.call, {}};
  }
  if (spec.subject != "view" || spec.call == "load" || operation != spec.call)
    return Topic::named(operation);
  return {Topic::Kind::expression, "a View's " + spec.call, {"a View's " + spec.call, "load"}};
}

std::string former_part(std::string_view part, bool is_of_scan) {
  part = part.substr(0, part.find('~'));
  if (const std::size_t scope = part.rfind("::"); scope != std::string_view::npos && !is_of_scan)
    part.remove_prefix(scope + 2);
  std::string former;
  for (const char letter : part) {
    const bool stays = (letter & 0x80) == 0 && letter != ':' && letter != '_';
    if (stays || !is_of_scan || !former.ends_with('_')) former += stays ? letter : '_';
  }
  return former.substr(0, former.find_last_not_of('_') + 1);
}

}  // namespace

CheckSpec spec_from_id(std::string_view id) {
  CheckSpec spec;
  for (std::string* part : {&spec.space, &spec.family, &spec.subject, &spec.call, &spec.type}) {
    *part = id.substr(0, id.find('/'));
    id.remove_prefix(std::min(part->size() + 1, id.size()));
  }
  spec.variant = id;
  spec.topic = topic_from_id(spec);
  return spec;
}

Mechanism mechanism_from_message(const Entry& entry) {
  const Result& result = entry.result;
  if (result.outcome != Outcome::observed || !is_among(entry.spec.family, {"codegen", "scan"}))
    return Mechanism::none;
  return mechanism_named(result.message == "libatomic" ? "lock" : result.message);
}

// Files of version 0.1 do not name their suite. Its whole suite had the values of all these types.
std::optional<Suite> suite_of(const Group& runs) {
  if (runs.front()->suite) return runs.front()->suite;
  std::set<std::string> absent_types{
      "char",     "signed_char",   "unsigned_char", "short",     "unsigned_short",     "int",
      "unsigned", "long",          "unsigned_long", "long_long", "unsigned_long_long", "float",
      "double",   "complex_double"};
  bool has_values = false;
  for (const Run* run : runs) {
    for (const Entry* check : run->checks) {
      if (check->spec.family == "codegen") return Suite::codegen;
      if (check->spec.family != "values" || check->spec.subject != "kokkos") continue;
      has_values = true;
      absent_types.erase(check->spec.type);
      if (absent_types.empty()) return Suite::full;
    }
  }
  return has_values ? std::optional(Suite::short_type_list) : std::nullopt;
}

// Files of version 0.1 name neither their suite nor their lists.
bool may_have_own_defect_list(const Run& run) { return !run.suite || !run.defect_files.empty(); }

// Files of version 0.2 do not.
bool counts_mechanisms(const Result& result) { return !fact(result, "native").empty(); }

std::string former_id(const Run& run, const std::string& id) {
  if (!run.has_users_names()) return id;
  CheckSpec spec = spec_from_id(id);
  if (run.suite == Suite::scan) {
    spec.subject = former_part(spec.subject, true);
  } else {
    spec.call = former_part(spec.call, false);
    spec.type = former_part(spec.type, false);
  }
  return spec.id();
}

bool size_varied(const Environment& environment, const RowName& row) {
  return environment.atomicheck_version == "0.1.0" &&
         is_among(row.axis("space"), {"cuda", "hip"}) && row.axis("cell") == "shared" &&
         row.axis("replaces") == "yes" &&
         is_among(row.axis("type"), {"float", "double", "long_long"});
}

}  // namespace atomicheck::detail
