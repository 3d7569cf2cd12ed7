// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Each function adds the check of one kind of call site. judge/ defines them, and the header of the
// same name in kernel/ has the sites. They take plain data, since a template calls them.

#include "atomicheck/checks/call_sites/site.hpp"
#include "atomicheck/checks/call_sites/use.hpp"

namespace atomicheck::detail::call_sites {

// A thread has `use_count` slots for each constant, or for its one operand if there are none.
struct SingleCalls {
  Op op;
  unsigned uses;
  const TypeModel* type;
  const TypeModel* operand_type;
  const char* variant;  // by default, after the operand's type
  const void* constants = nullptr;
  int constant_count = 0;
  const char* function = nullptr;  // an older name, less "atomic_"
  const char* skip_reason = "";
  std::string native = {};  // of the vendor's function, such as "atomicCAS(&cell, $2, $1)"
};

void add_single_calls(const Registration& to, const SingleCalls& calls);

// The site adds 1 to the cell of its one slot, and tests the sign of the result.
void add_overflow(const Registration& to, const TypeModel& type);

// A thread has one slot. `returned` is the report, and only desul's call updates `expected`.
void add_reporting_compare_exchange(const Registration& to, const TypeModel& type, bool weak,
                                    const char* skip_reason = "");

// A thread has one slot, whose `returned` is of the type that C++ computes in.
void add_view_operator(const Registration& to, Op op, const char* symbol, bool assigns,
                       const TypeModel& type, const TypeModel& operand_type,
                       const TypeModel& common_type, const char* skip_reason);

// A thread has one slot. Between two calls it stores `expected` plainly, and then reads into it.
void add_aliased(const Registration& to, Op op, const TypeModel& type);

// A thread has one slot. Unless `expected` is 0, the result replaces the operand, in `returned`.
void add_reassigned(const Registration& to, Op op, Use use, const TypeModel& type);

// The first `use_count` slots hold a shared cell for each use. Then each thread has a slot, with
// the old value in `returned` and the new one in `expected`.
void add_uniform(const Registration& to, Op op, unsigned uses, const TypeModel& type);

// The same for the old value alone. `expected` is 1 if the thread's call failed more than once.
void add_weak_loop(const Registration& to, const TypeModel& type);

inline constexpr int stack_threads = 64;

// Thread i makes its call i + 1 times, or once.
struct StackCalls {
  Op op;
  unsigned uses;
  const TypeModel* type;
  bool repeats;
  bool out_of_line;
};

// A thread has `use_count` slots. A neighbour of the cell starts as `expected`, and ends there.
void add_stack(const Registration& to, const StackCalls& calls);

// The site loads from `data`, and stores what it got at `other`.
void add_read_only(const Registration& to, const char* subject, const TypeModel& type);

// What a waiting thread and its partner share. The layout is the same for all types. The members
// are of one struct so that a compiler knows that they do not overlap.
template <class T>
struct Mailbox {
  alignas(64) T flag;  // 1 until the partner stores 2
  alignas(64) int request;
  alignas(64) int looks;  // of the waiting thread, so far
  int answered;           // 1 once the partner has stored the flag
  alignas(64) float outgoing;
  alignas(64) float incoming;
  alignas(64) int partner;  // its thread; thread 0 waits
  int most_looks;
  int grace;  // how many looks are left after `answered` was seen
  int saw_flag;
  float partner_read;
  float read_before;
  float read_after;
};

inline constexpr float published_data = 7;
inline constexpr float answered_data = 9;

struct Wait {
  const char* subject;
  Call call;
  const char* spelling;
  const char* handover = nullptr;  // its name in ids, if data is handed over
};

void add_wait(const Registration& to, const Wait& wait, const TypeModel& type);

}  // namespace atomicheck::detail::call_sites
