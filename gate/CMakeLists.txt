# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# embed(NAME files...) writes NAME.inc: a string literal for each file of report/, in this order.
function(embed name)
  set(literals "")
  foreach(file IN LISTS ARGN)
    file(READ report/${file} text)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/${file})
    string(APPEND literals "R\"asset(${text})asset\",\n")
  endforeach()
  file(CONFIGURE OUTPUT ${name}.inc CONTENT "@literals@" @ONLY)
endfunction()

embed(report_style report.css)
embed(report_script
  data.js words.js dom.js tables.js defects.js findings.js overview.js search.js check.js kernels.js
  run.js plot.js benchmarks.js main.js)

add_library(atomicheck_gate STATIC
  baselines.cpp compare_checks.cpp compare_nodes.cpp compare_race_checks.cpp compare_scans.cpp
  compare_speed.cpp decision.cpp diagnosis.cpp findings.cpp former_id.cpp inputs.cpp jobs.cpp
  judge_runs.cpp judge_speed.cpp junit.cpp outputs.cpp partial_runs.cpp policy.cpp read_runs.cpp
  render.cpp replay.cpp requirements.cpp run.cpp statistics.cpp
  explain/explain.cpp explain/question.cpp explain/safety.cpp explain/speed.cpp
  report/html.cpp report/page_data.cpp)
target_include_directories(atomicheck_gate PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(atomicheck_gate
  PUBLIC atomicheck_lists ${atomicheck_fmt} PRIVATE ${atomicheck_json} Threads::Threads)

target_compile_options(atomicheck_gate PUBLIC ${atomicheck_quick_to_compile} PRIVATE ${atomicheck_quiet_stable_sort})

add_executable(atomicheck-gate main.cpp)
target_compile_definitions(atomicheck-gate PRIVATE ATOMICHECK_VERSION="${PROJECT_VERSION}")
target_link_libraries(atomicheck-gate PRIVATE atomicheck_gate atomicheck_command_line)
