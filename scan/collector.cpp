// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "scan/collector.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <set>
#include <utility>

#include "atomicheck/support/input_error.hpp"
#include "scan/names.hpp"

namespace atomicheck::detail::scan {
namespace {

constexpr const char* unnamed = "functions without a name";

std::uint64_t key_of(std::string_view symbol) { return std::hash<std::string_view>()(symbol); }

struct CallerRecord {
  std::uint64_t key;
  std::size_t symbol_size;
  std::size_t callees;
};

Name name_of_symbol(const std::string& symbol) {
  return symbol.empty() ? Name{Name::Role::library, unnamed} : name_of_function(demangled(symbol));
}

std::string place_of_instruction(const Function& function, int at) {
  const InstructionText text(function.line(at));
  const std::string what = is_undecoded(function.line(at))
                               ? "an instruction that the disassembler does not know"
                               : fmt::format("'{} {}'", text.mnemonic, text.operands);
  return fmt::format("{} at {:#x} in {}", what, function.address(at),
                     name_of_symbol(function.symbol()).text);
}

}  // namespace

Collector::Collector(std::string file, Target target, Findings& findings)
    : file_(std::move(file)), target_(std::move(target)), findings_(findings) {}

void Collector::note_call(std::string_view symbol) { callees_.push_back(key_of(symbol)); }
void Collector::note_call(std::uint64_t address) { callees_.push_back(address); }

std::vector<Collector::Site> Collector::sites_of(Function& function) {
  // A call to one of these is read as the atomic that it performs.
  const std::string& symbol = function.symbol();
  if (function.candidates().empty() || atomic_function(symbol) || openmp_atomic(symbol)) return {};
  for (const int at : find_unclassified(function)) {
    const bool is_first = unclassified_ == 0;  // a name can take long to demangle
    note_unclassified(is_first ? place_of_instruction(function, at) : "");
  }
  std::vector<Site> sites;
  for (const auto& [at, atomic] : find_atomics(function)) {
    const std::string& callee = function[at].callee;
    if (atomic.is_bookkeeping) {
      ++findings_.left_out;
      if (atomic.is_call) called_for_bookkeeping_.insert(key_of(callee));
    } else if (atomic.is_call) {
      note_call(callee);
    } else {
      sites.push_back({atomic, {}, function.address(at)});
    }
  }
  return sites;
}

void Collector::add(Function& function) {
  const std::string& symbol = function.symbol();
  const Key key = symbol.empty() ? function.start_address() : key_of(symbol);
  std::vector<Site> sites = sites_of(function);
  if (!callees_.empty()) {
    const CallerRecord record{key, symbol.size(), callees_.size()};
    std::fwrite(&record, sizeof record, 1, calls_.get());
    std::fwrite(symbol.data(), 1, symbol.size(), calls_.get());
    std::fwrite(callees_.data(), sizeof(Key), callees_.size(), calls_.get());
    callees_.clear();
  }
  if (function.size() > 0) ++findings_.functions_read[target_];
  if (sites.empty()) return;
  Holder& holder = holders_.insert({key, {symbol, std::move(sites)}})->second;
  for (Site& site : holder.sites) {
    site.symbol = holder.symbol;
    new_sites_.push_back(&site);
  }
}

void Collector::note_unclassified(const std::string& what) {
  if (unclassified_++ == 0) first_unclassified_ = what;
}

std::vector<Collector::Site*> Collector::take_new_sites() { return std::exchange(new_sites_, {}); }

void Collector::for_each_caller(
    const std::function<void(Key, const std::string&, const std::vector<Key>&)>& visit) {
  if (std::fseek(calls_.get(), 0, SEEK_SET) != 0 || std::ferror(calls_.get()) != 0)
    throw InputError("cannot write a temporary file; set TMPDIR to a folder with room");
  std::string symbol;
  std::vector<Key> callees;
  for (CallerRecord record{}; std::fread(&record, sizeof record, 1, calls_.get()) == 1;) {
    symbol.resize(record.symbol_size);
    callees.resize(record.callees);
    if (std::fread(symbol.data(), 1, symbol.size(), calls_.get()) == symbol.size() &&
        std::fread(callees.data(), sizeof(Key), callees.size(), calls_.get()) == callees.size()) {
      visit(record.key, symbol, callees);
    }
  }
}

void Collector::give(const std::string& kernel, const Site& site) {
  Places& places = findings_.kernels[{file_, target_, kernel}][site.atomic];
  places.addresses.insert(site.address);
  if (!site.line.empty()) places.lines.insert(site.line);
}

void Collector::finish() {
  if (unclassified_ > 0) {
    findings_.unread.push_back(fmt::format(
        "{} place{} in the {} code of {} that may be atomic and cannot be classified: {}{}",
        with_commas(unclassified_), unclassified_ == 1 ? "" : "s", target_.name, file_,
        unclassified_ == 1 ? "" : "the first is ", first_unclassified_));
  }
  constexpr int longest_chain = 6;
  std::map<Key, std::set<const Site*>> passed_up;  // by the last function that they have reached
  std::map<const Site*, std::string> unclaimed;
  for (const auto& [key, holder] : holders_) {
    const Name name = name_of_symbol(holder.symbol);
    for (const Site& site : holder.sites) {
      if (name.role == Name::Role::bookkeeping) ++findings_.left_out;
      if (name.role == Name::Role::kernel) give(name.text, site);
      if (name.role != Name::Role::library) continue;
      passed_up[key].insert(&site);
      unclaimed[&site] = name.text;
    }
  }
  for (int step = 0; step < longest_chain && !passed_up.empty(); ++step) {
    const auto reached = std::exchange(passed_up, {});
    for (const auto& [key, sites] : reached) {
      if (!called_for_bookkeeping_.contains(key)) continue;
      for (const Site* site : sites) unclaimed.erase(site);
    }
    for_each_caller([&](Key key, const std::string& symbol, const std::vector<Key>& callees) {
      std::set<const Site*> sites;
      for (const Key callee : callees) {
        if (const auto found = reached.find(callee); found != reached.end() && callee != key)
          sites.insert(found->second.begin(), found->second.end());
      }
      if (sites.empty()) return;
      const Name name = name_of_symbol(symbol);
      if (name.role == Name::Role::library) return passed_up[key].merge(sites);
      for (const Site* site : sites) {
        if (name.role == Name::Role::kernel) give(name.text, *site);
        unclaimed.erase(site);
      }
    });
  }
  for (const auto& [site, name] : unclaimed) give(name, *site);
  merge_inlined_lambdas();
}

// A launch keeps a second copy of its lambda for nested calls, which is inlined into the launching
// function.
void Collector::merge_inlined_lambdas() {
  auto& kernels = findings_.kernels;
  for (const auto& [kernel, atomics] : kernels) {
    const std::size_t end = kernel.name.rfind("::{lambda");
    const auto outer = kernels.find({kernel.file, kernel.target, kernel.name.substr(0, end)});
    if (end == std::string::npos || outer == kernels.end()) continue;
    for (const auto& [atomic, places] : atomics) {
      const auto same = outer->second.find(atomic);
      if (same != outer->second.end() && same->second.lines == places.lines)
        outer->second.erase(same);
    }
  }
  std::erase_if(kernels, [](const auto& kernel) { return kernel.second.empty(); });
}

}  // namespace atomicheck::detail::scan
