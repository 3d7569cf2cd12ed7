# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Looks for the libraries of requirements.txt, and sets NAME_FOUND and NAME_MINIMUM for each.

if(POLICY CMP0144)
  cmake_policy(SET CMP0144 NEW)  # module files set FMT_ROOT and the like, which CMake would warn of
endif()

set(kinds library)
# Their targets could clash with a parent project's own.
if(ATOMICHECK_PROGRAMS AND NOT ATOMICHECK_GATE_ONLY)
  string(APPEND kinds |optional)
endif()
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/requirements.txt rows REGEX "^[^# ]+ +[^ ]+ +(${kinds}) ")
set(absent_libraries "")
list(PREPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})
foreach(row IN LISTS rows)
  string(REGEX MATCH "^([^ ]+) +([^ ]+)" row "${row}")
  set(library ${CMAKE_MATCH_1})
  set(${library}_MINIMUM ${CMAKE_MATCH_2})
  set(mode CONFIG)
  if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/Find${library}.cmake)
    set(mode MODULE)
  endif()
  find_package(${library} ${${library}_MINIMUM} ${mode} QUIET)
  if(NOT ${library}_FOUND)
    list(APPEND absent_libraries ${library})
  endif()
endforeach()
