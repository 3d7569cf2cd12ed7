// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/engine/space/host_space.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "atomicheck/engine/space/cores.hpp"

namespace atomicheck::detail {
namespace {

std::size_t page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

}  // namespace

std::byte* HostSpace::Buffer::last(std::size_t size) {
  if (size > usable_) {
    release();
    const std::size_t usable = std::bit_ceil(size + page_size());
    void* start =
        mmap(nullptr, usable + page_size(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED || mprotect(start, usable, PROT_READ | PROT_WRITE) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot allocate cells");
    }
    start_ = static_cast<std::byte*>(start);
    usable_ = usable;
  }
  return start_ + usable_ - size;
}

void HostSpace::Buffer::release() {
  if (start_ != nullptr) munmap(start_, usable_ + page_size());
  start_ = nullptr;
  usable_ = 0;
}

int HostSpace::usable_threads() const {
  // More would only make every meeting slower and less likely.
  constexpr int most_threads = 32;
  static const int cores = usable_cores();
  return std::min({concurrency(), cores, only_two_ ? 2 : most_threads});
}

// Asked anew each time, since OpenMP may replace its threads.
ThreadIds HostSpace::thread_ids() const {
  if (store_ids_ == nullptr) return {gettid()};
  ThreadIds ids(usable_threads());
  store_ids_(static_cast<int>(ids.size()), ids.data());
  return ids;
}

void HostSpace::upload(std::byte* to, std::span<const std::byte> from) {
  copy(to, from.data(), from.size());
}

void HostSpace::download(std::span<std::byte> to, const std::byte* from) {
  copy(to.data(), from, to.size());
}

void HostSpace::copy(std::byte* to, const std::byte* from, std::size_t size) {
  if (size != 0) std::memcpy(to, from, size);
}

// On this thread alone: on a busy machine a further launch would cost more than the whole pass.
Tally HostSpace::judge(const OracleArguments& oracle) {
  Tally tally;
  for (int item = 0; item < oracle.items(); ++item) oracle(item, tally);
  return tally;
}

}  // namespace atomicheck::detail
