// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "race/report/process.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <iostream>
#include <optional>
#include <set>
#include <thread>

#include "atomicheck/output/results_file.hpp"
#include "atomicheck/results/ranks.hpp"
#include "atomicheck/support/signals.hpp"
#include "atomicheck/support/text.hpp"
#include "race/launch/trial.hpp"
#include "race/report/settings.hpp"
#include "race/report/summary.hpp"
#include "race/rules/findings.hpp"

namespace atomicheck::race {
namespace {

using Time = std::chrono::steady_clock;

constexpr int exit_with_findings = 66;  // as ThreadSanitizer's

struct Process {
  pid_t id = getpid();
  detail::Rank rank = detail::rank_from_environment();
  detail::Environment host;
  std::vector<Waiver> waivers;
  std::string results;
  Time::time_point next_progress = Time::now() + std::chrono::seconds(15);
  Time::time_point next_notice;
  Time::time_point last_report = Time::now();
  std::size_t observations_told = 0;
  std::set<std::string> findings_told;
  std::atomic<bool> is_ending = false;
  std::optional<detail::SignalGuard> signals;
};
Process* process = nullptr;

void print(const std::string& text) {
  std::string all;
  // In one write, so that the lines of several ranks do not mix.
  for (const std::string& line : detail::split_at('\n', text)) {
    const bool is_ranked = !process->rank.is_alone() && !line.empty();
    all += (is_ranked ? fmt::format("[rank {}] ", process->rank.index) : "") + line + '\n';
  }
  std::fwrite(all.data(), 1, all.size(), stderr);
  std::fflush(stderr);
}

// A folder takes the files of many programs and ranks, as from one run of ctest.
std::string results_path(const std::string& given, const detail::Rank& rank) {
  if (!given.ends_with('/') && !std::filesystem::is_directory(given))
    return detail::path_for(rank, given, "ATOMICHECK_RESULTS");
  std::filesystem::create_directories(given);
  return std::filesystem::path(given) /
         fmt::format("{}.{}.{}.json", program_invocation_short_name, rank.index, getpid());
}

// Returns false if it could not.
bool save(const Summary& summary) try {
  if (process->results.empty()) return true;
  detail::Report report = summary.results();
  detail::Environment& environment = report.environment;
  detail::describe_host(environment);
  environment.started = process->host.started;
  environment.rank = process->rank.index;
  environment.ranks = process->rank.count;
  environment.ranks_known = process->rank.is_count_known;
  environment.job = process->rank.job;
  detail::write_results(process->results, report);
  return true;
} catch (const std::exception& error) {
  print(detail::printable(fmt::format("atomicheck: {}", error.what())));
  return false;
}

// Returns the exit code that replaces the application's, or 0.
int conclude(const std::string& interruption) {
  if (process == nullptr || process->id != getpid() || process->is_ending.exchange(true)) return 0;
  mode = Mode::idle;
  const Summary summary(process->waivers, interruption);
  const bool is_saved = save(summary);
  // Each call of check_kernel has given its own report.
  if (!has_run_isolated || !summary.is_empty()) print(summary.text());
  return !summary.findings().empty() ? exit_with_findings : is_saved ? 0 : detail::exit_usage;
}

void on_signal(int signal, siginfo_t* /*origin*/, void* /*context*/) {
  // None of this is safe in a handler, but the process is ending anyway, and the alarm sees to it.
  std::signal(SIGALRM, SIG_DFL);
  if (process->id == getpid()) {
    constexpr std::string_view notice = "atomicheck: a signal is ending the program\n";
    [[maybe_unused]] const auto written = write(STDERR_FILENO, notice.data(), notice.size());
  }
  // It may have come from inside malloc, which then never returns. The results file has the
  // findings that have been told of.
  alarm(3);
  void* volatile block = std::malloc(1 << 16);
  std::free(block);
  alarm(120);
  conclude(fmt::format("the program was ended by signal {} ({})", signal, strsignal(signal)));
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

// Those that the application has left alone, for as long as the process lives.
void catch_signals() {
  std::vector signals{SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTERM, SIGINT, SIGHUP};
  std::erase_if(signals, [](int signal) {
    struct sigaction action {};
    return sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_DFL;
  });
  process->signals.emplace(signals, on_signal, SA_ONSTACK);
}

// After the application's own destructors, which may launch kernels.
void end_process() {
  std::cout.flush();
  std::fflush(nullptr);
  if (const int code = conclude(is_in_launch() ? "the program ended inside a kernel" : ""))
    _exit(code);
}

struct Start {
  Start() {
    try {
      if (dlsym(RTLD_DEFAULT, "__tsan_get_current_fiber") != nullptr) {
        throw std::runtime_error(
            "the race checker cannot share a program with ThreadSanitizer; remove your own "
            "-fsanitize=thread from the link line");
      }
      process = new Process;
      detail::describe_host(process->host);
      if (!settings().waivers.empty()) process->waivers = read_waivers(settings().waivers);
      if (!settings().results.empty())
        process->results = results_path(settings().results, process->rank);
    } catch (const std::exception& error) {
      fmt::print(stderr, "atomicheck: {}\n", detail::printable(error.what()));
      _exit(detail::exit_usage);
    }
    // So that no earlier run's file outlives one that is killed.
    if (!save(Summary({}, "the program has not ended"))) _exit(detail::exit_usage);
    catch_signals();
    // Until a process has had a second thread, a std::shared_ptr counts without atomics.
    std::thread([] {}).join();
    std::atexit(end_process);
  }
} const process_start;

}  // namespace

void report_progress() {
  const Time::time_point now = process->last_report = Time::now();
  if (process->id != getpid()) return;
  // Describing takes longer with each finding, so after the first few it gets a tenth of the time.
  if (process->observations_told != findings.all().size() && now >= process->next_notice) {
    process->observations_told = findings.all().size();
    const Summary summary(process->waivers, "the program has not ended");
    save(summary);
    for (const Finding& finding : summary.findings()) {
      detail::Names lines;
      for (const std::string& line : finding.lines) lines.push_back(without_folder(line));
      const std::string notice = fmt::format("atomicheck: a finding in \"{}\" at {}",
                                             finding.kernel, detail::listed(lines));
      if (process->findings_told.insert(notice).second) print(detail::printable(notice));
    }
    if (process->findings_told.size() > 20) process->next_notice = now + 10 * (Time::now() - now);
  }
  if (now < process->next_progress) return;
  process->next_progress = now + std::chrono::minutes(1);
  if (process->rank.index == 0) print("atomicheck: still running; so far " + checked_so_far());
}

void report_progress_of_long_launch() {
  if (Time::now() - process->last_report >= std::chrono::seconds(1)) report_progress();
}

void stop_application() {
  if (trial::is_child) _exit(1);
  if (overrides.stop != nullptr) overrides.stop();
  std::cout.flush();
  std::fflush(nullptr);
  conclude("the program was stopped in a wait that would not end");
  _exit(exit_with_findings);
}

}  // namespace atomicheck::race
