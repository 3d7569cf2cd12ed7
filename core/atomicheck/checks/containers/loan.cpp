// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/loan.hpp"

#include <algorithm>
#include <iterator>
#include <map>

namespace atomicheck::detail::containers {

std::optional<std::pair<Loan, Loan>> held_at_once(std::vector<Loan> loans) {
  std::sort(loans.begin(), loans.end(),
            [](const Loan& a, const Loan& b) { return a.taken < b.taken; });
  // The latest loans, which are disjoint, by their start.
  std::map<std::uint64_t, Loan> latest;
  for (const Loan& loan : loans) {
    auto earlier = latest.lower_bound(loan.start);
    if (earlier != latest.begin() && std::prev(earlier)->second.overlaps(loan)) --earlier;
    for (; earlier != latest.end() && earlier->second.overlaps(loan);
         earlier = latest.erase(earlier)) {
      if (earlier->second.returned > loan.taken) return std::pair(earlier->second, loan);
    }
    latest.emplace(loan.start, loan);
  }
  return std::nullopt;
}

std::vector<Loan> LoanBench::contenders() const {
  std::vector<Loan> loans(site_.race_size());
  for (int call = 0; !site_.on_host && call < site_.race_size(); ++call) {
    if (call % device_stock >= device_stock * device_stock / site_.race_size())
      loans[call].length = 0;
  }
  return loans;
}

std::vector<Loan> LoanBench::race(const std::vector<Loan>& wanted, int most_holders,
                                  const std::function<void(const LoanRace&)>& launch) {
  const auto count = static_cast<int>(wanted.size());
  const int iterations = most_holders == 0 ? count : std::min(most_holders, count);
  launch({loans_.upload(wanted), clock_.upload({0}), iterations, count / iterations});
  std::vector<Loan> loans = loans_.download();
  loans.resize(count / iterations * iterations);
  std::erase_if(loans, [](const Loan& loan) { return loan.length == 0; });
  return loans;
}

Loan LoanBench::call(bool takes, const Loan& loan, const std::function<void(LoanCall*)>& launch) {
  launch(calls_.upload({{takes, loan}}));
  return calls_.download().front().loan;
}

}  // namespace atomicheck::detail::containers
