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

std::string text_of_file(const char* path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

}  // namespace

bool is_device_space(const std::string& space) {
  return space == "cuda" || space == "hip" || space == "sycl";
}

const std::string& Environment::emulator_of(const std::string& space) const {
  return is_device_space(space) && !gpu_emulator.empty() ? gpu_emulator : emulator;
}

std::string Environment::emulation_text() const {
  if (!emulator.empty()) return architecture + " is emulated by " + emulator;
  return gpu_emulator.empty() ? "" : "the GPU is emulated by " + gpu_emulator;
}

std::string advice_on_concurrency(const std::string& space) {
  return is_device_space(space)
             ? "give it a whole device that nothing else uses, with no mask on its compute units, "
               "and no debugger or profiler that runs kernels one at a time"
             : "give it at least two threads, and each thread a core that is otherwise idle";
}

// The runtime reports the hardware that is imitated, so only the preloaded library tells.
std::string gpu_emulator_named_in(const std::string& maps) {
  std::istringstream lines(maps);
  for (std::string line; std::getline(lines, line);) {
    if (line.substr(line.rfind('/') + 1).starts_with("librocjitsu")) return "rocjitsu";
  }
  return {};
}

std::string loaded_gpu_emulator() { return gpu_emulator_named_in(text_of_file("/proc/self/maps")); }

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
  const std::string model = cpu_named_in(text_of_file("/proc/cpuinfo"));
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
