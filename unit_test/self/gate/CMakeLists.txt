# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
add_self_program(atomicheck-gate-tests LIBRARIES atomicheck_defects atomicheck_reader atomicheck_test_programs)
target_compile_definitions(atomicheck-gate-tests PRIVATE ATOMICHECK_GATE_FILES="${CMAKE_CURRENT_SOURCE_DIR}/files"
  ATOMICHECK_STORED_FILES="${PROJECT_SOURCE_DIR}/unit_test/self/stored" ATOMICHECK_SOURCE="${PROJECT_SOURCE_DIR}"
  ATOMICHECK_NEW_FINDINGS="${CMAKE_CURRENT_BINARY_DIR}/findings.md")
add_dependencies(atomicheck-gate-tests atomicheck-gate)
add_self_suites(atomicheck-gate-tests)

# The report, in a real browser. The test exits 77 where there is no Chromium.
find_program(ATOMICHECK_NODE NAMES node nodejs)
mark_as_advanced(ATOMICHECK_NODE)
function(add_report_test name script)
  add_self_test(${name} COMMAND ${ATOMICHECK_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/report/${script}
    $<TARGET_FILE:atomicheck-gate>
    PROPERTIES RUN_SERIAL ON SKIP_RETURN_CODE 77 TIMEOUT 300)
  if(NOT ATOMICHECK_NODE OR CMAKE_CROSSCOMPILING)
    set_tests_properties(self.${name} PROPERTIES DISABLED ON)
  endif()
endfunction()
add_report_test(Report report_test.mjs)
add_report_test(ReportClaims claims_test.mjs)
add_report_test(ReportKinds kinds_test.mjs)
