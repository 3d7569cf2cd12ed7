// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/runner/child.hpp"

#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <system_error>

#include "atomicheck/cli/program.hpp"
#include "atomicheck/runner/interrupt.hpp"
#include "atomicheck/runner/shortage.hpp"

namespace atomicheck::detail {
namespace {

constexpr int poll_milliseconds = 50;
// A poll that seems to take longer was suspended, by Ctrl-Z or a scheduler, and the child with it.
constexpr Seconds longest_poll{0.25};

[[noreturn]] void live_as_child(Channel& channel, const std::function<void(Channel&)>& body) {
  ignore_interrupts();
  const rlimit no_core{0, 0};  // crashes are results here; --in-process keeps the core
  setrlimit(RLIMIT_CORE, &no_core);
  try {
    body(channel);
    std::fflush(nullptr);
    _exit(EXIT_SUCCESS);
  } catch (const std::exception& error) {
    const std::optional<std::string> shortage = shortage_behind(error);
    std::fputs(shortage ? shortage->c_str() : error.what(), stderr);
    if (dynamic_cast<const InputError*>(&error) != nullptr) _exit(exit_usage);
    _exit(shortage ? exit_nothing_ran : exit_fail);
  }
}

}  // namespace

void Channel::send(const std::string& line) const {
  const std::string text = line + '\n';
  for (std::size_t sent = 0; sent < text.size();) {
    const ssize_t count = ::send(socket_, &text[sent], text.size() - sent, MSG_NOSIGNAL);
    if (count < 0) return;  // the next receive finds the other end gone
    sent += static_cast<std::size_t>(count);
  }
}

void Channel::finish() const { shutdown(socket_, SHUT_WR); }

std::optional<std::string> Channel::receive(Seconds timeout) {
  while (pending_.find('\n') == std::string::npos) {
    if (closed_ || interruption() != 0) return std::nullopt;
    pollfd waiting{socket_, POLLIN, 0};
    const auto start = Clock::now();
    const int ready = poll(&waiting, 1, poll_milliseconds);
    const Seconds waited = Clock::now() - start;
    if (waited <= longest_poll) timeout -= waited;
    if (ready <= 0) {
      if (timeout <= Seconds::zero()) return std::nullopt;
      continue;
    }
    std::array<char, 4096> block{};
    const ssize_t count = read(socket_, block.data(), block.size());
    closed_ = count <= 0;
    if (!closed_) pending_.append(block.data(), static_cast<std::size_t>(count));
  }
  std::string line = pending_.substr(0, pending_.find('\n'));
  pending_.erase(0, line.size() + 1);
  return line;
}

Child::Child(const std::function<void(Channel&)>& body) try : errors_(std::tmpfile(), std::fclose) {
  constexpr const char* failure = "cannot start a worker";
  if (errors_ == nullptr) throw std::system_error(errno, std::generic_category(), failure);
  std::fflush(nullptr);
  channel_.emplace(process_.emplace(failure).socket());
  if (!process_->is_child()) return;
  dup2(fileno(errors_.get()), STDERR_FILENO);
  live_as_child(*channel_, body);
} catch (const std::system_error& error) {
  throw MachineError(shortage_behind(error).value_or(error.what()));
}

std::string Child::take_errors() {
  std::string text;
  std::array<char, 4096> block{};
  for (ssize_t count = 0;
       (count = pread(fileno(errors_.get()), block.data(), block.size(), errors_taken_)) > 0;) {
    text.append(block.data(), static_cast<std::size_t>(count));
    errors_taken_ += count;
  }
  return text;
}

Ending Child::end() {
  const int status = process_->kill();
  return WIFSIGNALED(status) ? Ending{WTERMSIG(status), 0} : Ending{0, WEXITSTATUS(status)};
}

bool Child::is_stopped() const {
  siginfo_t state{};
  return waitid(P_PID, process_->pid(), &state, WSTOPPED | WNOHANG | WNOWAIT) == 0 &&
         state.si_pid != 0;
}

}  // namespace atomicheck::detail
