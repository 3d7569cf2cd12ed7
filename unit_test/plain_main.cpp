// The program that atomicheck_add_checks builds for a downstream project, which need not have
// GoogleTest.

#include "catalog.hpp"
#include "runner/run_program.hpp"

int main(int argc, char** argv) {
  return atomicheck::detail::run_program(argc, argv, atomicheck::detail::make_catalog);
}
