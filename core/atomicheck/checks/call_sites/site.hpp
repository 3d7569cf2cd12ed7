// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A call site is a few inlined calls, compiled with the user's flags. This is how the untemplated
// code that chooses its inputs and judges its results sees one.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "atomicheck/engine/check.hpp"
#include "atomicheck/engine/space/space.hpp"
#include "atomicheck/model/edge_values.hpp"

namespace atomicheck::detail::call_sites {

// The inputs and results of one call. Its layout is the same for all types.
template <class T, class Operand = T, class Returned = T>
struct Slot {
  alignas(16) T cell;
  alignas(16) Operand operand;
  alignas(16) T expected;
  alignas(16) Returned returned;
};

// A member of a Slot, of any type. Guard bytes follow the value.
class Field {
 public:
  Field();
  Field(const TypeModel& type, const Value& value);

  Value value() const { return Value::at(bytes_, sizeof bytes_); }
  bool guards_hold(const TypeModel& type) const;

 private:
  std::byte bytes_[16];
};

using RawSlot = Slot<Field>;

struct Arguments {
  void* data = nullptr;
  void* other = nullptr;      // `data` again unless a site says otherwise; no compiler knows that
  std::uint64_t operand = 0;  // the bits of one that all threads share
  std::uint64_t lanes = 0;    // which of each 64 threads take part, where a site asks
  std::size_t bytes = 0;      // of `data`
};

// The sites in scratch memory run in one team, on data that fits on every device.
inline constexpr int scratch_team_size = 256;
inline constexpr std::size_t most_scratch_slots = 512;

using SiteFunction = void (*)(const Arguments&, int thread);

struct Site {
  Space* space = nullptr;
  int index = 0;                   // among the sites that share a device's kernel
  SiteFunction on_host = nullptr;  // null on a device
  void (*launch)(const Site&, const Arguments&, int threads) = nullptr;
  bool in_scratch = false;

  // Copies `data` to the space, runs the site on it in each thread, and copies it back.
  void run(std::span<std::byte> data, int threads, Arguments arguments = {}) const;
  void run(std::span<RawSlot> slots, int threads, const Arguments& arguments = {}) const {
    run(std::as_writable_bytes(slots), threads, arguments);
  }
  // Gives each case a thread and a slot of its own.
  std::vector<RawSlot> run_each(const std::vector<Case>& cases, const TypeModel& type) const;
};

// A site's call: its name in ids, and what it is.
struct NamedCall {
  std::string name;
  Topic topic;

  NamedCall(std::string own_name, Topic own_topic);
  NamedCall(std::string own_name, Op op);
  NamedCall(Call call);
  NamedCall(Op op);
};

// Where the check of a site goes.
struct Registration {
  Catalog* catalog = nullptr;
  Site site;
  const char* planted_subject = nullptr;  // replaces the subject in ids

  Check& add(const std::string& subject, const NamedCall& call, const TypeModel& type,
             const std::string& variant, std::function<Result(const Effort&, Random&)> run) const;
};

}  // namespace atomicheck::detail::call_sites
