// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The linker sends the application's calls of MPI here, which tells what memory they touch. This
// needs no mpi.h, since a handle of any MPI is passed as a pointer is.

#include <cstddef>
#include <cstdint>

#include "race/hooks/hook.hpp"

using Handle = void*;

ATOMICHECK_WEAK int PMPI_Type_size(Handle type, int* size);
ATOMICHECK_WEAK int PMPI_Type_get_true_extent(Handle type, std::ptrdiff_t* start,
                                              std::ptrdiff_t* extent);

namespace {

struct MpiCall {
  const char* name;
  atomicheck::race::Address code;
};

void touch(const MpiCall& call, const void* buffer, int count, Handle type, bool is_write) {
  using namespace atomicheck::race;
  const auto address = reinterpret_cast<Address>(buffer);
  // MPI_IN_PLACE and MPI_BOTTOM are small numbers, or -1.
  if (mode != Mode::host || count <= 0 || address + 1 < page_size) return;
  int size = 0;
  std::ptrdiff_t start = 0;
  std::ptrdiff_t extent = 0;
  ATOMICHECK_REAL(PMPI_Type_size)(type, &size);
  ATOMICHECK_REAL(PMPI_Type_get_true_extent)(type, &start, &extent);
  // Of a type with gaps, only the first byte is certainly its own.
  unfinished.check_host_access(address + start, extent == size ? std::size_t{1} * count * size : 1,
                               call.code, is_write, call.name);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ATOMICHECK_WRAP(NAME, PARAMETERS, ARGUMENTS, ...) \
  ATOMICHECK_WEAK int NAME PARAMETERS;                    \
  ATOMICHECK_HOOK int __wrap_##NAME PARAMETERS {          \
    const MpiCall call{#NAME, ATOMICHECK_CALLER};         \
    __VA_ARGS__;                                          \
    return ATOMICHECK_REAL(NAME) ARGUMENTS;               \
  }
// NOLINTEND(bugprone-macro-parentheses)

#define ATOMICHECK_BLOCKING_SEND(NAME)                                                         \
  ATOMICHECK_WRAP(NAME, (void* data, int count, Handle type, int peer, int tag, Handle group), \
                  (data, count, type, peer, tag, group), touch(call, data, count, type, false))
#define ATOMICHECK_MESSAGE(NAME, WRITES)                                                       \
  ATOMICHECK_WRAP(                                                                             \
      NAME, (void* data, int count, Handle type, int peer, int tag, Handle group, void* last), \
      (data, count, type, peer, tag, group, last), touch(call, data, count, type, WRITES))
#define ATOMICHECK_REDUCTION(NAME)                                                               \
  ATOMICHECK_WRAP(NAME, (void* from, void* to, int count, Handle type, Handle op, Handle group), \
                  (from, to, count, type, op, group), touch(call, from, count, type, false),     \
                  touch(call, to, count, type, true))
// Each part is at least as long as one rank's.
#define ATOMICHECK_EXCHANGE(NAME)                                                                  \
  ATOMICHECK_WRAP(NAME,                                                                            \
                  (void* from, int sent, Handle from_type, void* to, int received, Handle to_type, \
                   Handle group),                                                                  \
                  (from, sent, from_type, to, received, to_type, group),                           \
                  touch(call, from, sent, from_type, false),                                       \
                  touch(call, to, received, to_type, true))

ATOMICHECK_BLOCKING_SEND(MPI_Send)
ATOMICHECK_BLOCKING_SEND(MPI_Ssend)
ATOMICHECK_BLOCKING_SEND(MPI_Rsend)
ATOMICHECK_MESSAGE(MPI_Isend, false)
ATOMICHECK_MESSAGE(MPI_Issend, false)
ATOMICHECK_MESSAGE(MPI_Recv, true)
ATOMICHECK_MESSAGE(MPI_Irecv, true)
ATOMICHECK_REDUCTION(MPI_Allreduce)
ATOMICHECK_REDUCTION(MPI_Scan)
ATOMICHECK_EXCHANGE(MPI_Allgather)
ATOMICHECK_EXCHANGE(MPI_Alltoall)

// Only the root's buffer is certainly read here, and only its result written, so both count as
// read.
ATOMICHECK_WRAP(MPI_Bcast, (void* data, int count, Handle type, int root, Handle group),
                (data, count, type, root, group), touch(call, data, count, type, false))
ATOMICHECK_WRAP(MPI_Reduce,
                (void* from, void* to, int count, Handle type, Handle op, int root, Handle group),
                (from, to, count, type, op, root, group), touch(call, from, count, type, false))
ATOMICHECK_WRAP(MPI_Sendrecv,
                (void* from, int sent, Handle from_type, int to_peer, int to_tag, void* to,
                 int received, Handle to_type, int from_peer, int from_tag, Handle group,
                 void* status),
                (from, sent, from_type, to_peer, to_tag, to, received, to_type, from_peer, from_tag,
                 group, status),
                touch(call, from, sent, from_type, false), touch(call, to, received, to_type, true))
