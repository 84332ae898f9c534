// The factorisation of one dense front against LAPACK's Cholesky, on the same cores.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <treadle/core/buffer.hpp>

#include "direct/dense/front.hpp"
#include "harness/table.hpp"
#include "harness/timing.hpp"
#include "peers/threading.hpp"
#include "sections/sections.hpp"

// Null where the build found no LAPACK.
extern "C" [[gnu::weak]] void dpotrf_(  // NOLINT(*-identifier-naming)
    const char*, const int* n, double* a, const int* lda, int* info, std::size_t);

namespace bench {
namespace {

using treadle::detail::Block;

constexpr int kTargetSize = 6000;

double entry_of(int i, int j) {
  return 1 / (1.0 + std::abs(i - j));
}

/// Leaves D on the diagonal, and L below it.
void factor_front(const Block<double>& a, const treadle::detail::Team& team) {
  std::vector<double> pivots(2 * static_cast<std::size_t>(a.cols));
  const std::vector<double> entries(a.cols, 1);
  factor_ldlt<double>(
      {treadle::detail::Symmetry::definite, {a}, {}, a.rows, pivots.data(), pivots.data() + a.cols},
      {}, entries.data(), team);
}

/// The seconds that `factor` takes, once the last row of L D L' has been checked. Without a `unit`
/// diagonal in L, D is the identity.
template <class Factor>
double factor_afresh(const Block<double>& a, bool unit, const Factor& factor) {
  for (int j = 0; j < a.cols; ++j) {
    for (int i = j; i < a.rows; ++i) a(i, j) = entry_of(i, j);
  }
  const double seconds = seconds_of(factor);
  const int last = a.rows - 1;
  std::vector<double> row(a.cols);
  for (int p = 0; p < a.cols; ++p) {
    const auto l = [&](int i) { return unit && i == p ? 1 : a(i, p); };
    for (int j = p; j < a.rows; ++j) row[j] += l(last) * (unit ? a(p, p) : 1) * l(j);
  }
  for (int j = 0; j < a.cols; ++j) {
    if (!(std::abs(row[j] - entry_of(last, j)) < 1e-13)) throw std::runtime_error("wrong factor");
  }
  return seconds;
}

}  // namespace

void dense(const Settings& settings) {
  fmt::print("Gflop/s of a dense Cholesky factorisation\n");
  Table table("rows");
  for (const int size : {500, 2000, kTargetSize}) {
    const auto stride = static_cast<int>(treadle::detail::stride_of_front<double>(size));
    treadle::Buffer<double> values(stride * size + treadle::detail::kBlockPadding, 0);
    const Block<double> a{values.data(), size, size, stride};
    const auto turn = [&](bool unit, const auto& factor) {
      return take_turn([&](std::int64_t calls) {
        double seconds = 0;
        while (calls-- > 0) seconds += factor_afresh(a, unit, factor);
        return seconds;
      });
    };
    const treadle::detail::Team team(settings.threads);
    std::vector<Contender> contenders{
        {"Treadle", [&] { return turn(true, [&] { factor_front(a, team); }); }}};
    if (dpotrf_ != nullptr) {
      contenders.push_back({"dpotrf", [&] {
                              const ThreadingScope scope({settings.threads, true});
                              int info = 0;
                              return turn(false,
                                          [&] { dpotrf_("L", &size, a.data, &stride, &info, 1); });
                            }});
    }
    const auto seconds = race(contenders, settings.rounds);
    const double gigaflops = std::pow(size, 3) / 3e9;
    const std::string name = std::to_string(size);
    std::vector<Cell> row{{"Treadle", gigaflops / seconds.at("Treadle")}, {"dpotrf", "absent"}};
    if (seconds.contains("dpotrf")) {
      const double ratio = seconds.at("dpotrf") / seconds.at("Treadle");
      row.back().value = gigaflops / seconds.at("dpotrf");
      row.push_back({"speed-up", ratio});
      if (size == kTargetSize) table.note(name, "at the target", ratio);
    }
    table.add(name, row);
  }
  table.conclude("at the target", "Dense Cholesky, speed-up over dpotrf", {.each_at_least = 0.9});
}

}  // namespace bench
