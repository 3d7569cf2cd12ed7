// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/pattern/pattern.hpp"

#include <gmock/gmock.h>

#include "atomicheck/support/input_error.hpp"

namespace atomicheck::detail {
namespace {

const std::string long_id =
    "openmp/contention/kokkos/compare_exchange/unsigned_long_long/divergent";

std::string times(int count, const std::string& text) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

// "yes", "no", or the error.
std::string is_found(const std::string& pattern, const std::string& text = long_id) try {
  return Pattern(pattern, "--filter").is_found_in(text) ? "yes" : "no";
} catch (const InputError& error) {
  return error.what();
}

TEST(Pattern, HasTheSyntaxOfEcmascript) {
  for (const char* found :
       {"", "^openmp/", "divergent$", R"(\bkokkos\b)", "^(?!cuda)", "(?=.*long)comp",
        R"((long)_\1)", "k{2}", "[[:alpha:]]+?_", R"(\u006b[^]k)", R"((x)?\1kokkos)"}) {
    EXPECT_EQ(is_found(found), "yes") << found;
  }
  for (const char* absent : {"^kokkos", "^(?!.*long)", R"((long)/\1)", "k{3}", "k[]"})
    EXPECT_EQ(is_found(absent), "no") << absent;
  EXPECT_TRUE(Pattern("a|ab", "").matches("ab"));
  EXPECT_FALSE(Pattern("a|ab", "").matches("abc"));
}

TEST(Pattern, OneThatBacktracksGetsItsAnswer) {
  const Pattern pattern(R"(^(?!cuda)(\w+/?)+/double)", "");
  EXPECT_FALSE(pattern.is_found_in(long_id));
  EXPECT_TRUE(pattern.is_found_in(long_id + "/double/x"));
  EXPECT_FALSE(pattern.is_found_in("cuda/values/double"));
  EXPECT_FALSE(pattern.matches(long_id + "/double/x"));
  EXPECT_TRUE(pattern.matches(long_id + "/double"));
  EXPECT_FALSE(Pattern(R"((\w+/?)+!|open)", "").matches(long_id));
  EXPECT_TRUE(Pattern(R"((\w+/?)+!|open|.*)", "").matches(long_id));
  EXPECT_EQ(is_found(R"((\w+/?)+/double)", std::string(500, 'a')), "no");
  EXPECT_EQ(is_found(times(20, ".*") + '!'), "no");
}

TEST(Pattern, NoneHangsOrOverflowsTheStack) {
  EXPECT_EQ(is_found(times(250, "(") + "kokkos" + times(250, ")")), "yes");
  EXPECT_EQ(is_found(times(2000, "!|") + "kokkos"), "yes");
  // None of these is in the text.
  for (const std::string& pattern : std::vector<std::string>{
           "((a{1000}){1000}){1000}", "(a?){30000}!", "(.?){3000}!", "((|){4000}.)*!",
           "a{99999999999}", times(1300, "(") + '.' + times(1300, ")*") + '!',
           '.' + times(4000, "*") + '!', times(600, "(?=.*") + '!' + times(600, ")"),
           R"(((.*)*)*\2!)"}) {
    EXPECT_THAT(is_found(pattern), ::testing::AnyOf("no", ::testing::StartsWith("--filter: ")));
  }
}

TEST(Pattern, ARefusalNamesItsCause) {
  using ::testing::HasSubstr;
  EXPECT_THAT(is_found("*min*"), HasSubstr("'*min*' is not a regular expression"));
  EXPECT_THAT(is_found("*min*"), HasSubstr("write .* for any text"));
  EXPECT_THAT(is_found("((a{1000}){1000}){1000}"), HasSubstr("is too complex"));
  EXPECT_THAT(is_found(R"(((.*)*)*\2\d)"), HasSubstr("too many steps"));
  EXPECT_THAT(is_found(times(2040, "(") + times(2040, ")")), HasSubstr("too deeply nested"));
  EXPECT_THAT(is_found(std::string(4097, 'a')), HasSubstr("longer than 4096"));
}

}  // namespace
}  // namespace atomicheck::detail
