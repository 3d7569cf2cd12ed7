// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "atomicheck/support/tool.hpp"
#include "scan/findings.hpp"

namespace atomicheck::detail::scan {

// Takes one function after another, and gives the atomics of Kokkos's functions and of unnamed ones
// to the kernels that call them. It keeps only the functions that have atomics: who calls whom goes
// to a temporary file.
class Collector {
 public:
  struct Site {
    Atomic atomic;
    std::string_view symbol;
    std::uint64_t address;
    std::string line = {};
  };

  Collector(std::string file, Target target, Findings& findings);

  // Of the function that the next `add` gets.
  void note_call(std::string_view symbol);
  void note_call(std::uint64_t address);
  void add(Function& function);
  // Something that is or may be an atomic, and cannot be listed. The scan is then incomplete.
  void note_unclassified(const std::string& what);

  // Those that were added since the last call, to fill in their lines.
  std::vector<Site*> take_new_sites();
  void finish();

 private:
  using Key = std::uint64_t;

  std::vector<Site> sites_of(Function& function);
  void for_each_caller(const std::function<void(Key, const std::string& symbol,
                                                const std::vector<Key>& callees)>& visit);
  void give(const std::string& kernel, const Site& site);
  void merge_inlined_lambdas();

  std::string file_;
  Target target_;
  Findings& findings_;
  TemporaryFile calls_ = temporary_file();
  std::vector<Key> callees_;
  std::set<Key> called_for_bookkeeping_;
  std::size_t unclassified_ = 0;
  std::string first_unclassified_;

  struct Holder {
    std::string symbol;
    std::vector<Site> sites;
  };
  std::multimap<Key, Holder> holders_;
  std::vector<Site*> new_sites_;
};

}  // namespace atomicheck::detail::scan
