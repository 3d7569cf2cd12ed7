// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Launches, copies and reductions that nothing has waited for yet, and what touches their memory.

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "race/launch/state.hpp"
#include "race/memory/shadow.hpp"

namespace atomicheck::race {

// Set for each page that unfinished work may have touched, and for some others. Any thread may
// read it without the lock.
inline std::array<bool, 1 << 20> is_page_watched{};

inline bool may_be_unfinished(Address address, std::size_t size) {
  return size > 16 || is_page_watched[(address >> page_bits) % is_page_watched.size()];
}

class Unfinished {
 public:
  bool is_empty() const { return launches_.empty() && ranges_.empty(); }
  bool has_work_beside(const Instance& instance) const;

  void add_launch(const Launch& launch, const Kernel& kernel);
  void add_copy(const AsynchronousCopy& copy);
  void fence(const Instance& instance);
  static void watch(Address address, std::size_t size);
  void forget(Address address, std::size_t size);

  // `call` names a library's function, if the access is its.
  void check_host_access(Address address, std::size_t size, Address code, bool is_write,
                         const char* call = nullptr);
  void check_kernel_access(Address address, std::size_t size, SiteId site, bool is_write);

 private:
  struct Work {
    Instance instance;
    const Kernel* kernel;
    Step first_step;
    Step last_step;
    bool on_device;
  };

  struct Range {
    Instance instance;
    const Kernel* kernel;
    Address start;
    std::size_t size;
    bool is_written;
    SiteId site;
    const char* what;
  };

  // The later of two accesses. Without an instance it is the host's.
  struct Touch {
    Address address;
    std::size_t size;
    bool is_write;
    const Instance* instance;
    SiteId site;   // if it is known
    Address code;  // otherwise
    const char* what;
  };

  void check(const Touch& touch);
  void check_records(const Touch& touch, const Page& page, Address address, std::size_t size);
  const Work* work_at(Step step) const;
  void report(const Touch& touch, Address address, const Kernel& kernel, SiteId site,
              bool is_written, const char* what);

  std::vector<Work> launches_;
  std::vector<Range> ranges_;
  std::map<Address, SiteId> host_sites_;
};

inline Unfinished& unfinished = *new Unfinished;

}  // namespace atomicheck::race
