// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstddef>
#include <functional>

namespace atomicheck::detail {

// It takes a processor that can step one instruction in user mode.
#if defined(__x86_64__) && defined(__linux__)
inline constexpr bool has_tripwire = true;
#else
inline constexpr bool has_tripwire = false;
#endif

// One page of host memory that can stop a thread before each of its accesses.
class Tripwire {
 public:
  static constexpr std::size_t size = 4096;

  Tripwire();
  ~Tripwire();
  Tripwire(const Tripwire&) = delete;
  Tripwire& operator=(const Tripwire&) = delete;

  std::byte* page() const { return page_; }

  // Runs `work`. `before_access` gets the offset, in a signal handler. If only one thread uses the
  // page, it sees every access, and may use the page itself.
  void watch(const std::function<void()>& work,
             const std::function<void(std::size_t)>& before_access) const;
  // Runs `work` with the page read-only, and lets a write through. It needs no single steps.
  bool is_written_by(const std::function<void()>& work) const;

 private:
  std::byte* page_;
};

}  // namespace atomicheck::detail
