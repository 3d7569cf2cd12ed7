#include "catalog.hpp"
#include "gtest_adapter.hpp"

int main(int argc, char** argv) {
  return atomicheck::detail::run_as_google_tests(argc, argv, atomicheck::detail::make_catalog);
}
