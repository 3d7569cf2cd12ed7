// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <system_error>

#include "atomicheck/cli/command_line.hpp"
#include "atomicheck/cli/program.hpp"
#include "gate/explain/explain.hpp"
#include "gate/inputs.hpp"
#include "gate/outputs.hpp"
#include "gate/render.hpp"

namespace atomicheck::detail::gate {
namespace {

constexpr std::size_t files_with_evidence = 100;

struct Arguments {
  std::optional<std::string> policy;
  std::optional<std::string> question;
  bool allow_partial = false;
  std::vector<std::string> baselines;
  std::vector<std::string> results;
  std::vector<Output> outputs = possible_outputs();
};

// Nothing if they only asked for help.
std::optional<Arguments> parse_arguments(int argc, char** argv) {
  Arguments given;
  CommandLine command_line{
      .program = "atomicheck-gate",
      .description = "Says whether the results of atomicheck's programs allow a release.",
      .version = "atomicheck-gate " ATOMICHECK_VERSION,
      .footer =
          "Example: atomicheck-gate --baseline last-release/ --html report.html candidate/\n"
          "Exit codes: 0 release, 1 blocked, 2 no verdict (unusable input or a failed write).",
      .options = {
          {"results", "PATH", "The files to judge, or folders of them", &given.results},
          {"--policy", "FILE", "A TOML file of what to require and to waive", &given.policy},
          {"--baseline", "PATH", "Compare with this earlier file or folder; repeat for several",
           &given.baselines},
          {"--allow-partial", "", "Let a filtered or a smoke run stand for its build",
           &given.allow_partial},
          {"--explain", "WORDS",
           "Give no verdict, but say if a call such as 'add double cuda' is safe",
           &given.question}}};
  for (Output& output : given.outputs)
    command_line.options.push_back({output.flag, "FILE", output.help, &output.path});
  if (!parse_command_line(command_line, argc, argv)) return std::nullopt;
  std::erase_if(given.outputs, [](const Output& output) { return !output.path; });
  return given;
}

// Also those of a command line that is refused.
std::vector<Output> outputs_named_in(int argc, char** argv) {
  std::vector<Output> outputs = possible_outputs();
  for (Output& output : outputs) output.path = last_value_of(output.flag, argc, argv);
  return outputs;
}

std::string today() {
  Environment here;
  describe_host(here);
  return here.started.substr(0, here.started.find('T'));
}

void print_whole(const std::string& text) {
  if (std::fputs(text.c_str(), stdout) != EOF && std::fflush(stdout) == 0) return;
  const std::string cause = std::generic_category().message(errno);
  std::clearerr(stdout);  // or it would be reported again at the exit
  throw InputError("cannot write to standard output: " + cause);
}

int answer(const Arguments& given) {
  if (given.policy || !given.baselines.empty() || !given.outputs.empty())
    throw InputError("--explain takes only results: no policy, baseline or report");
  print_whole(explain(*given.question, read_runs(files_named(given.results), 0)));
  return exit_pass;
}

int judge(int argc, char** argv) {
  const std::optional<Arguments> given = parse_arguments(argc, argv);
  if (!given) return exit_pass;
  if (given->question) return answer(*given);
  withdraw_reports(given->outputs, "atomicheck-gate was stopped, or ran out of memory");

  refuse_baselines_taken_as_results(Names(argv, argv + argc), given->results);
  const std::vector<std::string> baselines = files_named(given->baselines);
  const std::vector<std::string> results = files_named(given->results, baselines);
  std::vector<std::string> inputs = results;
  inputs.insert(inputs.end(), baselines.begin(), baselines.end());
  if (given->policy) inputs.push_back(*given->policy);
  require_safe_outputs(given->outputs, inputs);

  Policy policy = given->policy ? read_policy(*given->policy) : Policy();
  policy.allow_partial = given->allow_partial;
  const bool shows_evidence = std::any_of(given->outputs.begin(), given->outputs.end(),
                                          [](const Output& one) { return one.shows_evidence; });
  const Runs runs{read_runs(results, shows_evidence ? files_with_evidence : 0),
                  read_runs(baselines, 0)};

  const Decision decision = decide(runs, policy, today());
  const std::string text = render_text(decision);
  write_outputs(given->outputs, decision);
  print_whole(text);
  return decision.findings.blocked() ? exit_fail : exit_pass;
}

// An exception would not do: freeing a JSON tree allocates, and would abort the program.
[[noreturn]] void exit_for_lack_of_memory() {
  std::fputs(
      "atomicheck-gate: out of memory: raise the limit (ulimit -v, or the job's), or give fewer "
      "files\n",
      stderr);
  std::_Exit(exit_usage);
}

int run(int argc, char** argv) {
  std::set_new_handler(exit_for_lack_of_memory);
  std::signal(SIGPIPE, SIG_IGN);  // a write to a closed pipe then fails as any other does
  try {
    return judge(argc, argv);
  } catch (const std::exception& error) {
    const std::string cause = one_printable_line(cause_of(error));
    withdraw_reports(outputs_named_in(argc, argv), cause);
    throw InputError(cause);
  }
}

}  // namespace
}  // namespace atomicheck::detail::gate

int main(int argc, char** argv) {
  using namespace atomicheck::detail;
  return exit_code_of("atomicheck-gate", [&] { return gate::run(argc, argv); });
}
