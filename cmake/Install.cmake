# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
include(CMakePackageConfigHelpers)

set(private_folder ${CMAKE_INSTALL_LIBDIR}/atomicheck)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/atomicheck)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR}
           OUTPUT_VARIABLE from_programs_to_private)
string(APPEND from_programs_to_private /atomicheck)

# What an install needs, which is far less than `all` with the suite's own tests.
add_custom_target(atomicheck_installed)
function(needed_for_install)
  foreach(target IN LISTS ARGN)
    if(TARGET ${target})
      add_dependencies(atomicheck_installed ${target})
    endif()
  endforeach()
endfunction()

function(install_library)
  get_property(libraries GLOBAL PROPERTY atomicheck_reach_suite)
  list(APPEND libraries core headers reduce_by_key scatter)
  list(TRANSFORM libraries PREPEND atomicheck_)
  set_target_properties(${libraries} PROPERTIES EXCLUDE_FROM_ALL OFF)
  needed_for_install(${libraries} atomicheck_race_runtime)
  install(TARGETS ${libraries} EXPORT atomicheck DESTINATION ${private_folder})
  if(ATOMICHECK_PCRE2_LIBRARY MATCHES "\\.a$")
    file(REAL_PATH ${ATOMICHECK_PCRE2_LIBRARY} archive)
    install(FILES ${archive} DESTINATION ${private_folder} RENAME libpcre2-8.a)
  endif()
  install(EXPORT atomicheck NAMESPACE atomicheck:: FILE atomicheckTargets.cmake DESTINATION ${package_folder})
  configure_package_config_file(cmake/atomicheckConfig.cmake.in atomicheckConfig.cmake
    INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
  write_basic_package_version_file(atomicheckConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
  install(FILES ${PROJECT_BINARY_DIR}/atomicheckConfig.cmake ${PROJECT_BINARY_DIR}/atomicheckConfigVersion.cmake
          DESTINATION ${package_folder})

  # The headers, and the sources that atomicheck_add_checks compiles with a project's own flags.
  set(headers ${CMAKE_INSTALL_INCLUDEDIR}/atomicheck)
  install(DIRECTORY core/include/atomicheck/ DESTINATION ${headers})
  install(DIRECTORY core/atomicheck/ DESTINATION ${headers} FILES_MATCHING
          PATTERN *.hpp PATTERN *.inc REGEX "/core/atomicheck/suite/"
          REGEX "/core/atomicheck/(bench|isa|reader|checks/codegen|defects/(lists|reproducers|snippets)|reproducer/pieces)$" EXCLUDE)
endfunction()

# The Kokkos that ./run unpacks brings a C library and a loader of its own, which a program can name
# only by a full path. So they are installed too, and a script starts the program with them.
function(install_with_runtime loader)
  cmake_path(GET loader FILENAME loader_name)
  cmake_path(GET loader PARENT_PATH runtime)
  file(GLOB libraries ${runtime}/libkokkos*.so.* ${runtime}/libstdc++.so.* ${runtime}/openmp/*
       ${runtime}/lib[cm].so.* ${runtime}/libdl.so.* ${runtime}/libpthread.so.* ${runtime}/librt.so.*
       ${runtime}/libgcc_s.so.*)
  install(PROGRAMS ${loader} ${libraries} DESTINATION ${private_folder})
  foreach(program IN LISTS ARGN)
    configure_file(cmake/start-with-runtime.in starters/${program} @ONLY)
    install(PROGRAMS ${PROJECT_BINARY_DIR}/starters/${program} TYPE BIN)
  endforeach()
  install(TARGETS ${ARGN} DESTINATION ${private_folder})
endfunction()

function(install_programs)
  foreach(program atomicheck atomicheck-bench atomicheck-mpi atomicheck-mpi-bench)
    if(TARGET ${program})
      list(APPEND programs ${program})
    endif()
  endforeach()
  needed_for_install(${programs})
  install(TARGETS atomicheck_library_a atomicheck_library_b DESTINATION ${private_folder})
  if(Kokkos_UNPACKED_LOADER)
    install_with_runtime(${Kokkos_UNPACKED_LOADER} ${programs})
  else()
    set_target_properties(${programs} atomicheck_library_a atomicheck_library_b PROPERTIES
      INSTALL_RPATH "$ORIGIN/${from_programs_to_private}" INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ${programs})
  endif()
endfunction()

if(ATOMICHECK_PROGRAMS)
  needed_for_install(atomicheck-gate atomicheck-scan)
  install(TARGETS atomicheck-gate atomicheck-scan)
endif()
if(NOT ATOMICHECK_GATE_ONLY)
  install_library()
  if(ATOMICHECK_PROGRAMS)
    install_programs()
  endif()
endif()
install(FILES LICENSE README.md CHANGELOG.md CONTRIBUTING.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_VERBATIM_VARIABLES ON)
  string(REGEX REPLACE "[][+.*()^$?|]" "\\\\\\0" root "${PROJECT_SOURCE_DIR}")
  string(REGEX REPLACE "[][+.*()^$?|]" "\\\\\\0" build "${PROJECT_BINARY_DIR}")
  set(CPACK_SOURCE_IGNORE_FILES "^${root}/(build|\\.deps|\\.git|node_modules)(/|$)" "^${build}/")
  include(CPack)
endif()
