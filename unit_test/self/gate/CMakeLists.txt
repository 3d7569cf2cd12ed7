# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
add_executable(atomicheck-gate-tests
  baseline_test.cpp defaults_test.cpp diagnosis_test.cpp explain_test.cpp findings_page_test.cpp gate_files_test.cpp
  gate_test.cpp jobs_test.cpp known_defects_test.cpp matrix_test.cpp outputs_test.cpp
  pattern_test.cpp race_check_test.cpp speed_test.cpp stored_files_test.cpp users_names_test.cpp)
target_link_libraries(atomicheck-gate-tests PRIVATE atomicheck_defects atomicheck_reader atomicheck_test_programs GTest::gmock_main)
target_compile_definitions(atomicheck-gate-tests PRIVATE ATOMICHECK_GATE_FILES="${CMAKE_CURRENT_SOURCE_DIR}/files"
  ATOMICHECK_STORED_FILES="${PROJECT_SOURCE_DIR}/unit_test/self/stored" ATOMICHECK_SOURCE="${PROJECT_SOURCE_DIR}"
  ATOMICHECK_NEW_FINDINGS="${CMAKE_CURRENT_BINARY_DIR}/findings.md")
add_dependencies(atomicheck-gate-tests atomicheck-gate)
add_self_suites(atomicheck-gate-tests
  SUITES Gate GateBaseline GateDefaults GateDiagnosis GateExplain GateFiles GateJobs GateMatrix
  GateOutputs GateRaceCheck GateSpeed KnownDefects Pattern StoredFiles UsersNames)

# The report, in a real browser. The test exits 77 where there is no Chromium.
find_program(ATOMICHECK_NODE NAMES node nodejs)
mark_as_advanced(ATOMICHECK_NODE)
function(add_report_test name script)
  add_test(NAME self.${name} COMMAND ${ATOMICHECK_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/report/${script}
    $<TARGET_FILE:atomicheck-gate>)
  set_tests_properties(self.${name} PROPERTIES LABELS self RUN_SERIAL ON SKIP_RETURN_CODE 77 TIMEOUT 300)
  if(NOT ATOMICHECK_NODE OR CMAKE_CROSSCOMPILING)
    set_tests_properties(self.${name} PROPERTIES DISABLED ON)
  endif()
endfunction()
add_report_test(Report report_test.mjs)
add_report_test(ReportClaims claims_test.mjs)
add_report_test(ReportKinds kinds_test.mjs)
