# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(atomicheck-scan ${sources})
target_compile_definitions(atomicheck-scan PRIVATE ATOMICHECK_VERSION="${PROJECT_VERSION}")
target_compile_options(atomicheck-scan PRIVATE ${atomicheck_quick_to_compile})
target_link_libraries(atomicheck-scan PRIVATE atomicheck_cli atomicheck_isa atomicheck_reader ${atomicheck_fmt})
