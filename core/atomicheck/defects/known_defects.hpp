// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "atomicheck/pattern/pattern.hpp"
#include "atomicheck/results/environment.hpp"
#include "atomicheck/results/report.hpp"

namespace atomicheck::detail {

using Version = std::array<int, 3>;

// Some checks on some builds. An empty list admits anything.
struct Occurrence {
  Pattern checks;
  std::vector<std::string> symptoms;
  std::optional<Version> kokkos_from;
  std::optional<Version> kokkos_before;
  std::vector<std::string> spaces;
  std::vector<std::string> architectures;
  std::vector<std::string> compilers;
  std::optional<Pattern> kokkos_arch;
  std::vector<std::string> with_options;  // of Kokkos's build
  std::vector<std::string> without_options;
  std::optional<std::string> emulator;  // which ran the check
  bool from_source = false;             // read in Kokkos's source, and not yet seen
};

struct Defect : DefectText {
  std::string details;  // Markdown, for docs/findings.md
  std::vector<Occurrence> occurrences;
};

// docs/known-defects.md describes the TOML that these are read from.
class KnownDefects {
 public:
  static KnownDefects built_in();

  // Both throw an InputError that names the source, the line and the cause.
  void add(std::string_view toml, const std::string& source);
  void add_file(const std::filesystem::path& path);

  // Turns a failure that a defect describes into a known defect, and marks a pass where one was
  // due.
  void explain(Entry& entry, const Environment& environment) const;

  const std::vector<Defect>& all() const { return defects_; }

 private:
  std::vector<Defect> defects_;
};

}  // namespace atomicheck::detail
