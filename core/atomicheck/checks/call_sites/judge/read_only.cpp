// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// A load takes a pointer to const, so it must work on a table in a read-only page.

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>

#include "atomicheck/checks/call_sites/cases.hpp"
#include "atomicheck/checks/call_sites/judges.hpp"

namespace atomicheck::detail::call_sites {
namespace {

// A write to the page is noted and let through, which tells it from any other crash.
class ReadOnlyPage {
 public:
  ReadOnlyPage(const Value& content, int size) {
    length = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    page = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED) {
      throw std::system_error(errno, std::generic_category(), "cannot allocate cells");
    }
    std::memcpy(page, content.bytes(size), size);
    if (mprotect(page, length, PROT_READ) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot make a page read-only");
    }
    written = 0;
    struct sigaction action {};
    action.sa_flags = SA_SIGINFO;
    action.sa_sigaction = on_fault;
    sigaction(SIGSEGV, &action, &former);
  }

  ~ReadOnlyPage() {
    sigaction(SIGSEGV, &former, nullptr);
    munmap(page, length);
  }

  ReadOnlyPage(const ReadOnlyPage&) = delete;
  ReadOnlyPage& operator=(const ReadOnlyPage&) = delete;

  static inline void* page = nullptr;
  static inline volatile std::sig_atomic_t written = 0;

 private:
  static void on_fault(int /*signal*/, siginfo_t* fault, void* /*context*/) {
    const std::uintptr_t offset =
        reinterpret_cast<std::uintptr_t>(fault->si_addr) - reinterpret_cast<std::uintptr_t>(page);
    if (offset < length) {
      written = 1;
      mprotect(page, length, PROT_READ | PROT_WRITE);
    } else {
      sigaction(SIGSEGV, &former, nullptr);  // the crash happens again, as it would have
    }
  }

  static inline std::size_t length = 0;
  static inline struct sigaction former {};
};

Result check_read_only(const Site& site, const TypeModel& type) {
  Mismatches wrong("load-writes");
  // With 0, a compare-exchange of 0 for 0 writes even where a failing one does not.
  for (const int number : {5, 0}) {
    const Value content = value_of(type, number);
    Value loaded = value_of(type, 1);
    const ReadOnlyPage guard(content, type.size);
    site.on_host({ReadOnlyPage::page, loaded.writable(type.size)}, 0);
    std::string complaint =
        difference("gave", type, content, loaded) +
        difference("left", type, content, Value::at(ReadOnlyPage::page, type.size));
    wrong.count(complaint.empty());
    if (ReadOnlyPage::written != 0) complaint += "\nwrote to the page, which ends a program";
    if (!complaint.empty()) {
      wrong.add("a load of " + type.text(content) + " from a read-only page", complaint);
    }
  }
  return wrong.result();
}

}  // namespace

void add_read_only(const Registration& to, const char* subject, const TypeModel& type) {
  Check& check = to.add(subject, Op::load, type, "read_only",
                        [site = to.site, &type](const Effort& /*effort*/, Random& /*random*/) {
                          return check_read_only(site, type);
                        });
  check.may_crash = true;  // its signal would disturb an application or a debugger
  if (to.site.on_host == nullptr) check.skip_reason = "Kokkos has no read-only memory on a device";
}

}  // namespace atomicheck::detail::call_sites
