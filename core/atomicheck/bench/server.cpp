// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/bench/server.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "atomicheck/output/json.hpp"
#include "atomicheck/results/report.hpp"
#include "atomicheck/runner/spin_time.hpp"
#include "atomicheck/support/input_error.hpp"

namespace atomicheck::detail::bench {

int serve(const Rows& rows, Seconds budget, const Environment& environment) {
  Channel channel(STDIN_FILENO);
  Json served = Json::array();
  for (const Row& row : rows) served.push_back({row.name.text(), row.peer, row.item_bytes});
  channel.send(text_of(Json{{"environment", environment}, {"rows", served}}));
  while (const auto line = channel.receive()) {
    const Json request = Json::parse(*line);
    const auto name = request.at(0).get<std::string>();
    const auto items = request.at(1).get<std::int64_t>();
    Timer timer(*std::ranges::find(rows, name, [](const Row& row) { return row.name.text(); }),
                budget);
    const Repetition done = items == 0 ? timer.repeat() : timer.take_turn(items);
    channel.send(text_of(Json{done.time.count(), done.items, done.items_per_launch,
                              done.barrier_seconds, done.disturbed, done.right}));
  }
  return exit_pass;
}

Server::Server(const std::string& program, std::vector<std::string> command)
    : program_(command.at(0)), child_([&](Channel& channel) {
        dup2(channel.socket(), STDIN_FILENO);
        shorten_spin_time();
        command.emplace_back("--serve");
        start_anew(program, command);
        throw InputError(std::strerror(errno));
      }) {
  const std::optional<std::string> line = child_.channel().receive();
  if (!line) {
    throw InputError(fmt::format(
        "--against: cannot time '{}', which must be an atomicheck-bench of this version: {}",
        program_, child_.take_errors()));
  }
  const Json greeting = Json::parse(*line);
  greeting.at("environment").get_to(environment_);
  for (const Json& row : greeting.at("rows")) rows_[row.at(0)] = {row.at(1), row.at(2)};
  child_.send_signal(SIGSTOP);
}

// It is stopped between its turns, or its idle threads would spin beside the other build's.
Repetition Server::repeat(const std::string& row, std::int64_t items) {
  child_.send_signal(SIGCONT);
  child_.channel().send(text_of(Json::array({row, items})));
  const std::optional<std::string> line = child_.channel().receive();
  child_.send_signal(SIGSTOP);
  if (!line) {
    throw std::runtime_error(
        fmt::format("'{}' ended in the row {}: {}", program_, row, child_.take_errors()));
  }
  const Json done = Json::parse(*line);
  return {Seconds(done.at(0).get<double>()),
          done.at(1),
          done.at(2),
          done.at(3),
          done.at(4),
          done.at(5)};
}

}  // namespace atomicheck::detail::bench
