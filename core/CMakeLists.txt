# Only a target that links Kokkos goes through nvcc or is parsed with Kokkos's headers, so none of
# these libraries does.

function(add_part name)
  add_library(atomicheck_${name} STATIC EXCLUDE_FROM_ALL ${ARGN})
  add_library(atomicheck::detail_${name} ALIAS atomicheck_${name})
  set_target_properties(atomicheck_${name} PROPERTIES
    EXPORT_NAME detail_${name} POSITION_INDEPENDENT_CODE ON)
  target_include_directories(atomicheck_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
  target_compile_definitions(atomicheck_${name} PRIVATE ATOMICHECK_VERSION="${PROJECT_VERSION}")
  # The oracles stay exact whatever the kernels are compiled with.
  target_compile_options(atomicheck_${name} PRIVATE -fno-fast-math)
endfunction()

add_part(results
  result/environment.cpp result/files.cpp result/json.cpp result/measurement.cpp result/report.cpp
  result/result.cpp result/results_file.cpp result/summary.cpp)
target_link_libraries(atomicheck_results PRIVATE ${atomicheck_fmt} ${atomicheck_json})

if(tomlplusplus_FOUND)
  file(READ result/known_defects.toml known_defects)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS result/known_defects.toml)
  file(CONFIGURE OUTPUT known_defects.toml.inc CONTENT "R\"toml(@known_defects@)toml\"\n" @ONLY)
  add_part(lists result/known_defects.cpp result/pattern.cpp result/toml_fields.cpp)
  target_include_directories(atomicheck_lists PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(atomicheck_lists
    PUBLIC atomicheck_results PRIVATE ${atomicheck_fmt} ${atomicheck_toml})
endif()

if(ATOMICHECK_GATE_ONLY)
  return()
endif()

add_part(checks
  model/call.cpp model/promise.cpp model/race_operands.cpp model/telling_values.cpp
  model/type_model.cpp
  check/ambush.cpp check/cases.cpp check/host_space.cpp check/race.cpp check/script.cpp
  check/stage.cpp check/target.cpp check/tripwire.cpp
  check/family/memory.cpp check/family/ordered.cpp check/family/races.cpp check/family/values.cpp
  check/litmus/search.cpp check/litmus/settings.cpp
  check/oracle/explain.cpp check/oracle/history.cpp check/oracle/orders.cpp
  check/oracle/symptom.cpp
  check/plan/crowd.cpp check/plan/duels.cpp check/plan/neighbours.cpp check/plan/plan.cpp
  check/plan/storm.cpp check/plan/tearing.cpp check/plan/unison.cpp)
target_link_libraries(atomicheck_checks PUBLIC Threads::Threads)

add_library(atomicheck_core STATIC user/check_prepared.cpp)
add_library(atomicheck::core ALIAS atomicheck_core)
set_target_properties(atomicheck_core PROPERTIES EXPORT_NAME core POSITION_INDEPENDENT_CODE ON)
target_compile_features(atomicheck_core PUBLIC cxx_std_20)
target_include_directories(atomicheck_core SYSTEM INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/atomicheck/core/include>)
target_link_libraries(atomicheck_core
  PRIVATE atomicheck_checks atomicheck_results INTERFACE $<BUILD_INTERFACE:Kokkos::kokkos>)

if(tomlplusplus_FOUND AND CLI11_FOUND)
  add_part(runner
    runner/child.cpp runner/interrupt.cpp runner/options.cpp runner/progress.cpp runner/ranks.cpp
    runner/run_program.cpp runner/session.cpp runner/supervisor.cpp)
  target_link_libraries(atomicheck_runner
    PUBLIC atomicheck_checks atomicheck_lists
    PRIVATE ${atomicheck_cli} ${atomicheck_fmt} ${atomicheck_json})
endif()
