# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Debian's PCRE2 has no CMake package. The static library comes first, since it can be installed.

find_library(ATOMICHECK_PCRE2_LIBRARY NAMES libpcre2-8.a pcre2-8 NAMES_PER_DIR)
find_path(ATOMICHECK_PCRE2_INCLUDE_DIR pcre2.h)
if(ATOMICHECK_PCRE2_INCLUDE_DIR)
  file(STRINGS ${ATOMICHECK_PCRE2_INCLUDE_DIR}/pcre2.h lines REGEX "define PCRE2_M(AJ|IN)OR")
  string(REGEX REPLACE ".*MAJOR +([0-9]+).*MINOR +([0-9]+).*" "\\1.\\2" PCRE2_VERSION "${lines}")
endif()
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(PCRE2
  REQUIRED_VARS ATOMICHECK_PCRE2_LIBRARY ATOMICHECK_PCRE2_INCLUDE_DIR VERSION_VAR PCRE2_VERSION)
