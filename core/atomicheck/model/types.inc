// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The one list of types, which type_list.hpp compiles and names.cpp only reads. A row has the name
// in check ids, the Kind, the bits of an integer where long has 64, the properties, and the type.
ATOMICHECK_TYPE(char,               integer,   8, calls, char)
ATOMICHECK_TYPE(signed_char,        integer,   8, calls | assembly | planted, signed char)
ATOMICHECK_TYPE(unsigned_char,      integer,   8, calls | desul | std_threads | planted, unsigned char)
ATOMICHECK_TYPE(short,              integer,  16, calls | memory, short)
ATOMICHECK_TYPE(unsigned_short,     integer,  16, calls | desul | assembly | planted, unsigned short)
ATOMICHECK_TYPE(int,                integer,  32, calls | desul | fixed | std_threads | memory | ordered | native | two_sided | assembly | planted | timed | timed_short, int)
ATOMICHECK_TYPE(int3,               record,    0, ordered | assembly, Record<std::uint32_t, 3>)  // lock-based
ATOMICHECK_TYPE(unsigned,           integer,  32, calls | desul | fixed | native | assembly | planted, unsigned)
ATOMICHECK_TYPE(long,               integer,  64, calls | fixed | assembly | timed, long)
ATOMICHECK_TYPE(unsigned_long,      integer,  64, calls | desul | fixed | assembly, unsigned long)
ATOMICHECK_TYPE(long_long,          integer,  64, calls | fixed | memory | ordered | native | assembly | planted | timed, long long)
ATOMICHECK_TYPE(unsigned_long_long, integer,  64, calls | desul | fixed | native | two_sided | assembly, unsigned long long)
#ifdef __SIZEOF_INT128__
ATOMICHECK_TYPE(int128,             integer, 128, calls | planted, __int128_t)
ATOMICHECK_TYPE(unsigned_int128,    integer, 128, kokkos, __uint128_t)
#endif
ATOMICHECK_TYPE(half,               real,      0, calls | memory | native | assembly | planted | timed | timed_short, Kokkos::Experimental::half_t)
ATOMICHECK_TYPE(half2,              record,    0, is_half<Half> ? native : 0U, Record<Half, 2, 4>)
ATOMICHECK_TYPE(bhalf,              real,      0, calls | native | assembly | timed, Kokkos::Experimental::bhalf_t)
ATOMICHECK_TYPE(bhalf2,             record,    0, is_half<BHalf> ? native : 0U, Record<BHalf, 2, 4>)
ATOMICHECK_TYPE(float,              real,      0, calls | desul | fixed | memory | native | assembly | planted | timed, float)
ATOMICHECK_TYPE(double,             real,      0, calls | desul | fixed | std_threads | memory | ordered | native | two_sided | assembly | planted | timed, double)
ATOMICHECK_TYPE(long_double,        real,      0, calls | desul | host_only, long double)
ATOMICHECK_TYPE(complex_float,      complex,   0, calls | desul | assembly | planted, Kokkos::complex<float>)
ATOMICHECK_TYPE(complex_double,     complex,   0, calls | desul | std_threads | memory | assembly | planted | timed | timed_short, Kokkos::complex<double>)
ATOMICHECK_TYPE(bool,               boolean,   0, calls | planted, bool)
ATOMICHECK_TYPE(pointer,            pointer,   0, kokkos | planted, const int*)
ATOMICHECK_TYPE(byte3,              record,    0, kokkos, Record<std::uint8_t, 3>)
ATOMICHECK_TYPE(byte4,              record,    0, kokkos, Record<std::uint8_t, 4>)  // aligned below its size
ATOMICHECK_TYPE(short2,             record,    0, kokkos, Record<std::uint16_t, 2, 4>)
ATOMICHECK_TYPE(padded,             record,    0, kokkos | desul | planted, Record<std::uint16_t, 3, 8>)  // lock-free, with two bytes of padding
ATOMICHECK_TYPE(int2,               record,    0, calls, Record<std::uint32_t, 2, 8>)
ATOMICHECK_TYPE(float2,             record,    0, kokkos, Record<float, 2>)  // aligned below its size
ATOMICHECK_TYPE(float3,             record,    0, kokkos, Record<float, 3>)
ATOMICHECK_TYPE(long2,              record,    0, kokkos, Record<std::uint64_t, 2, 16>)  // lock-free where 16 bytes are
ATOMICHECK_TYPE(double2,            record,    0, kokkos, Record<double, 2>)  // the same, and aligned below its size
ATOMICHECK_TYPE(double4,            record,    0, calls | planted, Record<double, 4>)
ATOMICHECK_TYPE(double9,            record,    0, kokkos, Record<double, 9>)  // a tensor, across cache lines
ATOMICHECK_TYPE(long32,             record,    0, kokkos | planted, Record<std::uint64_t, 32>)
