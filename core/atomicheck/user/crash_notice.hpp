// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstddef>
#include <future>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "atomicheck/support/signals.hpp"
#include "atomicheck/user/prepared_type.hpp"

namespace atomicheck::detail {

// A user's code runs in the user's process, where no supervisor can outlive it. So while this
// object lives, a crash or a hang names its check on standard error, and then ends the program as
// it would have. Only one may exist at a time.
class CrashNotice {
 public:
  // Routes the type's model through this object, to learn which operands are being computed on.
  // `postscript` ends every notice.
  CrashNotice(PreparedType& prepared, Seconds timeout, std::string postscript);
  ~CrashNotice() { end_.set_value(); }

  void begin(const CheckSpec& spec);
  // Such as "threw an exception". Allocates nothing, so that a signal handler may call it.
  void print(std::string_view event, std::string_view detail = {}) const;

 private:
  static void note_operands(Op op, const void* cell, const void* operand, const void* expected,
                            void* to);
  static void on_signal(int signal, siginfo_t* origin, void* context);
  void print_operand(std::string_view label, const std::vector<std::byte>& operand) const;
  void watch(Seconds timeout, const std::future<void>& end);

  static inline CrashNotice* current = nullptr;

  TypeModel type_;  // as it was
  bool is_function_;
  std::string postscript_;
  std::vector<std::string> sample_texts_;

  Op computing_ = Op::none;
  std::vector<std::byte> left_;
  std::vector<std::byte> right_;

  std::mutex mutex_;  // for these two
  std::string check_;
  Seconds elapsed_{};

  std::optional<SignalGuard> guard_;
  std::promise<void> end_;
  std::future<void> watchdog_;  // last, so that it has ended before the rest goes
};

}  // namespace atomicheck::detail
