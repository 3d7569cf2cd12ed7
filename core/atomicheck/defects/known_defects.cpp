// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/defects/known_defects.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "atomicheck/config/toml_fields.hpp"
#include "atomicheck/support/text.hpp"

namespace atomicheck::detail {
namespace {

constexpr int defects_format = 1;
constexpr std::array built_in_lists{
#include "known_defects.toml.inc"
};

std::optional<Version> parse_version(const std::string& text) {
  static const Pattern form(R"(\d{1,3}\.\d{1,3}(\.\d{1,3})?)", "a version");
  if (!form.matches(text)) return std::nullopt;
  Version version{};
  char dot = 0;
  std::istringstream(text + ".0") >> version[0] >> dot >> version[1] >> dot >> version[2];
  return version;
}

std::optional<Version> version_at(const Fields& fields, std::string_view key) {
  if (!fields.has(key)) return std::nullopt;
  const std::optional<Version> version = parse_version(fields.text(key));
  if (!version) fields.refuse(key, fmt::format("'{}' must be a version such as \"4.7.1\"", key));
  return version;
}

Pattern pattern_at(const Fields& fields, std::string_view key) {
  return {fields.text(key), fields.place(key)};
}

Occurrence read_occurrence(const Fields& fields) {
  fields.allow_only({"checks", "symptoms", "kokkos_from", "kokkos_before", "spaces",
                     "architectures", "compilers", "kokkos_arch", "with_options", "without_options",
                     "emulator", "from_source"});
  return {
      .checks = pattern_at(fields, "checks"),
      .symptoms = fields.texts("symptoms"),
      .kokkos_from = version_at(fields, "kokkos_from"),
      .kokkos_before = version_at(fields, "kokkos_before"),
      .spaces = fields.optional_texts("spaces"),
      .architectures = fields.optional_texts("architectures"),
      .compilers = fields.optional_texts("compilers"),
      .kokkos_arch = fields.has("kokkos_arch") ? std::optional(pattern_at(fields, "kokkos_arch"))
                                               : std::nullopt,
      .with_options = fields.optional_texts("with_options"),
      .without_options = fields.optional_texts("without_options"),
      .emulator = fields.has("emulator") ? std::optional(fields.text("emulator")) : std::nullopt,
      .from_source = fields.flag("from_source")};
}

Defect read_defect(const Fields& fields) {
  fields.allow_only({"id", "explanation", "workaround", "link", "types", "details", "where"});
  Defect defect;
  defect.id = fields.text("id");
  defect.explanation = fields.text("explanation");
  defect.workaround = fields.text("workaround");
  if (fields.has("link")) defect.link = fields.text("link");
  if (fields.has("types")) defect.types = fields.text("types");
  if (fields.has("details")) defect.details = fields.text("details");
  for (const Fields& where : fields.tables("where", "[[defect.where]]"))
    defect.occurrences.push_back(read_occurrence(where));
  return defect;
}

void add_list(const Fields& list, std::vector<Defect>& defects) {
  list.allow_only({"format", "defect"});
  if (!list.has("defect")) return;
  for (const Fields& fields : list.tables("defect", "[[defect]]")) {
    Defect defect = read_defect(fields);
    if (std::any_of(defects.begin(), defects.end(),
                    [&](const Defect& d) { return d.id == defect.id; })) {
      fields.refuse("id", fmt::format("a defect '{}' is already listed", defect.id));
    }
    defects.push_back(std::move(defect));
  }
}

bool admits(const std::vector<std::string>& list, const std::string& item) {
  return list.empty() || std::find(list.begin(), list.end(), item) != list.end();
}

// A build names its emulator by a command, which may have a path and arguments.
bool names_emulator(const std::string& command, const std::string& name) {
  return !command.empty() && command.find(name) != std::string::npos;
}

bool covers(const Occurrence& occurrence, const Entry& entry, const Environment& environment,
            const Version& kokkos) {
  const auto is_on = [&](const std::string& option) {
    return (';' + environment.kokkos_options + ';').find(';' + option + ';') != std::string::npos;
  };
  const auto has_arch = [&](const Pattern& pattern) {
    const Names names = split_at(';', environment.kokkos_arch);
    return std::any_of(names.begin(), names.end(),
                       [&](const std::string& name) { return pattern.matches(name); });
  };
  return std::all_of(occurrence.with_options.begin(), occurrence.with_options.end(), is_on) &&
         std::none_of(occurrence.without_options.begin(), occurrence.without_options.end(),
                      is_on) &&
         kokkos >= occurrence.kokkos_from.value_or(kokkos) &&
         (!occurrence.kokkos_before || kokkos < *occurrence.kokkos_before) &&
         admits(occurrence.spaces, entry.spec.space) &&
         admits(occurrence.architectures, environment.architecture) &&
         admits(occurrence.compilers, environment.compiler) &&
         (!occurrence.emulator ||
          names_emulator(environment.emulator_of(entry.spec.space), *occurrence.emulator)) &&
         occurrence.checks.matches(entry.spec.id()) &&
         (!occurrence.kokkos_arch || has_arch(*occurrence.kokkos_arch));
}

}  // namespace

KnownDefects KnownDefects::built_in() {
  KnownDefects defects;
  for (const char* list : built_in_lists) defects.add(list, "built-in list");
  return defects;
}

void KnownDefects::add_file(const std::filesystem::path& path) {
  add_list(Fields::read(path, defects_format), defects_);
}

void KnownDefects::add(std::string_view toml, const std::string& source) {
  add_list(Fields::parse(toml, source, defects_format), defects_);
}

void KnownDefects::explain(Entry& entry, const Environment& environment) const {
  Result& result = entry.result;
  if (result.outcome != Outcome::fail && result.outcome != Outcome::pass) return;
  const Version kokkos = parse_version(environment.kokkos_version).value();
  const bool failed = result.outcome == Outcome::fail;
  std::string near_miss;
  for (const Defect& defect : defects_) {
    for (const Occurrence& occurrence : defect.occurrences) {
      if (!covers(occurrence, entry, environment, kokkos)) continue;
      if (failed && !admits(occurrence.symptoms, result.symptom)) {
        near_miss = fmt::format("\nThe defect {} covers this check, but not the symptom {}.",
                                defect.id, result.symptom);
        continue;
      }
      result.defect = defect.id;
      if (failed) result.outcome = Outcome::known_defect;
      if (failed && occurrence.from_source)
        result.message +=
            "\nThis defect was read in Kokkos's source, and had not been seen here before.";
      return;
    }
  }
  // It is a second fault, or the list has a misspelt symptom.
  result.message += near_miss;
}

}  // namespace atomicheck::detail
