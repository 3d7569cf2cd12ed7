# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
add_self_program(atomicheck-container-tests LIBRARIES atomicheck_containers)
target_compile_options(atomicheck-container-tests PRIVATE ${atomicheck_quick_to_compile})
add_self_suites(atomicheck-container-tests)
