// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// A fiber starts by setcontext, and goes on by _longjmp, which makes no system call.

#include "race/launch/fibers.hpp"

#include <ucontext.h>

#include <csetjmp>
#include <exception>
#include <utility>
#include <vector>

#include "race/launch/state.hpp"
#include "race/memory/arena.hpp"

namespace atomicheck::race::fibers {
namespace {

struct Fiber {
  std::jmp_buf place{};
  Calls calls;
  bool has_started = false;
  bool is_in_body = false;
};

struct All {
  std::vector<Fiber*> fibers;
  Fiber* current = nullptr;
  int rank = 0;
  const std::function<void(int)>* body = nullptr;
  std::jmp_buf caller{};
  std::exception_ptr thrown;
};
All& all = *new All;

// A fiber keeps this frame from launch to launch, and `start` leads back into it.
std::jmp_buf* starts[largest_team];

void enter() {
  std::jmp_buf start;
  starts[all.rank] = &start;
  _setjmp(start);
  try {
    (*all.body)(all.rank);
  } catch (...) {
    mode = Mode::paused;
    all.thrown = std::current_exception();
  }
  finish();
}

[[noreturn]] void resume(int rank) {
  Fiber& fiber = *all.fibers[rank];
  all.current = &fiber;
  all.rank = rank;
  running_calls = &fiber.calls;
  if (std::exchange(fiber.is_in_body, true)) _longjmp(fiber.place, 1);
  fiber.calls.clear();
  if (std::exchange(fiber.has_started, true)) _longjmp(*starts[rank], 1);
  static ucontext_t context;
  getcontext(&context);
  context.uc_stack.ss_sp = pointer_to(arena.stack_of(rank));
  context.uc_stack.ss_size = rank == 0 ? Arena::first_stack_size : Arena::stack_size;
  makecontext(&context, enter, 0);
  setcontext(&context);
  std::terminate();
}

}  // namespace

void run(int count, int first, const std::function<void(int)>& body) {
  while (std::ssize(all.fibers) < count) {
    arena.stack_of(static_cast<int>(all.fibers.size()));  // here, where it can throw
    all.fibers.push_back(new Fiber);
  }
  for (int rank = 0; rank < count; ++rank) all.fibers[rank]->is_in_body = false;
  all.body = &body;
  if (_setjmp(all.caller) == 0) resume(first);
  if (all.thrown) std::rethrow_exception(std::exchange(all.thrown, nullptr));
}

void switch_to(int rank) {
  if (rank != all.rank && _setjmp(all.current->place) == 0) resume(rank);
}

void finish() { _longjmp(all.caller, 1); }

}  // namespace atomicheck::race::fibers
