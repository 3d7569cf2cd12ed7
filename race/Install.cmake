# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The race checker has an export of its own, since CheckRaces.cmake reads it before there is a Kokkos.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/atomicheck)
install(TARGETS atomicheck_race_check EXPORT atomicheck_race_check)
install(EXPORT atomicheck_race_check NAMESPACE atomicheck:: FILE atomicheckRaceTargets.cmake
        DESTINATION ${package_folder})
install(FILES package/CheckRaces.cmake package/RaceCheckTarget.cmake DESTINATION ${package_folder})
if(NOT refusal)
  install(DIRECTORY include/atomicheck/race_check/ DESTINATION ${forced_folder})
endif()
install(DIRECTORY ${generated}/ DESTINATION ${forced_folder})

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}
           OUTPUT_VARIABLE from_libraries_to_headers)
function(install_pkg_config name compiler flags)
  string(JOIN " " libraries [[-L${libdir} -Wl,-rpath,${libdir} -latomicheck-race]] ${race_check_link_flags})
  if(refusal)
    set(flags "")
    set(libraries "")
  endif()
  configure_file(package/race-check.pc.in atomicheck-race-check-${name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/atomicheck-race-check-${name}.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
install_pkg_config(gcc g++ [[-specs=${forced}/gcc.specs]])
install_pkg_config(clang Clang [[@${forced}/clang.flags]])
