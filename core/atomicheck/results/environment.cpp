// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/results/environment.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include <ctime>
#include <fstream>
#include <iomanip>
#include <set>
#include <sstream>

namespace atomicheck::detail {
namespace {

// The distinct values of a key, in order. Cores of one machine may differ.
std::string values_of(std::string_view key, const std::string& cpuinfo) {
  std::set<std::string> values;
  std::istringstream lines(cpuinfo);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t colon = line.find(": ");
    if (colon == std::string::npos || !line.starts_with(key)) continue;
    if (line.find_first_not_of(" \t", key.size()) == colon) values.insert(line.substr(colon + 2));
  }
  std::string text;
  for (const std::string& value : values) text += (text.empty() ? "" : " + ") + value;
  return text;
}

}  // namespace

std::string cpu_named_in(const std::string& cpuinfo) {
  // Arm has numbers, and a model name only where that is the same for all its processors.
  if (const std::string part = values_of("CPU part", cpuinfo); !part.empty()) {
    return "Arm implementer " + values_of("CPU implementer", cpuinfo) + " part " + part;
  }
  for (const char* key : {"model name", "cpu", "uarch"}) {  // x86, POWER, RISC-V
    if (std::string name = values_of(key, cpuinfo); !name.empty()) return name;
  }
  return {};
}

void describe_host(Environment& environment) {
  utsname system{};
  uname(&system);
  const std::string model =
      cpu_named_in((std::ostringstream() << std::ifstream("/proc/cpuinfo").rdbuf()).str());
  environment.atomicheck_version = ATOMICHECK_VERSION;
  environment.architecture = system.machine;
  // The kernel names its own architecture, also to a 32-bit program.
  if (environment.architecture == "x86_64" && sizeof(void*) == 4) environment.architecture = "i386";
  if (environment.architecture == "aarch64") environment.architecture = "arm64";
  environment.process = getpid();
  environment.host = system.nodename;
  environment.cpu = model.empty() ? system.machine : model;
  const std::time_t now = std::time(nullptr);
  environment.started = (std::ostringstream() << std::put_time(std::gmtime(&now), "%FT%TZ")).str();
}

}  // namespace atomicheck::detail
