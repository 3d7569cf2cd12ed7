// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/support/child_process.hpp"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

namespace atomicheck::detail {

ChildProcess::ChildProcess(const char* failure) {
  std::array<int, 2> ends{-1, -1};
  const pid_t parent = getpid();
  pid_ = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? fork() : -1;
  if (pid_ < 0) {
    const int error = errno;
    for (const int end : ends) close(end);
    throw std::system_error(error, std::generic_category(), failure);
  }
  socket_ = ends[is_child() ? 1 : 0];
  close(ends[is_child() ? 0 : 1]);
  if (!is_child()) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(EXIT_FAILURE);
}

ChildProcess::~ChildProcess() {
  if (is_child()) return;
  close(socket_);
  wait();
}

bool ChildProcess::transfer(void* data, std::size_t size) const {
  for (std::size_t done = 0; done < size;) {
    char* const rest = static_cast<char*>(data) + done;
    const ssize_t count =
        is_child() ? write(socket_, rest, size - done) : read(socket_, rest, size - done);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    if (count > 0) done += count;
  }
  return true;
}

void ChildProcess::send_signal(int signal) const {
  if (!has_ended_) ::kill(pid_, signal);
}

int ChildProcess::kill() {
  send_signal(SIGKILL);  // leaves the status of one that is exiting as it is
  wait();
  return status_;
}

void ChildProcess::wait() {
  while (!has_ended_) has_ended_ = waitpid(pid_, &status_, 0) >= 0 || errno != EINTR;
}

}  // namespace atomicheck::detail
