# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The parts of the project, and which may use which. docs/architecture.md has their picture.

# declare_part(NAME FILES files... [USES parts...])
# The build fails if one of the files includes a header of a part that this one does not use,
# directly or through another. A part can use only those declared before it, so there is no circle.
function(declare_part name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FILES;USES")
  set(reach ${name})
  foreach(used IN LISTS arg_USES)
    get_property(further GLOBAL PROPERTY atomicheck_reach_${used})
    if(NOT further)
      message(FATAL_ERROR "${name} uses ${used}, which is not declared before it.")
    endif()
    list(APPEND reach ${further})
  endforeach()
  list(REMOVE_DUPLICATES reach)
  set_property(GLOBAL PROPERTY atomicheck_reach_${name} ${reach})
  set_property(GLOBAL APPEND PROPERTY atomicheck_parts ${name})
  set_property(GLOBAL APPEND PROPERTY atomicheck_files ${arg_FILES})
  set_property(GLOBAL APPEND_STRING PROPERTY atomicheck_manifest
    "part(${name} [[${reach}]] [[${arg_FILES}]])\n")
endfunction()

# add_folder(FOLDER [USES folders...] [LIBRARIES libraries...] [OPTIONS flags...] [HEADERS_ONLY])
# The target of one folder of core/atomicheck: atomicheck_calls for checks/calls.
function(add_folder folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg HEADERS_ONLY "" "USES;LIBRARIES;OPTIONS")
  cmake_path(GET folder FILENAME name)
  set(target atomicheck_${name})
  file(GLOB_RECURSE files CONFIGURE_DEPENDS atomicheck/${folder}/*.?pp)
  declare_part(${name} FILES ${files} USES ${arg_USES})
  list(TRANSFORM arg_USES PREPEND atomicheck_)
  if(arg_HEADERS_ONLY)
    add_library(${target} INTERFACE)
    target_link_libraries(${target} INTERFACE atomicheck_headers ${arg_USES})
  else()
    add_library(${target} STATIC EXCLUDE_FROM_ALL ${files})
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD_BATCH_SIZE 0)
    target_link_libraries(${target} PUBLIC atomicheck_headers ${arg_USES} PRIVATE ${arg_LIBRARIES})
    target_compile_definitions(${target} PRIVATE ATOMICHECK_VERSION="${PROJECT_VERSION}")
    # The oracles stay exact whatever the kernels are compiled with.
    target_compile_options(${target} PRIVATE -fno-fast-math ${arg_OPTIONS})
  endif()
  add_library(atomicheck::detail_${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME detail_${name})
endfunction()

# embed_texts(TARGET NAME FILES files... [NAMED])
# Gives the target NAME.inc, with a string literal for each file. With NAMED, each is paired with
# the file's folder and stem: {"pieces/litmus", "..."}.
function(embed_texts target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg NAMED "" FILES)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${arg_FILES})
  set(literals "")
  foreach(file IN LISTS arg_FILES)
    file(READ ${file} text)
    if(arg_NAMED)
      string(REGEX REPLACE ".*/([^/]*/[^./]*)[^/]*$" "\\1" key ${file})
      string(APPEND literals "{\"${key}\", R\"embedded(${text})embedded\"},\n")
    else()
      string(APPEND literals "R\"embedded(${text})embedded\",\n")
    endif()
  endforeach()
  file(CONFIGURE OUTPUT embedded/${name}.inc CONTENT "@literals@" @ONLY)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()

# check_includes(PROGRAM_FOLDERS...): each of those may use all of core, and no other of them.
function(check_includes)
  get_property(core GLOBAL PROPERTY atomicheck_parts)
  foreach(folder IN LISTS ARGN)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.?pp)
    declare_part(${folder} FILES ${files} USES ${core})
  endforeach()
  get_property(files GLOBAL PROPERTY atomicheck_files)
  get_property(manifest GLOBAL PROPERTY atomicheck_manifest)
  file(CONFIGURE OUTPUT parts.cmake CONTENT "@manifest@" @ONLY)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CheckIncludes.cmake)
  add_custom_command(OUTPUT includes.checked COMMENT "Checking which part includes which"
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DPARTS=${PROJECT_BINARY_DIR}/parts.cmake -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch includes.checked
    DEPENDS ${script} ${PROJECT_BINARY_DIR}/parts.cmake ${files} VERBATIM)
  add_custom_target(atomicheck_check_includes DEPENDS includes.checked)
  add_dependencies(atomicheck_headers atomicheck_check_includes)
endfunction()
