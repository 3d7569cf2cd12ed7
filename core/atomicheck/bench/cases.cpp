// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/bench/cases.hpp"

#include <array>

namespace atomicheck::detail::bench {
namespace {

// Sums of ones stay exact in float up to here.
constexpr std::int64_t most_calls = 1 << 23;

bool is_default_cost(const CostKernel& kernel, const CostShape& shape) {
  const Op op = shape.call.op;
  if (kernel.subject != "kokkos") return kernel.type == "int" && (!shape.shared || op == Op::add);
  if (op == Op::add) return shape.uses_result;
  const bool is_telling = op == Op::mul || op == Op::max || op == Op::bit_or || !is_update(op);
  return is_telling && shape.shared && shape.uses_result &&
         (shape.call.form == Form::fetch_op || op == Op::store);
}

void add_cost_row(Rows& rows, const CostKernel& kernel, const CostShape& shape) {
  const std::array forms{"op", shape.uses_result ? "fetch_op" : "fetch_op_unused", "op_fetch"};
  const std::string sharing = shape.shared ? "shared" : "own";
  const bool is_extreme = shape.call.op == Op::min || shape.call.op == Op::max;
  const RowName name =
      RowName("cost")
          .with("space", kernel.space)
          .with("subject", kernel.subject)
          .with("op", name_of(shape.call.op))
          .with("form", forms.at(static_cast<std::size_t>(shape.call.form)))
          .with("type", kernel.type)
          .with("cell", sharing)
          .with("replaces", !is_extreme      ? ""
                            : shape.replaces ? "yes"
                                             : "no")
          .with("threads", shape.threads == 0 ? "" : std::to_string(shape.threads));
  // A call that writes nothing leaves the cell's line in every cache, as if it were the thread's
  // own.
  const bool contends = shape.shared && shape.threads != 1 && shape.call.op != Op::load &&
                        (!is_extreme || shape.replaces);
  Row row{name, reference_row(kernel.space, contends ? "shared" : "own"),
          is_default_cost(kernel, shape), most_calls};
  // A loop of compare-exchanges is slow at a launch's start, and later only reads, so its rate
  // grows with the launch. This leaves time for all calls, and so every run has the same size.
  if (kernel.is_lock_free_on_gpu && shape.shared && shape.replaces) row.least_budget = Seconds(0.1);
  row.prepare = [prepare = kernel.prepare, shape](std::int64_t items) {
    return prepare(shape, items);
  };
  rows.push_back(std::move(row));
}

}  // namespace

void add_cost_rows(Rows& rows, const CostKernel& kernel) {
  const int growth = kernel.concurrency > 1024 ? 32 : 2;
  for (const Call call : kernel.calls) {
    for (const bool shared : {true, false}) {
      add_cost_row(rows, kernel, {call, true, shared});
      if (kernel.subject != "kokkos") continue;
      if (call.op == Op::min || call.op == Op::max)
        add_cost_row(rows, kernel, {call, true, shared, true});
      if (is_update(call.op) && call.form == Form::fetch_op)
        add_cost_row(rows, kernel, {call, false, shared});
      if (call != Call{Op::add, Form::fetch_op}) continue;
      for (int threads = 1; threads < kernel.concurrency; threads *= growth) {
        add_cost_row(rows, kernel, {call, true, shared, false, threads});
      }
    }
  }
}

}  // namespace atomicheck::detail::bench
