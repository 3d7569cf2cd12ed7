# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# cmake -DROOT=folder -DPARTS=file -P CheckIncludes.cmake
# Fails on an include that names no file of the project, or one of a part that may not be used there.
cmake_minimum_required(VERSION 3.22)

macro(part name reach files)
  set(reach_of_${name} ${reach})
  foreach(file IN ITEMS ${files})
    set("part_of_${file}" ${name})
    list(APPEND all_files ${file})
  endforeach()
endmacro()
include(${PARTS})

# The build writes these.
set(generated "\\.inc$")

foreach(file IN LISTS all_files)
  set(part ${part_of_${file}})
  cmake_path(GET file PARENT_PATH folder)
  file(STRINGS ${file} includes REGEX "^#include (\"|<atomicheck/)")
  list(TRANSFORM includes REPLACE "^#include .([^\">]*).*" "\\1")
  list(FILTER includes EXCLUDE REGEX "${generated}")
  foreach(include IN LISTS includes)
    set(header "")
    foreach(root ${ROOT}/core ${ROOT}/core/include ${ROOT}/race/include ${ROOT} ${folder})
      if(EXISTS ${root}/${include})
        set(header ${root}/${include})
        break()
      endif()
    endforeach()
    set(used "${part_of_${header}}")
    if(NOT header)
      message(SEND_ERROR "${file} includes ${include}, which is no file of the project.")
    elseif(used AND NOT used IN_LIST reach_of_${part})
      message(SEND_ERROR "${file} includes ${include}, but ${part} may not use ${used}.")
    endif()
  endforeach()
endforeach()
