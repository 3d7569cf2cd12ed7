// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/user/kernel/probe.hpp"

#include <fcntl.h>
#include <link.h>
#include <malloc.h>
#include <sched.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstring>
#include <string_view>
#include <system_error>

#include "atomicheck/user/kernel/mappings.hpp"

namespace atomicheck::detail {
namespace {

// NOLINTBEGIN(performance-no-int-to-ptr)

enum class Answer : char { crashed, safe, wrote_elsewhere, out_of_time };

int answer_file = -1;

[[noreturn]] void give(Answer answer) { _exit(write(answer_file, &answer, 1) == 1 ? 0 : 1); }

void leave_out(std::vector<Mapping>& mappings, std::uintptr_t start, std::size_t size) {
  std::vector<Mapping> rest;
  for (const Mapping& whole : mappings) {
    Mapping before = whole;
    Mapping after = whole;
    before.end = std::min(whole.end, start);
    after.start = std::max(whole.start, start + size);
    if (before.start < before.end) rest.push_back(before);
    if (after.start < after.end) rest.push_back(after);
  }
  mappings = rest;
}

// At the first call of a function, the dynamic linker writes its address and its own counts.
int leave_out_linker(dl_phdr_info* module, std::size_t /*size*/, void* data) {
  auto& mappings = *static_cast<std::vector<Mapping>*>(data);
  for (const ElfW(Phdr) & segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
    const std::uintptr_t start = module->dlpi_addr + segment.p_vaddr;
    if (module->dlpi_addr != 0 && module->dlpi_addr == getauxval(AT_BASE))
      leave_out(mappings, start, segment.p_memsz);
    if (segment.p_type != PT_DYNAMIC) continue;
    std::uintptr_t table = 0;
    std::size_t calls = 0;
    for (const auto* entry = reinterpret_cast<const ElfW(Dyn)*>(start); entry->d_tag != DT_NULL;
         ++entry) {
      if (entry->d_tag == DT_PLTGOT) table = entry->d_un.d_ptr;
      if (entry->d_tag == DT_PLTRELSZ)
        calls = entry->d_un.d_val / (sizeof table == 8 ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel)));
    }
    constexpr std::size_t reserved_entries = 3;
    leave_out(mappings, table, (reserved_entries + calls) * sizeof table);
  }
  return 0;
}

// A page of zeros adds nothing, so those that were never touched need not be read.
std::uint64_t checksum_of(const std::vector<Mapping>& mappings) {
  static constexpr std::array<char, 1 << 16> zeros{};
  const std::hash<std::string_view> hash;
  const std::uintptr_t page = getpagesize();
  const std::size_t of_zeros = hash({zeros.data(), page});
  std::array<unsigned char, 4096> is_present{};
  std::uint64_t sum = 0;
  errno = 0;
  for (const Mapping& mapping : mappings) {
    std::size_t number = 0;
    for (std::uintptr_t at = mapping.start / page * page; at < mapping.end; at += page) {
      const std::size_t place = number++ % is_present.size();
      const std::size_t ahead = std::min(mapping.end - at, page * is_present.size());
      if (place == 0 &&
          (mapping.has_file || mincore(reinterpret_cast<void*>(at), ahead, is_present.data()) != 0))
        is_present.fill(1);
      const std::uintptr_t from = std::max(at, mapping.start);
      const std::size_t size = std::min(at + page, mapping.end) - from;
      if (size < page || (is_present[place] & 1) != 0)
        sum += (hash({reinterpret_cast<const char*>(from), size}) - of_zeros) * (scramble(at) | 1);
    }
  }
  return sum;
}

// What the kernel may not change. Its own frames lie below `stack`.
std::vector<Mapping> foreign_memory(const ImageLayout& layout, std::byte* copy,
                                    std::uintptr_t stack) {
  constexpr std::uint64_t shadow_of_a_sanitizer = std::uint64_t{1} << 40;
  std::vector<Mapping> mappings;
  for (Mapping mapping : own_mappings()) {
    const std::size_t size = mapping.end - mapping.start;
    if (!mapping.is_writable || size >= shadow_of_a_sanitizer) continue;
    if (mapping.is_shared) {
      mprotect(reinterpret_cast<void*>(mapping.start), size, PROT_READ);
      continue;
    }
    if (stack - mapping.start < size) mapping.start = stack;
    mappings.push_back(mapping);
  }
  dl_iterate_phdr(leave_out_linker, &mappings);
  leave_out(mappings, reinterpret_cast<std::uintptr_t>(copy), layout.size());
  for (const ImageLayout::Block& block : layout.blocks())
    leave_out(mappings, reinterpret_cast<std::uintptr_t>(block.original.data()),
              block.original.size());
  return mappings;
}

// NOLINTEND(performance-no-int-to-ptr)

void prepare_child() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP, SIGTERM, SIGINT})
    std::signal(signal, [](int) { give(Answer::crashed); });
  for (const int signal : {SIGPROF, SIGALRM})
    std::signal(signal, [](int) { give(Answer::out_of_time); });
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);  // so that what is mapped stays so
  // When a thread wakes, Linux notes in its memory where it runs. From here on, that is the same.
  cpu_set_t core;
  CPU_ZERO(&core);
  CPU_SET(sched_getcpu(), &core);
  sched_setaffinity(0, sizeof core, &core);
  usleep(1000);
}

// By the processor's time, so that a busy machine makes no difference unless the kernel sleeps.
void limit_time(double seconds) {
  const auto microseconds = static_cast<std::int64_t>(1e6 * std::min(seconds, 1e8)) + 1;
  itimerval timer{};
  timer.it_value.tv_sec = microseconds / 1'000'000;
  timer.it_value.tv_usec = microseconds % 1'000'000;
  setitimer(ITIMER_PROF, &timer, nullptr);
  alarm(timer.it_value.tv_sec * 2 + 60);
}

[[gnu::noinline]] Answer probe_below(std::uintptr_t stack, const KernelCheck& check,
                                     std::byte* copy) {
  const Launches& launches = *check.kernel.launches;
  const ImageLayout& layout = check.originals.layout();
  const Image& as_found = check.originals.as_found();
  const Redirection redirection(check.kernel, layout, copy);
  std::vector<std::int64_t> team_memory(launches.team_shape.bytes_of_one / 8 + 1);
  auto* const memory = reinterpret_cast<std::byte*>(team_memory.data());
  launches.run_here({}, memory);
  std::vector<Mapping> foreign = foreign_memory(layout, copy, stack);
  leave_out(foreign, reinterpret_cast<std::uintptr_t>(memory), 8 * team_memory.size());

  const std::uint64_t before = checksum_of(foreign);
  limit_time(check.options.budget_seconds / 2);
  for (const bool reversed : {false, true}) {
    std::memcpy(copy, as_found.data(), as_found.size());
    for (const ImageLayout::Block& block : layout.blocks()) {
      const auto held = std::span(as_found).subspan(block.start, block.original.size());
      if (!held.empty() && std::memcmp(held.data(), block.original.data(), held.size()) != 0)
        std::ranges::copy(held, block.original.begin());
    }
    launches.run_here({.count = check.kernel.iterations, .reversed = reversed}, memory);
  }
  limit_time(3600);
  return checksum_of(foreign) == before ? Answer::safe : Answer::wrote_elsewhere;
}

}  // namespace

std::string why_unsafe_to_run(const KernelCheck& check, std::byte* copy) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "atomicheck: cannot make a pipe");
  const pid_t child = fork();
  if (child == 0) {
    answer_file = ends[1];
    prepare_child();
    try {
      give(probe_below(reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)), check, copy));
    } catch (...) {
      give(Answer::crashed);
    }
  }
  const int error = errno;
  close(ends[1]);
  Answer answer = Answer::crashed;
  while (read(ends[0], &answer, 1) < 0 && errno == EINTR) {
  }
  close(ends[0]);
  if (child < 0) throw std::system_error(error, std::generic_category(), "atomicheck: cannot fork");
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  switch (answer) {
    case Answer::safe: return {};
    case Answer::out_of_time: return check.out_of_time();
    case Answer::wrote_elsewhere:
      return "it writes memory that is neither an output nor in a View that the functor holds, so "
             "list that as a View";
    default: return "it crashed or threw in a trial run on one thread";
  }
}

}  // namespace atomicheck::detail
