// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/reproducer/reproducers.hpp"

#include <fmt/core.h>

#include <cctype>

#include "atomicheck/diagnosis/causes.hpp"
#include "atomicheck/diagnosis/defect_notes.hpp"
#include "atomicheck/output/summary.hpp"
#include "atomicheck/reproducer/source.hpp"
#include "atomicheck/support/files.hpp"
#include "atomicheck/support/input_error.hpp"

namespace atomicheck::detail {
namespace {

struct Finding {
  std::string name;
  std::string title;
  std::string details;  // Markdown
  Entry example;
  std::size_t checks;
};

std::string as_file_name(std::string name) {
  constexpr std::size_t longest = 80;
  for (char& letter : name) {
    if (std::isalnum(static_cast<unsigned char>(letter)) == 0 && letter != '_') letter = '-';
  }
  return name.substr(0, longest);
}

std::string as_markdown(std::string_view plain) {
  std::string text;
  for (const char letter : printable(plain)) {
    if (std::string_view("\\`*[]<>&|#~").find(letter) != std::string_view::npos) text += '\\';
    text += letter == '\n' ? ' ' : letter;
  }
  return text;
}

std::string as_code_block(std::string_view plain) {
  std::string text;
  for (const std::string& line : split_at('\n', printable(plain))) text += "    " + line + '\n';
  return text;
}

std::string environment_text(const Environment& on) {
  std::string threads;
  for (const auto& [space, count] : on.threads) threads += fmt::format("{}: {}  ", space, count);
  std::string text;
  for (const auto& [name, value] : std::initializer_list<std::pair<const char*, std::string>>{
           {"Kokkos", on.kokkos_version},
           {"devices", on.kokkos_devices},
           {"options", on.kokkos_options},
           {"Kokkos_ARCH", on.kokkos_arch},
           {"compiler", on.compiler + ' ' + on.compiler_version},
           {"flags", on.compiler_flags},
           {"architecture", on.architecture},
           {"emulator", on.emulator},
           {"CPU", on.cpu},
           {"GPU", on.gpu},
           {"GPU emulator", on.gpu_emulator},
           {"driver", on.driver},
           {"threads", threads},
           {"atomicheck", on.atomicheck_version}}) {
    if (!value.empty()) text += fmt::format("{:14}{}\n", name, value);
  }
  return text;
}

std::string bug_report(const Finding& finding, bool has_program, const Report& report) {
  const CheckSpec& spec = finding.example.spec;
  std::string steps = "No standalone program is written for a check of this kind.\n\n";
  if (has_program) {
    steps =
        "`reproducer.cpp` needs only Kokkos. It prints what it got and what is right, and exits "
        "with 1 if the fault shows. A race needs two threads on two cores.\n\n" +
        as_code_block(
            "cmake -S . -B build -DKokkos_ROOT=<install> && cmake --build build\n"
            "build/reproducer") +
        '\n';
  }
  if (has_program && !spec.variant.empty() && !spec.is_basic() && spec.subject != "desul" &&
      finding.example.result.outcome == Outcome::fail) {
    steps += "The program is simpler than the check, whose variant is `" + spec.variant +
             "`, and so may not show the fault.\n\n";
  }
  const Replay replay{report.program, report.environment.seed, report.environment.tier,
                      report.strict, report.defect_files};
  return fmt::format(
      "# {}\n\n{}## What was seen\n\nIt shows in {} of atomicheck's checks, such as this "
      "one:\n\n{}\n"
      "## To reproduce\n\n{}With atomicheck itself:\n\n{}\n## Environment\n\n{}",
      as_markdown(finding.title), finding.details, with_commas(finding.checks),
      as_code_block(entry_text(finding.example)), steps,
      as_code_block(replay_command(replay, spec.id())),
      as_code_block(environment_text(report.environment)));
}

std::string paragraph(const std::string& start, const std::string& plain) {
  return plain.empty() ? "" : start + as_markdown(plain) + "\n\n";
}

std::vector<Finding> findings_of(const Report& report) {
  std::vector<Finding> findings;
  for (const Cause& cause : find_causes(report.entries)) {
    findings.push_back({fmt::format("cause-{}-{}", findings.size() + 1, cause.example.spec.call),
                        cause.summary, paragraph("", cause.holds), cause.example,
                        cause.checks.size()});
  }
  for (const DefectNote& note : defect_notes(report.listed_defects, report.entries)) {
    findings.push_back({"defect-" + note.text.id, note.text.explanation,
                        paragraph("Effect: ", note.reach() + '.') +
                            paragraph("Workaround: ", note.text.workaround) +
                            paragraph("See ", note.text.link),
                        note.example, note.checks.size()});
  }
  return findings;
}

// An earlier run's folder may hold someone's edits, and another run may be writing here now.
std::filesystem::path new_folder_in(const std::filesystem::path& folder, const std::string& name) {
  for (int number = 1;; ++number) {
    std::filesystem::path own = folder / (number == 1 ? name : fmt::format("{}.{}", name, number));
    std::error_code error;
    if (std::filesystem::create_directory(own, error)) return own;
    if (error && error != std::errc::file_exists) refuse_file("make", own, error.message());
  }
}

}  // namespace

void require_reproducer_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (!error) return;
  throw InputError(
      fmt::format("--reproducers: cannot make '{}': {}", folder.string(), error.message()));
}

void write_reproducers(const std::filesystem::path& folder, const Report& report) {
  require_reproducer_folder(folder);
  for (const Finding& finding : findings_of(report)) {
    const std::filesystem::path own = new_folder_in(folder, as_file_name(finding.name));
    const std::string source = reproducer_source(finding.example, finding.title);
    replace_file(own / "README.md", bug_report(finding, !source.empty(), report));
    if (source.empty()) continue;
    replace_file(own / "reproducer.cpp", source);
    replace_file(own / "CMakeLists.txt", reproducer_project(report.environment.compiler_flags));
  }
}

}  // namespace atomicheck::detail
