// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>

#include "atomicheck/engine/effort.hpp"
#include "atomicheck/support/child_process.hpp"
#include "atomicheck/support/tool.hpp"

namespace atomicheck::detail {

// Lines of text over a socket.
class Channel {
 public:
  explicit Channel(int socket) : socket_(socket) {}

  void send(const std::string& line) const;
  // Nothing if the other end has gone, the time is up, or the run is interrupted. Time in which
  // this process is suspended does not count.
  std::optional<std::string> receive(Seconds timeout = Seconds::max());
  int socket() const { return socket_; }
  bool is_closed() const { return closed_; }
  void finish() const;

 private:
  int socket_;
  std::string pending_;
  bool closed_ = false;
};

struct Ending {
  int signal = 0;  // 0 if it exited
  int code = 0;
};

// A forked process that does not outlive this object, nor its parent.
class Child {
 public:
  // If `body` throws, the child exits with exit_usage for an InputError, and with exit_nothing_ran
  // for a lack of memory or threads. Throws a MachineError.
  explicit Child(const std::function<void(Channel&)>& body);
  ~Child() { end(); }

  Channel& channel() { return *channel_; }
  // What it has written to standard error since the last call.
  std::string take_errors();
  // Kills it if it still runs, and says how it ended.
  Ending end();
  bool is_stopped() const;
  void send_signal(int signal) const { process_->send_signal(signal); }

 private:
  TemporaryFile errors_;
  off_t errors_taken_ = 0;
  std::optional<ChildProcess> process_;
  std::optional<Channel> channel_;
};

}  // namespace atomicheck::detail
