// Every candidate format for a matrix is built and checked, not only the one that would win.
#include <gmock/gmock.h>

#include <numeric>
#include <set>

#include "sparse/csr/assemble.hpp"
#include "sparse/csr/symmetry.hpp"
#include "sparse/formats/clusters.hpp"
#include "sparse/formats/merge_csr.hpp"
#include "sparse/plan.hpp"
#include "sparse/random_matrices.hpp"
#include "sparse/reference.hpp"
#include "sparse/trial.hpp"
#include "support/instruction_sets.hpp"
#include "support/threads.hpp"

namespace treadle::test {
namespace {

using detail::Format;
using detail::Team;

struct Case {
  const char* name;
  Shape (*shape)();
  Values values;
  const char* must_include;  // the format that the case is there for
};

template <int kSize>
Shape mesh() {
  return mirrored(blocked(band(900 / kSize, 900 / kSize, 12, 60, kSize), kSize, 0.7, kSize));
}

Shape grid() {
  return stencil(37, 9, 7);
}

Shape arrow() {
  Shape shape{20'000, 20'000};
  for (int k = 0; k < 20'000; ++k) {
    shape.add(k, k);
    shape.add(7, k);
  }
  return mirrored(shape);
}

Shape tall_diagonals() {
  Shape shape{1003, 710};
  for (int k = 0; k < 1003; ++k) {
    for (const int offset : {-400, -3, 0, 1, 33}) shape.add(k, k + offset);
  }
  return shape;
}

constexpr auto kCases = std::to_array<Case>({
    {"constant_stencil", grid, Values::by_diagonal, "diagonals"},
    {"symmetric_stencil", grid, Values::symmetric, "symmetric-diagonals"},
    {"stencil_of_few_values", grid, Values::few, "slices+dictionary"},
    {"tall_diagonals", tall_diagonals, Values::random, "diagonals"},
    {"runs_among_loose_rows", [] { return joined(grid(), band(2331, 2331, 1, 30'000, 1)); },
     Values::by_diagonal, "slices"},
    {"band", [] { return band(3001, 2999, 20, 200, 2); }, Values::random, "slices"},
    {"long_rows", [] { return band(60, 4000, 400, 2000, 3); }, Values::few, "slices+dictionary"},
    {"far_columns", [] { return band(1500, 150'001, 12, 45'000, 4); }, Values::random, "slices"},
    {"arrow", arrow, Values::symmetric, "symmetric-blocks-2x2"},
    {"power_law", [] { return power_law(3001, 5003, 20'000, 5); }, Values::random, "panels"},
    {"graph", [] { return power_law(2003, 2003, 15'000, 6); }, Values::uniform,
     "panels+dictionary"},
    {"blocks_2", mesh<2>, Values::symmetric, "symmetric-blocks-2x2"},
    {"blocks_3", mesh<3>, Values::symmetric, "symmetric-blocks-3x3"},
    {"blocks_4", mesh<4>, Values::symmetric, "symmetric-blocks-4x4"},
    {"blocks_5", mesh<5>, Values::symmetric, "symmetric-blocks-5x5"},
    {"blocks_6", mesh<6>, Values::symmetric, "symmetric-blocks-6x6"},
    {"short_nodes", [] { return constrained(blocked(stencil(7, 6, 5), 4, 1, 1), 11); },
     Values::symmetric, "symmetric-blocks-4x4"},
    {"wide_blocks", [] { return blocked(band(301, 503, 9, 40, 7), 3, 1, 7); }, Values::random,
     "blocks-3x3"},
    {"one_entry", [] { return stencil(1, 1, 1); }, Values::random, "slices"},
    {"one_row", [] { return band(1, 301, 900, 300, 8); }, Values::random, "slices"},
    {"one_column", [] { return band(301, 1, 2, 0, 9); }, Values::random, "slices"},
});

/// With CSR, and with clusters however small the matrix is. They borrow both arguments.
template <class T>
auto candidates_for(const Csr<T>& a, const std::vector<detail::Coding<T>>& codings) {
  auto candidates = all_candidates(detail::rows_of(a), codings, Team(2));
  std::erase_if(candidates, [](const auto& candidate) { return candidate.name == "clusters"; });
  candidates.push_back(
      {.name = "csr", .build = [&](const Team&) { return detail::make_merge_csr(a); }});
  if (fits_clusters(detail::rows_of(a), Team(2))) {
    candidates.push_back({.name = "clusters", .build = [&](const Team& team) {
                            return make_clusters(detail::rows_of(a), team);
                          }});
  }
  return candidates;
}

/// Calls `check(format)` for each format that can hold `a`, and returns their names.
template <class T, class Check>
std::set<std::string> for_each_format(const Csr<T>& a, const Check& check) {
  const Team team(2);
  const auto rows = detail::rows_of(a);
  const bool symmetric =
      a.rows() == a.cols() && !find_asymmetry(rows, detail::Mirror::stored, team);
  const auto codings = possible_codings(rows, team);
  std::set<std::string> names;
  for (const auto& candidate : candidates_for(a, codings)) {
    if (candidate.needs_symmetry && !symmetric) continue;
    // Blocks that are nearly all padding are slow to test, and the small cases cover them.
    if (candidate.name.find("blocks") != std::string::npos &&
        candidate.bytes > 1e6 + 24.0 * a.nonzeros())
      continue;
    SCOPED_TRACE(candidate.name + (sizeof(T) == 4 ? " of float" : " of double"));
    check(*candidate.build(team));
    names.insert(candidate.name);
  }
  return names;
}

template <class T>
std::set<std::string> check_products(const Csr<T>& a) {
  const Trial<T> plain(a, centred_vector<T>(a.cols(), 1));
  const Trial<T> scaled(a, centred_vector<T>(a.cols(), 1), {.alpha = -2});
  const Trial<T> several(a, centred_vector<T>(3 * a.cols(), 1),
                         {.alpha = 0.5, .beta = -3, .vectors = 3});
  const Trial<T> side_by_side(a, centred_vector<T>(3 * a.cols(), 1),
                              {.alpha = 0.5, .beta = -3, .vectors = 3, .order = Order::row_major});
  return for_each_format(a, [&](const Format<T>& format) {
    side_by_side.expect_right(format);
    on_each_instruction_set([&] {
      for (const Trial<T>* trial : {&plain, &scaled, &several}) trial->expect_right(format);
      plain.expect_same_bits_on_any_team(format);
    });
    several.expect_same_bits_on_any_team(format);
    EXPECT_TRUE(identical(format.to_csr(Team(3)), a));
  });
}

class Formats : public ::testing::TestWithParam<Case> {
 protected:
  template <class T = double>
  Csr<T> matrix(unsigned seed = 1) const {
    return filled<T>(shape_, GetParam().values, seed);
  }

  Shape shape_ = GetParam().shape();
};

TEST_P(Formats, MatchThePlainProductWithTheSameBitsOnAnyTeam) {
  EXPECT_THAT(check_products(matrix<double>()), ::testing::Contains(GetParam().must_include));
  EXPECT_THAT(check_products(matrix<float>()), ::testing::Contains(GetParam().must_include));
}

TEST_P(Formats, TakeBlocksOfEachWidthInEitherOrder) {
  const auto a = matrix();
  auto x = centred_vector<double>(15 * a.cols(), 1);
  for (std::size_t j = 0; j < x.size(); j += 401) x[j] = INFINITY;
  for (const Order order : {Order::column_major, Order::row_major}) {
    const Trial<double> trial(a, x, {.vectors = 15, .order = order});
    for_each_format(a, [&](const Format<double>& format) {
      trial.expect_right(format);
      if (order == Order::row_major) trial.expect_same_bits_on_any_team(format);
    });
  }
}

TEST_P(Formats, TakeWholeGroupsOfVectorsOnEachInstructionSet) {
  const auto a = matrix<float>();
  const Trial<float> trial(a, centred_vector<float>(12 * a.cols(), 1),
                           {.alpha = 0.5, .beta = -3, .vectors = 12, .order = Order::row_major});
  for_each_format(a, [&](const Format<float>& format) {
    on_each_instruction_set([&] { trial.expect_right(format); });
  });
}

TEST_P(Formats, FuseTheDotProduct) {
  shape_.rows = shape_.cols = std::max(shape_.rows, shape_.cols);
  const auto a = matrix();
  const auto x = centred_vector<double>(a.cols(), 1);
  const Trial<double> trial(a, x);
  for_each_format(a, [&](const Format<double>& format) {
    on_each_instruction_set([&] {
      double serial = 0;
      double threaded = 0;
      const auto y = trial.run(format, 1, &serial);
      EXPECT_TRUE(same_bits(y, trial.run(format, 1)));
      EXPECT_NEAR(serial, std::inner_product(x.begin(), x.end(), y.begin(), 0.0), 1e-9);
      trial.run(format, 3, &threaded);
      EXPECT_EQ(threaded, serial);
    });
  });
}

TEST_P(Formats, KeepInfinitiesInTheirOwnRows) {
  auto a = matrix();
  auto x = centred_vector<double>(a.cols(), 1);
  for (std::size_t j = 0; j < x.size(); j += 41) x[j] = j % 3 == 2 ? NAN : INFINITY;
  for (const bool infinite_entries : {false, true}) {
    if (infinite_entries) std::ranges::replace(a.values(), double{a.values()[0]}, double{INFINITY});
    const Trial<double> trial(a, x, {.alpha = 2});
    for_each_format(a, [&](const Format<double>& format) {
      on_each_instruction_set([&] { trial.expect_right(format); });
    });
  }
}

TEST_P(Formats, TakeNewValuesOfTheSameKind) {
  const auto next = matrix(2);
  for_each_format(matrix(1), [&](Format<double>& format) {
    // Among few values, a short diagonal may be constant by chance.
    const bool taken = format.update_values(detail::rows_of(next), Team(3));
    EXPECT_TRUE(taken ? identical(format.to_csr(Team(1)), next) : GetParam().values == Values::few);
  });
}

/// `a` with one entry moved to another place, or as it is if that place is taken.
Csr<double> with_entry_moved(const Csr<double>& a, std::int64_t k, int down, int right) {
  std::vector<std::int32_t> rows;
  for (std::int32_t i = 0; i < a.rows(); ++i) rows.resize(a.offsets()[i + 1], i);
  std::vector<std::int32_t> columns(a.columns().begin(), a.columns().end());
  rows[k] = static_cast<std::int32_t>((rows[k] + down) % a.rows());
  columns[k] = static_cast<std::int32_t>((columns[k] + right) % a.cols());
  auto moved = Csr<double>::from_triplets(a.rows(), a.cols(), rows, columns, a.values());
  return moved.nonzeros() == a.nonzeros() ? moved : a;
}

TEST_P(Formats, RefuseWhatTheyCannotHoldExactly) {
  const auto a = matrix();
  std::vector<Csr<double>> others{filled<double>(shape_, Values::random, 3)};
  for (const std::int64_t k : {std::int64_t{0}, a.nonzeros() / 2, a.nonzeros() - 1}) {
    others.push_back(with_entry_moved(a, k, 0, 2));
    others.push_back(with_entry_moved(a, k, 1, 0));
    others.push_back(a);
    others.back().values()[k] = 12.5;
  }
  for (const auto& other : others) {
    for_each_format(a, [&](Format<double>& format) {
      EXPECT_TRUE(!format.update_values(detail::rows_of(other), Team(2)) ||
                  identical(format.to_csr(Team(1)), other));
    });
  }
}

INSTANTIATE_TEST_SUITE_P(All, Formats, ::testing::ValuesIn(kCases),
                         [](const auto& instance) { return instance.param.name; });

// The cases above have too few parts for seven threads. Panels and chunks need 2^19 entries.
TEST(LargeFormats, AreBuiltAndMultipliedWithTheSameBitsOnAnyTeam) {
  const auto a = filled<double>(stencil(44, 42, 42), Values::symmetric);
  const Trial<double> trial(a, centred_vector<double>(a.cols(), 1));
  const auto codings = possible_codings(detail::rows_of(a), Team());
  const auto candidates = candidates_for(a, codings);
  for (const std::string name : {"csr", "diagonals", "symmetric-diagonals", "blocks-2x2",
                                 "symmetric-blocks-2x2", "slices", "panels", "clusters"}) {
    SCOPED_TRACE(name);
    const auto candidate = std::ranges::find(candidates, name, &detail::Candidate<double>::name);
    ASSERT_NE(candidate, candidates.end());
    same_bits_on_any_team([&](int threads) {
      const auto format = candidate->build(Team(threads));
      if (threads == 1) trial.expect_right(*format);
      double dot = 0;
      std::vector<double> y;
      on_threads(threads, [&] { y = trial.run(*format, threads, &dot); });
      y.push_back(dot);
      return y;
    });
  }
}

TEST(LargeFormats, PanelsSpanSeveralTilesAndRunOutOfSlots) {
  const auto a = filled<double>(
      joined(band(150'001, 200'003, 2, 99'999, 1), band(20, 200'003, 30'000, 99'999, 2)),
      Values::random);
  EXPECT_THAT(check_products(a), ::testing::Contains("panels"));
}

TEST(LargeFormats, SymmetricBuffersSpanSeveralChunks) {
  const auto a =
      filled<float>(constrained(mirrored(blocked(band(2503, 2503, 16, 1500, 1), 3, 1, 1)), 17),
                    Values::symmetric);
  EXPECT_THAT(check_products(a), ::testing::Contains("symmetric-blocks-3x3"));
}

}  // namespace
}  // namespace treadle::test
