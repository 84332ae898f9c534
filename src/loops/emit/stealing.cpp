#include "loops/emit/stealing.hpp"

#include <fmt/core.h>

#include "loops/emit/pragmas.hpp"
#include "loops/plan/tuning.hpp"

namespace treadle::loops {
namespace {

// Each thread takes its own chunks forwards, and then all others backwards, so that a thief comes
// to a share at the end that its owner reaches last.
constexpr const char* kFindShare = R"(long tl_first_chunk = 0, tl_own_chunks = 0;
#pragma omp for schedule(static) nowait
for (long tl_chunk = 0; tl_chunk < {0}; tl_chunk++)
    if (tl_own_chunks++ == 0) tl_first_chunk = tl_chunk;)";
constexpr const char* kClaim =
    R"(const long tl_chunk = (tl_first_chunk + (tl_turn < tl_own_chunks ? tl_turn : tl_own_chunks + {0} - 1 - tl_turn)) % {0};
if (__atomic_load_n(tl_claimed + tl_chunk, __ATOMIC_RELAXED) ||
    __atomic_exchange_n(tl_claimed + tl_chunk, 1, __ATOMIC_RELAXED)) continue;
const long tl_from = tl_chunk * tl_iterations / {0}, tl_to = (tl_chunk + 1) * tl_iterations / {0};)";

}  // namespace

Lines print_with_stealing(Scope scope, const Counting& counting,
                          const std::function<Lines(const Scope&)>& print_body) {
  scope.has_threads = true;
  const Counting chunk{counting.name, counting.first + Sum("tl_from") * counting.step,
                       counting.first + (Sum("tl_to") + -1) * counting.step, counting.step};
  Lines turn = lines_of(fmt::format(kClaim, tuning::kChunks), "");
  turn += governed(chunk.header(), print_body(scope));
  Lines thread = lines_of(fmt::format(kFindShare, tuning::kChunks), "");
  thread +=
      braced(fmt::format("for (long tl_turn = 0; tl_turn < {}; tl_turn++)", tuning::kChunks), turn);

  Lines lines{
      fmt::format("const long tl_iterations = {};", (counting.steps() + 1).text()),
      fmt::format("char tl_claimed[{}] = {{0}};", tuning::kChunks),
      "#pragma omp parallel" + reduction_clauses(scope.loop()) + if_clause(scope, scope.loop())};
  return braced("", lines += braced("", thread));
}

}  // namespace treadle::loops
