// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The ranks of one host. The first drives, and the others do what it asks. Only node.cpp knows MPI.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "atomicheck/engine/launch_arguments.hpp"
#include "atomicheck/hardware/memory.hpp"
#include "atomicheck/results/ranks.hpp"

namespace atomicheck::detail::mpi {

struct Command {
  int action = -1;
  int owner = 0;  // of the memory
  // Where the sender has that memory, which each rank maps at an address of its own.
  const std::byte* senders_base = nullptr;
  LaunchArguments arguments = {};
  std::int64_t count = 0;
  Memory memory = Memory::own;
};

using Action = bool (*)(const Command&);

// All ranks run one program, so they number the actions alike.
int enrol(Action action);
template <Action action>
inline const int number_of = enrol(action);

// Runs `body` between the start and the end of MPI.
int with_mpi(int argc, char** argv, const std::function<int()>& body);

// Hosts count as the ranks here, since each writes one results file.
Rank place();

// The first rank of the host runs `body`; the others serve it until then, and return 0.
int drive(const std::function<int()>& body);

void ask(int rank, const Command& command);
bool await(int rank);
// Both in turn, or directly if `rank` is this one.
bool call(int rank, const Command& command);

// Collective. Gives every rank `size` bytes, and returns where this rank sees those of each.
std::vector<std::byte*> share_host_memory(std::size_t size);
// Collective. The bytes of all ranks, end to end.
std::vector<std::byte> gather(std::span<const std::byte> own);

}  // namespace atomicheck::detail::mpi
