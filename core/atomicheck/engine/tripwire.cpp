// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// An access faults on the closed page. The handler opens the page and sets the trap flag, so that a
// second signal closes it again one instruction later.

#include "atomicheck/engine/tripwire.hpp"

#include <sys/mman.h>

#include <cerrno>
#include <csignal>
#include <cstdint>
#include <system_error>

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
  Watch(std::byte* page, const std::function<void(std::size_t)>& before_access)
      : page_(page), before_access_(before_access) {
    current = this;
    struct sigaction action {};
    action.sa_flags = SA_SIGINFO;
    action.sa_sigaction = on_fault;
    sigaction(SIGSEGV, &action, &former_fault_);
    action.sa_sigaction = on_step;
    sigaction(SIGTRAP, &action, &former_step_);
    close();
  }

  ~Watch() {
    open();
    sigaction(SIGSEGV, &former_fault_, nullptr);
    sigaction(SIGTRAP, &former_step_, nullptr);
    current = nullptr;
  }

  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;

 private:
  static void on_fault(int /*signal*/, siginfo_t* fault, void* context) {
    const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(fault->si_addr) -
                                  reinterpret_cast<std::uintptr_t>(current->page_);
    if (offset >= Tripwire::size) {
      // A real crash, which now happens again as it would have.
      sigaction(SIGSEGV, &current->former_fault_, nullptr);
      return;
    }
    current->open();
    current->before_access_(offset);
    step_once(context, true);
  }

  static void on_step(int /*signal*/, siginfo_t* /*step*/, void* context) {
    step_once(context, false);
    current->close();
  }

  void open() const { mprotect(page_, Tripwire::size, PROT_READ | PROT_WRITE); }
  void close() const { mprotect(page_, Tripwire::size, PROT_NONE); }

  static inline const Watch* current = nullptr;
  std::byte* page_;
  const std::function<void(std::size_t)>& before_access_;
  struct sigaction former_fault_ {};
  struct sigaction former_step_ {};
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
  const Watch watching(page_, before_access);
  work();
}

}  // namespace atomicheck::detail
