# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Each folder is one target, and uses only those above it. Only a target that links Kokkos goes
# through nvcc or is parsed with Kokkos's headers, so none of these libraries does.

add_library(atomicheck_headers INTERFACE)
add_library(atomicheck::detail_headers ALIAS atomicheck_headers)
set_target_properties(atomicheck_headers PROPERTIES EXPORT_NAME detail_headers)
target_compile_features(atomicheck_headers INTERFACE cxx_std_20)
set(include_folders ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/include)
target_include_directories(atomicheck_headers INTERFACE
  "$<BUILD_INTERFACE:${include_folders};${PROJECT_SOURCE_DIR}>" $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

# Races are planned and judged in their own time, so only model and engine are worth optimising.
set(quick OPTIONS ${atomicheck_quick_to_compile})
set(fmt LIBRARIES ${atomicheck_fmt})

add_folder(support ${quick} ${fmt})
add_folder(model)
add_folder(hardware USES model ${quick})
add_folder(results USES support model ${quick} ${fmt})
add_folder(diagnosis USES results ${quick} ${fmt})
add_folder(output USES diagnosis ${quick} ${fmt} ${atomicheck_json})
add_folder(reader USES output ${quick} ${fmt} ${atomicheck_json} Threads::Threads)
add_folder(isa USES hardware results ${quick})
# The library alone needs none of CLI11, toml++ and PCRE2.
if(CLI11_FOUND)
  # It runs once, and optimising CLI11 would take longer than all runs together.
  add_folder(cli USES results OPTIONS -O0 LIBRARIES ${atomicheck_cli})
endif()
if(tomlplusplus_FOUND)
  add_folder(config USES support ${quick} ${fmt} ${atomicheck_toml})
endif()
if(tomlplusplus_FOUND AND PCRE2_FOUND)
  add_folder(pattern USES support ${quick} ${fmt} ${atomicheck_pcre2})
  target_include_directories(atomicheck_pattern SYSTEM PRIVATE ${ATOMICHECK_PCRE2_INCLUDE_DIR})
  add_folder(defects USES config pattern results ${quick} ${fmt})
  file(GLOB lists CONFIGURE_DEPENDS atomicheck/defects/lists/*.toml)
  embed_texts(atomicheck_defects known_defects.toml FILES ${lists})
endif()
if(ATOMICHECK_GATE_ONLY)
  return()
endif()

# The headers of reduce_by_key and Scatter. Only the targets that users link bring Kokkos.
file(GLOB_RECURSE files CONFIGURE_DEPENDS
  include/atomicheck/reduce_by_key.hpp include/atomicheck/scatter.hpp include/atomicheck/detail/*.hpp)
declare_part(sums FILES ${files})
add_library(atomicheck_sums INTERFACE)
set_target_properties(atomicheck_sums PROPERTIES EXPORT_NAME detail_sums)
target_include_directories(atomicheck_sums INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
foreach(name reduce_by_key scatter)
  add_library(atomicheck_${name} INTERFACE)
  add_library(atomicheck::${name} ALIAS atomicheck_${name})
  set_target_properties(atomicheck_${name} PROPERTIES EXPORT_NAME ${name})
  target_link_libraries(atomicheck_${name} INTERFACE atomicheck_sums $<BUILD_INTERFACE:Kokkos::kokkos>)
endforeach()

add_folder(backend USES hardware results HEADERS_ONLY)
add_folder(subject USES backend ${quick})
add_folder(engine USES subject LIBRARIES Threads::Threads)
add_folder(checks/calls USES engine ${quick})
add_folder(checks/call_sites USES engine ${quick})
add_folder(checks/containers USES engine sums ${quick})
add_folder(checks/patterns USES containers HEADERS_ONLY)
add_folder(checks/codegen USES engine isa OPTIONS -O0)

# The public headers of check_type, check_function and check_kernel, and what stands behind them.
file(GLOB_RECURSE files CONFIGURE_DEPENDS atomicheck/user/*.?pp)
file(GLOB public CONFIGURE_DEPENDS include/atomicheck/*.hpp)
list(FILTER public EXCLUDE REGEX "/(reduce_by_key|scatter).hpp$")
declare_part(core FILES ${files} ${public} USES calls output)
add_library(atomicheck_core STATIC ${files})
add_library(atomicheck::core ALIAS atomicheck_core)
set_target_properties(atomicheck_core PROPERTIES EXPORT_NAME core POSITION_INDEPENDENT_CODE ON)
target_compile_options(atomicheck_core PRIVATE -fno-fast-math ${atomicheck_quick_to_compile})
target_compile_features(atomicheck_core PUBLIC cxx_std_20)
target_include_directories(atomicheck_core SYSTEM INTERFACE
  "$<BUILD_INTERFACE:${include_folders}>" $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(atomicheck_core PRIVATE atomicheck_calls atomicheck_output ${atomicheck_fmt}
  INTERFACE $<BUILD_INTERFACE:Kokkos::kokkos>)

if(NOT tomlplusplus_FOUND OR NOT PCRE2_FOUND OR NOT CLI11_FOUND)
  return()
endif()

add_folder(reproducer USES defects output ${quick} ${fmt})
file(GLOB pieces CONFIGURE_DEPENDS atomicheck/reproducer/pieces/* atomicheck/defects/reproducers/*)
embed_texts(atomicheck_reproducer reproducer_pieces NAMED FILES ${pieces})
add_folder(runner USES engine cli reproducer ${quick} ${fmt} ${atomicheck_json})
# Its sources are compiled for each program, with that program's flags, by AddChecks.cmake.
add_folder(suite USES runner calls call_sites containers patterns HEADERS_ONLY)
if(ATOMICHECK_BENCHMARKS)
  add_folder(bench USES runner sums ${quick} ${fmt} ${atomicheck_json} benchmark::benchmark)
endif()
