// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// An access faults on the closed page. The handler opens the page and sets the trap flag, so that a
// second signal closes it again one instruction later.

#include "atomicheck/engine/tripwire.hpp"

#include <sys/mman.h>

#include <cerrno>
#include <csignal>
#include <cstdint>
#include <system_error>

#include "atomicheck/support/signals.hpp"

namespace atomicheck::detail {
namespace {

// In a signal handler: whether the interrupted thread gets a SIGTRAP after each instruction.
void step_once([[maybe_unused]] void* context, [[maybe_unused]] bool on) {
#if defined(__x86_64__) && defined(__linux__)
  constexpr greg_t trap_flag = 0x100;
  greg_t& flags = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_EFL];
  flags = on ? flags | trap_flag : flags & ~trap_flag;
#endif
}

class Watch {
 public:
  // A page that stays readable is opened for good by the first write.
  Watch(std::byte* page, bool is_readable, const std::function<void(std::size_t)>& before_access)
      : page_(page), is_readable_(is_readable), before_access_(before_access) {
    current = this;
    if (!close()) throw std::system_error(errno, std::generic_category(), "cannot protect a page");
  }
  ~Watch() { open(); }

 private:
  static void on_fault(int /*signal*/, siginfo_t* fault, void* context) {
    const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(fault->si_addr) -
                                  reinterpret_cast<std::uintptr_t>(current->page_);
    if (offset >= Tripwire::size) return current->faults_.restore_handlers();  // a real crash
    current->open();
    current->before_access_(offset);
    step_once(context, !current->is_readable_);
  }

  static void on_step(int /*signal*/, siginfo_t* /*step*/, void* context) {
    step_once(context, false);
    current->close();
  }

  void open() const { mprotect(page_, Tripwire::size, PROT_READ | PROT_WRITE); }
  bool close() const {
    return mprotect(page_, Tripwire::size, is_readable_ ? PROT_READ : PROT_NONE) == 0;
  }

  static inline const Watch* current = nullptr;
  std::byte* page_;
  bool is_readable_;
  const std::function<void(std::size_t)>& before_access_;
  SignalGuard faults_{{SIGSEGV}, on_fault};
  SignalGuard steps_{{SIGTRAP}, on_step};
};

}  // namespace

Tripwire::Tripwire()
    : page_(static_cast<std::byte*>(
          mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
  if (page_ == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "cannot allocate cells");
  }
}

Tripwire::~Tripwire() { munmap(page_, size); }

void Tripwire::watch(const std::function<void()>& work,
                     const std::function<void(std::size_t)>& before_access) const {
  const Watch watching(page_, false, before_access);
  work();
}

bool Tripwire::is_written_by(const std::function<void()>& work) const {
  bool is_written = false;
  const std::function<void(std::size_t)> note = [&](std::size_t /*offset*/) { is_written = true; };
  const Watch watching(page_, true, note);
  work();
  return is_written;
}

}  // namespace atomicheck::detail
