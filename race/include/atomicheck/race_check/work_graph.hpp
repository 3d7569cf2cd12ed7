// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A WorkGraphPolicy, whose edges order its iterations.

#include <Kokkos_Core.hpp>

#include "specialisations.hpp"

// The policy has no way to ask for its graph.
#undef KOKKOS_WORKGRAPHPOLICY_HPP
#define KOKKOS_IMPL_PUBLIC_INCLUDE
#define private public
#include <Kokkos_WorkGraphPolicy.hpp>
#undef private
#undef KOKKOS_IMPL_PUBLIC_INCLUDE

namespace atomicheck::race {

template <class Functor, class Policy>
class CheckedWorkGraph {
 public:
  CheckedWorkGraph(const Functor& functor, const Policy& policy)
      : functor_(functor), policy_(policy) {}

  void execute() const {
    RangeLaunch launch;
    describe(launch, *this, policy_);
    launch.extent[0] = policy_.m_graph.numRows();
    launch.body = [](const void* self, void*, std::int64_t, const std::int64_t*) {
      static_cast<const CheckedWorkGraph*>(self)->run_next();
    };
    run(launch);
  }

 private:
  void run_next() const {
    const auto& graph = policy_.m_graph;
    const std::int32_t work = (Unobserved(), policy_.pop_work());
    if (work < 0) return;
    name_iteration(work);
    acquire_object(&graph.row_map(work));
    call_functor<Pattern::loop, typename Policy::work_tag, void, Functor>(&functor_, nullptr, work);
    for (auto edge = graph.row_map(work); edge < graph.row_map(work + 1); ++edge)
      release_object(&graph.row_map(graph.entries(edge)));
    const Unobserved unobserved;
    policy_.completed_work(work);
  }

  const Functor functor_;
  const Policy policy_;
};

}  // namespace atomicheck::race

#define ATOMICHECK_WORK_GRAPH(SPACE)                                                       \
  ATOMICHECK_CLOSURE(SPACE, ParallelFor, CheckedWorkGraph, (), WorkGraphPolicy<>)          \
  ATOMICHECK_CLOSURE(SPACE, ParallelFor, CheckedWorkGraph, (, class First, class... Rest), \
                     WorkGraphPolicy<First, Rest...>)

namespace Kokkos::Impl {
ATOMICHECK_FOR_EACH_SPACE(ATOMICHECK_WORK_GRAPH)
}

#undef ATOMICHECK_WORK_GRAPH
