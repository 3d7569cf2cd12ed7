# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
if(NOT TARGET atomicheck::race_check)
  include("${CMAKE_CURRENT_LIST_DIR}/atomicheckRaceTargets.cmake")
  # With Clang, the forced header cannot tell ThreadSanitizer from the checker.
  string(TOUPPER "CMAKE_CXX_FLAGS_${CMAKE_BUILD_TYPE}" _atomicheck_flags)
  if("${CMAKE_CXX_FLAGS} ${${_atomicheck_flags}}" MATCHES "-fsanitize=[a-z,]*(thread|leak)")
    set_property(TARGET atomicheck::race_check APPEND PROPERTY
                 INTERFACE_COMPILE_DEFINITIONS ATOMICHECK_OTHER_SANITIZER)
  endif()
  unset(_atomicheck_flags)
endif()
