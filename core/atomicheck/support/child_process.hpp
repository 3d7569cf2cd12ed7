// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <sys/types.h>

#include <cstddef>

namespace atomicheck::detail {

// A forked process, and a socket between it and its parent. It does not outlive that parent.
class ChildProcess {
 public:
  // Returns in both processes, as fork() does. Throws a std::system_error that says `failure`.
  explicit ChildProcess(const char* failure = "atomicheck: cannot fork");
  // In the parent, closes the socket and waits for the child to end.
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  bool is_child() const { return pid_ == 0; }
  pid_t pid() const { return pid_; }
  int socket() const { return socket_; }

  // The child sends these bytes, and the parent receives them. False if the other has gone.
  bool transfer(void* data, std::size_t size) const;
  template <class T>
  bool transfer(T& object) const {
    return transfer(&object, sizeof object);
  }

  void send_signal(int signal) const;
  // Kills the child if it still runs. Returns its status, as waitpid gives it.
  int kill();

 private:
  void wait();

  pid_t pid_ = 0;
  int socket_ = -1;
  bool has_ended_ = false;
  int status_ = 0;
};

}  // namespace atomicheck::detail
