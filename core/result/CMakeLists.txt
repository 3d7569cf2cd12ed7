# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
add_part(results
  cause_text.cpp causes.cpp check_id.cpp defect_notes.cpp environment.cpp files.cpp json.cpp
  measurement.cpp names.cpp operations_used.cpp own_files.cpp report.cpp result.cpp results_file.cpp
  summary.cpp source_lines.cpp text.cpp tool.cpp ../backend/memory_promises.cpp)
target_link_libraries(atomicheck_results PRIVATE ${atomicheck_fmt} ${atomicheck_json})

if(NOT tomlplusplus_FOUND)
  return()
endif()

file(GLOB lists CONFIGURE_DEPENDS known_defects/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${lists})
set(literals "")
foreach(list IN LISTS lists)
  file(READ ${list} text)
  string(APPEND literals "R\"toml(${text})toml\",\n")
endforeach()
file(CONFIGURE OUTPUT known_defects.toml.inc CONTENT "@literals@" @ONLY)

add_part(lists known_defects.cpp pattern.cpp toml_fields.cpp)
# libstdc++ follows a pattern's states by recursion. Its own limit of 100,000 overflows the stack.
target_compile_definitions(atomicheck_lists PRIVATE _GLIBCXX_REGEX_STATE_LIMIT=16384)
target_include_directories(atomicheck_lists PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(atomicheck_lists PUBLIC atomicheck_results PRIVATE ${atomicheck_fmt} ${atomicheck_toml})
