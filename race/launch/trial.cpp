// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "race/launch/trial.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <memory>
#include <system_error>
#include <vector>

#include "atomicheck/support/mappings.hpp"
#include "atomicheck/support/signals.hpp"
#include "race/launch/state.hpp"
#include "race/memory/allocations.hpp"
#include "race/memory/arena.hpp"
#include "race/memory/shadow.hpp"
#include "race/order/actors.hpp"
#include "race/rules/accesses.hpp"

namespace atomicheck::race::trial {
namespace {

struct {
  const detail::ChildProcess* process = nullptr;
  Step first_step = 0;
  Summary summary;
} child;

void isolate(const Outcome* like) try {
  is_child = true;
  child.first_step = clock.now;
  cut_off(*child.process);
  if (like != nullptr) {
    const auto seconds = static_cast<rlim_t>(5 + 20 * like->seconds);
    const rlimit limit{seconds, seconds};
    setrlimit(RLIMIT_CPU, &limit);
  }
} catch (const std::exception&) {
  _exit(1);
}

void mark_cell(WrittenPage& page, std::size_t offset, std::size_t size) {
  page.starts_cell.set(offset);
  for (std::size_t byte = 0; byte < size; ++byte) page.is_written.set(offset + byte);
}

void send(WrittenPage& page) {
  if (page.is_written.none()) return;
  std::memcpy(page.bytes.data(), pointer_to(page.start), page_size);
  child.process->transfer(page);
}

void send_writes(const Page& page) {
  if (page.last_write < child.first_step || arena.is_value(page.start)) return;
  if (arena.is_scratch(page.start) && !ends_with_actor) return;
  WrittenPage written;
  written.start = page.start;
  for (std::size_t cell = 0; cell < page.cells();) {
    const Record last = page.last_write_to(cell);
    std::size_t size = page.cell_size();
    const std::size_t offset = cell << page.cell_bits;
    // An atomic leaves the record of an earlier one in place.
    if (last.step() >= child.first_step || page.get(atomic_writes, cell).step() >= clock.launch) {
      const std::size_t accessed = std::min<std::size_t>(std::bit_floor(site(last.site()).size), 8);
      if (accessed > size && offset % accessed == 0) size = accessed;
      mark_cell(written, offset, size);
      const Record read = page.get(reads, cell);
      if (read.step() >= clock.launch && read.has(Record::after_write))
        written.was_read_back = true;
    }
    cell += size >> page.cell_bits;
  }
  send(written);
}

void send_values() {
  const std::size_t word = values_size % 8 == 0 ? 8 : values_size % 4 == 0 ? 4 : 1;
  for_each_page(arena.values_start(), values_size, [word](Address start, std::size_t size) {
    WrittenPage written;
    written.start = start;
    for (std::size_t offset = 0; offset < size; offset += word) mark_cell(written, offset, word);
    send(written);
  });
}

bool is_asleep(pid_t process) {
  std::string status;
  std::getline(std::ifstream("/proc/" + std::to_string(process) + "/stat"), status);
  return status.find(") S ") != std::string::npos;
}

// The pages, one without an address, and the summary.
Outcome receive(detail::ChildProcess& process) {
  // A child that sleeps, as on a lock of a thread that it does not have, uses no CPU time.
  pollfd answer{process.socket(), POLLIN, 0};
  for (int naps = 0, ready = 0; ready <= 0;) {
    ready = poll(&answer, 1, 2000);
    if (ready == 0 && is_asleep(process.pid()) && ++naps == 5) process.kill();
  }
  Outcome outcome;
  for (WrittenPage page; process.transfer(page) && page.start != 0;)
    outcome.pages[page.start] = page;
  if (Summary summary; process.transfer(summary)) static_cast<Summary&>(outcome) = summary;
  return outcome;
}

// Where a child wrote nothing, it has what this process has.
const WrittenPage& page_in(const Outcome& outcome, Address start, WrittenPage& unwritten) {
  if (const auto own = outcome.pages.find(start); own != outcome.pages.end()) return own->second;
  // Memory that a child allocated for itself may not be mapped here, and the arena not usable.
  unwritten = {};
  const iovec to{unwritten.bytes.data(), page_size};
  const iovec from{pointer_to(start), page_size};
  if (process_vm_readv(getpid(), &to, 1, &from, 1, 0) < 0 && errno != EFAULT)
    std::memcpy(to.iov_base, from.iov_base, page_size);
  return unwritten;
}

template <class Visitor>
bool any_written(const WrittenPage& page, const Visitor& visit) {
  for (std::size_t offset = 0; offset < page_size; ++offset) {
    if (!page.starts_cell[offset]) continue;
    std::size_t size = 1;
    while (offset + size < page_size && page.is_written[offset + size] &&
           !page.starts_cell[offset + size])
      ++size;
    if (visit(Write{page.start + offset, 0, size}, offset)) return true;
  }
  return false;
}

}  // namespace

void cut_off(const detail::ChildProcess& process) {
  // The parent holds it under another thread id.
  std::construct_at(&checker_mutex);
  detail::exit_quietly_on_signals();
  detail::protect_shared_memory();
  std::vector<int> files;
  for (const auto& file : std::filesystem::directory_iterator("/proc/self/fd"))
    files.push_back(std::stoi(file.path().filename()));
  const int nothing = open("/dev/null", O_RDWR);
  for (const int file : files) {
    if (file != process.socket()) dup2(nothing, file);
  }
}

std::optional<Outcome> start(const Outcome* like) try {
  finish_last_store();
  auto process = std::make_unique<detail::ChildProcess>();
  if (!process->is_child()) return receive(*process);
  child.process = process.release();
  isolate(like);
  return std::nullopt;
} catch (const std::system_error&) {
  return Outcome();
}

void finish() {
  finish_last_store();
  for (const auto& [number, page] : shadow.pages()) send_writes(page);
  send_values();
  child.summary.has_ended = true;
  child.summary.made_arbitrary_choice = running.made_arbitrary_choice;
  child.summary.asked_for_rank = running.asked_for_rank;
  child.summary.seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  WrittenPage last;
  child.process->transfer(last);
  child.process->transfer(child.summary);
  _exit(0);
}

std::optional<double> as_floating(std::uint64_t bits, std::size_t size) {
  if (size == 8) {
    const auto number = std::bit_cast<double>(bits);
    if (number == 0 || std::isnormal(number)) return number;
  } else if (size == 4) {
    const auto number = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    if (number == 0 || std::isnormal(number)) return number;
  }
  return std::nullopt;
}

void record_magnitudes(const void* value, std::size_t size) {
  const std::size_t word = size % 8 == 0 ? 8 : 4;
  double& largest = word == 8 ? child.summary.largest_double : child.summary.largest_float;
  for (std::size_t offset = 0; offset + word <= size; offset += word) {
    const std::uint64_t bits = bits_at(reinterpret_cast<Address>(value) + offset, word);
    // The identity of a minimum or a maximum is no part of a sum.
    const double magnitude = std::abs(as_floating(bits, word).value_or(0));
    if (magnitude < (word == 8 ? 1e300 : 1e38)) largest = std::max(largest, magnitude);
  }
}

std::uint64_t WrittenPage::bits_of(const Write& cell) const {
  return bits_at(reinterpret_cast<Address>(&bytes[cell.address % page_size]), cell.size);
}

bool any_cell(const Outcome& first, const Outcome& second,
              const std::function<bool(const Comparison&)>& visit) {
  WrittenPage unwritten;
  for (const auto& entry : first.pages) {
    const WrittenPage& own = entry.second;
    const WrittenPage& other = page_in(second, own.start, unwritten);
    if (any_written(own, [&](Write cell, std::size_t offset) {
          cell.bits = own.bits_of(cell);
          return visit({cell, other.bits_of(cell), own.was_read_back && !other.is_written[offset]});
        }))
      return true;
  }
  return std::ranges::any_of(second.pages, [&](const auto& entry) {
    const WrittenPage& other = entry.second;
    const WrittenPage& own = page_in(first, other.start, unwritten);
    return any_written(other, [&](Write cell, std::size_t offset) {
      cell.bits = own.bits_of(cell);
      return !own.is_written[offset] && visit({cell, other.bits_of(cell), false});
    });
  });
}

}  // namespace atomicheck::race::trial
