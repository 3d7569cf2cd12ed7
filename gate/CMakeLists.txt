# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(atomicheck-gate ${sources})
target_compile_definitions(atomicheck-gate PRIVATE ATOMICHECK_VERSION="${PROJECT_VERSION}")
target_compile_options(atomicheck-gate PRIVATE ${atomicheck_quick_to_compile})
target_link_libraries(atomicheck-gate PRIVATE
  atomicheck_cli atomicheck_defects atomicheck_reader ${atomicheck_fmt} ${atomicheck_json})

# The page's script is these files, in this order.
set(scripts data words dom tables defects findings overview search check kernels run plot benchmarks main)
list(TRANSFORM scripts REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/report/\\0.js")
embed_texts(atomicheck-gate report_script FILES ${scripts})
embed_texts(atomicheck-gate report_style FILES ${CMAKE_CURRENT_SOURCE_DIR}/report/report.css)
