// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// On a host, a kernel can write any memory. Before it runs in this process, it runs in a child,
// which compares all of its memory before and after.

#include <link.h>
#include <malloc.h>
#include <sched.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstring>
#include <string_view>

#include "atomicheck/support/child_process.hpp"
#include "atomicheck/support/mappings.hpp"
#include "atomicheck/support/signals.hpp"
#include "atomicheck/user/kernel/findings.hpp"

namespace atomicheck::detail {
namespace {

enum class Answer : char { crashed, safe, wrote_elsewhere, out_of_time };

const ChildProcess* own_process = nullptr;  // in the child

[[noreturn]] void give(Answer answer) { _exit(own_process->transfer(answer) ? 0 : 1); }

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
    for (const auto* entry = pointer_to<const ElfW(Dyn)>(start); entry->d_tag != DT_NULL; ++entry) {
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
          (mapping.has_file || mincore(pointer_to(at), ahead, is_present.data()) != 0))
        is_present.fill(1);
      const std::uintptr_t from = std::max(at, mapping.start);
      const std::size_t size = std::min(at + page, mapping.end) - from;
      if (size < page || (is_present[place] & 1) != 0)
        sum += (hash({pointer_to<const char>(from), size}) - of_zeros) * (scramble(at) | 1);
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
    if (!mapping.is_writable || mapping.is_shared || size >= shadow_of_a_sanitizer) continue;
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

void prepare_child() {
  exit_quietly_on_signals();
  for (const int signal : {SIGPROF, SIGALRM})
    std::signal(signal, [](int) { give(Answer::out_of_time); });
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
  set_timer(ITIMER_PROF, seconds);
  set_timer(ITIMER_REAL, 2 * seconds + 60);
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
  protect_shared_memory();
  std::vector<Mapping> foreign = foreign_memory(layout, copy, stack);
  leave_out(foreign, reinterpret_cast<std::uintptr_t>(memory), 8 * team_memory.size());

  const std::uint64_t before = checksum_of(foreign);
  limit_time(check.budget_seconds / 2);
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
  const ChildProcess process;
  if (process.is_child()) {
    own_process = &process;
    prepare_child();
    try {
      give(probe_below(reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)), check, copy));
    } catch (...) {
      give(Answer::crashed);
    }
  }
  Answer answer = Answer::crashed;
  process.transfer(answer);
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
