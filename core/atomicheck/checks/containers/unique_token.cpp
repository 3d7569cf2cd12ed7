// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <algorithm>

#include "atomicheck/checks/containers/acquisition.hpp"
#include "atomicheck/checks/containers/sequence.hpp"

namespace atomicheck::detail::containers {
namespace {

class TokenRun {
 public:
  enum StepKind : int { create, acquire, release, in_scope };
  using Kind = AcquisitionCall::Kind;

  TokenRun(const Site& site, TokenKind kind, MakeDriver<TokenDriver> make)
      : site_(site), kind_(kind), tokens_(make()), acquirer_(site, *tokens_) {}

  // A host's thread may hold only one token at a time. Sizes are powers of two, since on CUDA
  // acquire() can hang at others (docs/findings.md). On SYCL it hangs at these too.
  Transcript replay(const Sequence& sequence, Model /*model*/) {
    Transcript transcript;
    const int size = start(kind_ >= TokenKind::bounded ? 1 << sequence[0].arguments[0] % 3 : 0,
                           sequence[0].arguments[1] % 2 == 1, transcript);
    std::vector<std::uint64_t> held;
    for (const SequenceStep& step : sequence) {
      const bool keeps = step.kind == acquire;
      if ((keeps || step.kind == in_scope) && std::ssize(held) < (site_.on_host ? 1 : size)) {
        const std::uint64_t token = call(keeps ? Kind::take : Kind::in_scope, 0);
        const char* scoped = kind_ == TokenKind::team
                                 ? "AcquireTeamUniqueToken(tokens, team).value()"
                                 : "AcquireUniqueToken(tokens).value()";
        transcript.call(keeps ? "tokens.acquire()" : scoped, ";  // ", token);
        require_in_range(token, size, transcript);
        transcript.require(std::count(held.begin(), held.end(), token) == 0, "token ", token,
                           " was acquired twice");
        if (keeps) held.push_back(token);
      } else if (step.kind == release && !held.empty()) {
        std::swap(held[step.arguments[0] % held.size()], held.back());
        transcript.call("tokens.release(", held.back(), ");");
        call(Kind::give_back, held.back());
        held.pop_back();
      }
      if (transcript.failed()) return transcript;
    }
    // Global tokens outlive this run.
    for (const std::uint64_t token : held) call(Kind::give_back, token);
    return transcript;
  }

  Transcript race(Random& /*random*/) {
    Transcript transcript;
    // With as many tokens as threads, a host gives each thread its own number.
    const bool is_scarce = site_.on_host && kind_ == TokenKind::bounded;
    const int holders = is_scarce ? site_.space->concurrency() - 1 : 0;
    if (is_scarce && holders < 2)
      throw Unavailable{"a race for fewer tokens than threads needs three threads"};
    const bool is_bounded = !site_.on_host && kind_ >= TokenKind::bounded;
    const int size = start(is_bounded ? Acquirer::device_pool_size : holders, false, transcript);
    const std::vector<Acquisition> acquisitions = acquirer_.race(acquirer_.contenders(), holders);
    transcript.call("// ", acquisitions.size(), " tokens acquired and released in parallel");
    for (const Acquisition& acquisition : acquisitions)
      require_in_range(acquisition.start, size, transcript);
    if (const auto both = held_at_once(acquisitions))
      transcript.require(false, "two held token ", both->first.start, " at once");
    return transcript;
  }

  std::string observe_second_token() {
    tokens_->create(0, false);
    const std::uint64_t first = call(Kind::take, 0);
    const std::uint64_t second = call(Kind::take, 0);
    call(Kind::give_back, first);
    if (second != first) call(Kind::give_back, second);
    return text("a thread that holds a token and acquires again gets ",
                second == first ? "the same one" : "another");
  }

 private:
  int start(int max_size, bool on_instance, Transcript& transcript) {
    const int size = tokens_->create(max_size, on_instance);
    transcript.call("auto tokens = UniqueToken(", max_size == 0 ? "" : text(max_size),
                    max_size != 0 && on_instance ? ", " : "", on_instance ? "space" : "", ");");
    transcript.require(size >= 1 && (max_size == 0 || size <= max_size), "tokens.size() is ", size);
    return size;
  }

  static void require_in_range(std::uint64_t token, int size, Transcript& transcript) {
    transcript.require(token < static_cast<std::uint64_t>(size), "acquire() gave ",
                       static_cast<std::int64_t>(token), ", and size() is ", size);
  }

  std::uint64_t call(Kind kind, std::uint64_t token) { return acquirer_.call(kind, {token}).start; }

  const Site& site_;
  TokenKind kind_;
  std::unique_ptr<TokenDriver> tokens_;
  Acquirer acquirer_;
};

}  // namespace

void add_token_checks(Catalog& catalog, const Site& site, TokenKind kind,
                      MakeDriver<TokenDriver> make) {
  constexpr std::array kinds{"global", "instance", "bounded", "team"};
  const Topic topic = Topic::algorithm("UniqueToken", {Op::compare_exchange, Op::exchange,
                                                       Op::bit_or, Op::bit_and, Op::add, Op::sub});
  const ContainerChecks checks(catalog, site, "unique_token", topic, "int",
                               kinds.at(static_cast<std::size_t>(kind)));
  checks.add_race("race", &TokenRun::race, kind, make);
  SequencePlan plan{{TokenRun::create},
                    {TokenRun::acquire, TokenRun::acquire, TokenRun::release, TokenRun::release,
                     TokenRun::in_scope}};
  if (kind == TokenKind::team) plan = {{TokenRun::create}, {TokenRun::in_scope}, 4};
  Check& sequences = checks.add_sequences<TokenRun>("sequence", plan, kind, make);
  if (kind == TokenKind::bounded && site.token_search_may_hang) sequences.timeout_share = 0.25;
  if (kind != TokenKind::instance) return;
  checks.add("second_token", [=](const Site& own, const Effort& /*effort*/, Random& /*random*/) {
    return Result(Outcome::observed, TokenRun(own, kind, make).observe_second_token());
  });
}

}  // namespace atomicheck::detail::containers
