// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/engine/space/together.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cinttypes>
#include <cstdio>
#include <future>
#include <string>
#include <thread>
#include <utility>

#include "atomicheck/engine/space/cores.hpp"

// Weak, since a Kokkos without OpenMP links no such runtime.
extern "C" [[gnu::weak]] int omp_get_place_num();

namespace atomicheck::detail {
namespace {

using namespace std::chrono_literals;

// Shorter than the scheduler's time slices, and a hundred times what reading a delay takes.
constexpr auto between_accounts_per_thread = 250us;
// After that the scheduler may move the threads again, in case other cores have become idle.
constexpr auto binding_time = 1s;

thread_local RunTogether* current = nullptr;
thread_local Clock::duration apart{};
thread_local Clock::time_point bind_until;
thread_local int first_bound_core = 0;

int open_schedstat(pid_t thread) {
  const std::string path = "/proc/self/task/" + std::to_string(thread) + "/schedstat";
  return open(path.c_str(), O_RDONLY | O_CLOEXEC);
}

// How long the thread has been ready to run without a core. 0 if the kernel does not count that.
Seconds delay_in(int schedstat) {
  std::array<char, 80> text{};
  std::uint64_t nanoseconds = 0;
  if (pread(schedstat, text.data(), text.size() - 1, 0) > 0)
    std::sscanf(text.data(), "%*u %" SCNu64, &nanoseconds);
  return std::chrono::nanoseconds(nanoseconds);
}

Seconds own_delay() {
  const int schedstat = open_schedstat(gettid());
  const Seconds delay = delay_in(schedstat);
  close(schedstat);
  return delay;
}

}  // namespace

Seconds time_apart() { return apart; }

Clock::time_point time_together() {
  thread_local Clock::time_point last;
  const auto now = Clock::now();
  if (current != nullptr) current->account(now);
  return last = std::max(last, now - apart);
}

RunTogether::RunTogether(const ThreadIds& ids, double slowdown_limit)
    : least_share_(1 / slowdown_limit), cores_(allowed_cores()), start_(time_together()) {
  if (ids.empty()) return;
  for (const pid_t id : ids) {
    const int schedstat = open_schedstat(id);
    threads_.push_back({id, schedstat, delay_in(schedstat)});
  }
  last_account_ = Clock::now();
  if (last_account_ < bind_until) bind();
  current = this;
}

RunTogether::~RunTogether() {
  current = nullptr;
  unbind();
  for (const Thread& thread : threads_) close(thread.schedstat);
}

// The two threads that waited longest stand for all, as if they had waited independently.
void RunTogether::account(Clock::time_point now) {
  const Seconds passed = now - last_account_;
  if (passed < between_accounts_per_thread * threads_.size()) return;
  std::vector<Seconds> delays{std::exchange(delay_of_new_threads_, {})};
  for (Thread& thread : threads_) {
    const Seconds before = std::exchange(thread.delay, delay_in(thread.schedstat));
    delays.push_back(thread.delay - before);
  }
  std::ranges::sort(delays, std::greater());
  const auto running = [&](Seconds delay) { return std::clamp(1 - delay / passed, 0.0, 1.0); };
  const double share = running(delays[0]) * running(delays[1]);
  granted_ += passed * std::max(least_share_ - share, 0.0);
  apart +=
      std::chrono::duration_cast<Clock::duration>(passed * (1 - std::max(share, least_share_)));
  last_account_ = now;

  if (now < bind_until) return;
  if (share > 0.5) return unbind();
  bind_until = now + binding_time;
  first_bound_core = std::max(sched_getcpu(), 0);
  unbind();
  bind();
}

// Two threads that sleep and wake each other are often put on one core, where they never meet.
void RunTogether::bind() {
  const auto is_free_to_move = [&](const Thread& thread) {
    cpu_set_t own;
    return sched_getaffinity(thread.id, sizeof own, &own) == 0 && CPU_EQUAL(&own, &cores_);
  };
  is_bound_ = threads_.size() > 1 && std::ssize(threads_) <= CPU_COUNT(&cores_) &&
              std::ranges::all_of(threads_, is_free_to_move);
  for (int core = first_bound_core, index = 0; is_bound_ && index < std::ssize(threads_);
       core = (core + 1) % CPU_SETSIZE) {
    if (!CPU_ISSET(core, &cores_)) continue;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(core, &one);
    sched_setaffinity(threads_[index++].id, sizeof one, &one);
  }
}

void RunTogether::unbind() {
  if (!std::exchange(is_bound_, false)) return;
  for (const Thread& thread : threads_) sched_setaffinity(thread.id, sizeof cores_, &cores_);
}

// A thread that spins while another has no core uses up its own turn. So all sleep until the last
// has come, and spin only while that one wakes them.
void run_side_by_side(int count, const std::function<void(int)>& body) {
  constexpr auto longest_waking = 2ms;
  const bool openmp_binds = omp_get_place_num != nullptr && omp_get_place_num() >= 0;
  cpu_set_t others = current != nullptr ? current->cores_ : allowed_cores();
  if (count <= CPU_COUNT(&others)) CPU_CLR(sched_getcpu(), &others);

  std::promise<void> last_arrival;
  const std::shared_future<void> all_arrived = last_arrival.get_future();
  std::atomic<int> arrived = 0;
  std::atomic<int> awake = 0;
  const auto start_together = [&](int index) {
    ++arrived == count ? last_arrival.set_value() : all_arrived.wait();
    ++awake;
    for (const auto end = Clock::now() + longest_waking; awake < count && Clock::now() < end;) {
    }
    body(index);
  };
  std::vector<Seconds> delays(count);
  std::vector<std::thread> threads;
  for (int index = 1; index < count; ++index) {
    threads.emplace_back([&, index] {
      // OpenMP binds a thread that is new to it once, which must not be at a later parallel region.
      if (openmp_binds && omp_get_place_num() >= 0) sched_setaffinity(0, sizeof others, &others);
      start_together(index);
      delays[index] = own_delay();
    });
    pthread_setaffinity_np(threads.back().native_handle(), sizeof others, &others);
  }
  start_together(0);
  for (std::thread& thread : threads) thread.join();
  if (current != nullptr) current->delay_of_new_threads_ += std::ranges::max(delays);
}

}  // namespace atomicheck::detail
