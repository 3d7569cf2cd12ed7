// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What the code in an application's files calls in the checker's library. It knows no Kokkos.

#include <cstddef>
#include <cstdint>

#pragma GCC visibility push(default)
namespace atomicheck::race {

// --- Launches

// An execution space instance. Work on one instance runs in order.
struct Instance {
  const char* space = "";
  const void* id = nullptr;
};

struct Reduction {
  std::size_t size = 0;  // of a value, in bytes; 0 in a parallel_for
  const void* reducer = nullptr;
  void (*init)(const void* reducer, void* value) = nullptr;
  void (*join)(const void* reducer, void* value, const void* other) = nullptr;
  void (*finish)(const void* reducer, void* value, void* result) = nullptr;
  void* result = nullptr;
  bool result_on_device = false;
};

struct Launch {
  Instance instance;
  const void* functor = nullptr;
  std::size_t functor_size = 0;
  // Shows whether the launch's file was compiled with the hooks.
  void (*write_byte)(volatile char* byte) = nullptr;
  Reduction reduction;
  bool on_device = false;  // a build for a GPU would certainly run it there
  bool in_order = false;   // it is serial on every machine
};

inline constexpr int most_dimensions = 8;

struct RangeLaunch : Launch {
  int rank = 1;
  std::int64_t lower[most_dimensions] = {};
  std::int64_t extent[most_dimensions] = {};
  bool first_is_fastest = false;
  // Gets the first index, and all of them.
  void (*body)(const void* functor, void* value, std::int64_t index,
               const std::int64_t* point) = nullptr;
};

struct TeamThread {
  int league_rank = 0;
  int league_size = 0;
  int rank = 0;
  int size = 1;
  void* scratch[2] = {};
  std::size_t scratch_capacity[2] = {};
  bool is_checked = true;  // not in a launch from inside a kernel
};

struct TeamLaunch : Launch {
  int league_size = 0;
  int team_size = 1;
  bool any_size = false;
  bool size_was_seen = false;  // by the host's code, which may have shaped the league by it
  bool several_lanes = false;
  std::size_t team_scratch[2] = {};
  std::size_t thread_scratch[2] = {};
  std::size_t (*functor_scratch)(const void* functor, int team_size) = nullptr;
  void (*body)(const void* functor, void* value, const TeamThread& thread) = nullptr;
};

void run(const RangeLaunch& launch);
void run(const TeamLaunch& launch);
// For an iteration that learns its index only when it runs.
void name_iteration(std::int64_t index);

// --- Inside a team

inline constexpr int largest_team = 1024;
// The size of a team that may have any size.
int automatic_team_size();

enum class Nest : std::uint8_t {
  none,
  team_single,
  thread_range,
  team_vector_range,
  thread_single,
  vector_range
};

void enter_nest(Nest nest, std::int64_t begin, std::int64_t end);
// Before a parallel_for over lanes. The closure's address makes what it captures get hooks.
void watch_locals(const void* closure);
void begin_nested_iteration(std::int64_t index);
void leave_nest();
// Lets the other threads catch up, and orders nothing.
void yield_thread();
// From here on, this thread may use memory that it alone has.
void identify_thread();

// A barrier, at which one thread combines the values of all, in the order of their ranks. Those of
// threads that do not arrive are null.
struct Collective {
  void (*combine)(const void* context, void* const* values, int count) = nullptr;
  const void* context = nullptr;
  void* value = nullptr;
  std::size_t size = 0;
  bool commutes = false;
};
void team_collective(const Collective& collective);

// --- Atomics and other synchronisation

enum Order : std::uint8_t { relaxed = 0, acquire = 1, release = 2, acquire_release = 3 };
enum class Number : std::uint8_t { integer, floating, other };

// All accesses until end_atomic() are one atomic. False if no launch is being checked.
bool begin_atomic(const volatile void* cell, std::size_t size, const char* name, Order order,
                  Number number);
void end_atomic();
void memory_fence(Order order);
// What came before a release of an object is ordered before what follows a later acquire of it.
void release_object(const volatile void* object);
void acquire_object(const volatile void* object);

// A free number below `count`, of those of this owner.
int acquire_token(const void* owner, int count);
void release_token(const void* owner, int token);
// The results of this launch depend on which thread gets what.
void note_arbitrary_choice();

// While this lives, accesses are not seen.
class Unobserved {
 public:
  Unobserved();
  ~Unobserved();
  Unobserved(const Unobserved&) = delete;
  Unobserved& operator=(const Unobserved&) = delete;

 private:
  std::uint8_t former_;
};

// --- What Kokkos tells its tools

struct Build {
  int kokkos_version = 0;
  const char* default_space = "";
  struct {
    const char* name;
    int major, minor, patch;
  } compiler = {"", 0, 0, 0};
  bool has_mdspan_views = false;
  std::size_t header_size = 0;  // before the data of an allocation
  // Called again at each launch, since a tool that Kokkos loads replaces the callbacks.
  void (*install_callbacks)() = nullptr;
};
void connect(const Build& application);

void launch_announced(const char* label);
void launch_ended();
void allocated(const char* label, const void* header, std::size_t size);
void deallocated(const void* header, std::size_t size);
// Without an id, all instances of the space.
void fenced(const Instance& instance);
void copy_began(const void* to, const void* from);
void copy_ended();

struct AsynchronousCopy {
  Instance instance;
  const void* to = nullptr;
  const void* from = nullptr;
  std::size_t size = 0;
  bool towards_host = false;
};
// Around a deep_copy on an instance, which waits for nothing on a GPU, whatever it does here.
void asynchronous_copy_began();
void asynchronous_copy_ended(const AsynchronousCopy& copy);

}  // namespace atomicheck::race
#pragma GCC visibility pop
