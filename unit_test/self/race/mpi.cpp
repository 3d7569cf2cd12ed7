// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// MPI is given memory of work that may not have ended. One rank sends to itself.

#include <mpi.h>

#include "case.hpp"

namespace race_cases {

struct World {
  World() { MPI_Init(nullptr, nullptr); }
  ~World() { MPI_Finalize(); }
};

// After lammps#750.
RACE_CASE(sent_while_it_is_packed) {
  const World world;
  const Ints packed("packed", n);
  const Ints received("received", n);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    packed(i) = 1;  // @a
  };
  MPI_Request request;
  MPI_Irecv(received.data(), n, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
  parallel_for("pack", n, kernel);
  if (!broken) fence();
  MPI_Send(packed.data(), n, MPI_INT, 0, 0, MPI_COMM_SELF);  // @b
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  return all_are(received, 1);
}

// After Trilinos#11565.
RACE_CASE(sent_while_it_is_copied) {
  const World world;
  const DefaultExecutionSpace space;
  const Ints device = counting("device", n);
  const auto host = create_mirror(device);
  std::vector<int> sums(n);
  deep_copy(space, host, device);  // @a
  if (!broken) space.fence();
  MPI_Allreduce(host.data(), sums.data(), n, MPI_INT, MPI_SUM, MPI_COMM_SELF);  // @b
  return sums[n - 1] == n - 1;
}

// After lammps#750.
RACE_CASE(received_while_it_is_unpacked) {
  const World world;
  const Ints buffer = counting("buffer", n);
  const Ints ghosts("ghosts", n);
  const std::vector<int> next(n, -1);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    ghosts(i) = buffer(i);  // @a
  };
  parallel_for("unpack", n, kernel);
  if (!broken) fence();
  MPI_Request request;
  MPI_Irecv(buffer.data(), n, MPI_INT, 0, 0, MPI_COMM_SELF, &request);  // @b
  MPI_Send(next.data(), n, MPI_INT, 0, 0, MPI_COMM_SELF);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  return is_permutation(ghosts) && all_are(buffer, -1);
}

}  // namespace race_cases
