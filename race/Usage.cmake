# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# How atomicheck::race_check compiles its users. The flags are kept in a file for each compiler, which
# a link step ignores: if that saw -fsanitize=thread, it would add ThreadSanitizer's own library.
include(Flags.cmake)

set(forced_folder ${CMAKE_INSTALL_INCLUDEDIR}/atomicheck/race_check)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/forced)

# Sets the variable to a file's path in the build, or in forced_folder once it is installed.
function(forced_path variable file)
  cmake_path(GET file FILENAME name)
  set(installed ${forced_folder}/${name})
  if(NOT IS_ABSOLUTE ${installed})
    set(installed $<INSTALL_PREFIX>/${installed})
  endif()
  set(${variable} "$<BUILD_INTERFACE:${file}>$<INSTALL_INTERFACE:${installed}>" PARENT_SCOPE)
endfunction()

if(refusal)
  file(CONFIGURE OUTPUT ${generated}/race_check.hpp
       CONTENT "#error \"This atomicheck has no race checker: ${refusal}\"\n")
  forced_path(header ${generated}/race_check.hpp)
  target_compile_options(atomicheck_race_check INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:SHELL:-include \"${header}\">")
  return()
endif()

# These come after all flags of the command line, so they win.
string(JOIN " " flags ${race_check_flags} ${race_check_gcc_flags})
file(CONFIGURE OUTPUT ${generated}/gcc.specs CONTENT [[
*cc1plus:
+ @flags@ %{%:sanitize(address)|%:sanitize(hwaddress)|%:sanitize(thread):-DATOMICHECK_OTHER_SANITIZER -fno-sanitize=all;:-fsanitize=thread}

]] @ONLY)
string(JOIN " " flags ${race_check_flags} ${race_check_clang_flags})
file(CONFIGURE OUTPUT ${generated}/clang.flags CONTENT "-Qunused-arguments -Xclang -fsanitize=thread ${flags}\n")

forced_path(header ${CMAKE_CURRENT_SOURCE_DIR}/include/atomicheck/race_check/race_check.hpp)
forced_path(gcc ${generated}/gcc.specs)
forced_path(clang ${generated}/clang.flags)
# An older compiler would stumble over the flags before the header could refuse it.
set(is_recent $<VERSION_GREATER_EQUAL:$<CXX_COMPILER_VERSION>,11>)
target_compile_options(atomicheck_race_check INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:SHELL:-include \"${header}\">"
  "$<$<AND:$<COMPILE_LANG_AND_ID:CXX,GNU>,${is_recent}>:-specs=${gcc}>"
  "$<$<AND:$<COMPILE_LANG_AND_ID:CXX,Clang,IntelLLVM>,${is_recent}>:@${clang}>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<NOT:$<CONFIG:Debug,RelWithDebInfo>>>:-g1>")
