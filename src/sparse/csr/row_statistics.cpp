#include "sparse/csr/row_statistics.hpp"

#include "sparse/formats/candidate.hpp"

namespace treadle::detail {
namespace {

constexpr std::int64_t kSampledRows = 256;

RowCount operator+(const RowCount& a, const RowCount& b) {
  return {a.positive + b.positive, a.negative + b.negative, a.zero + b.zero};
}

template <Scalar T>
void add_row(const Rows<T>& a, std::int64_t i, RowStatistics& survey) {
  T diagonal{};
  Wide<T> sum{};
  double beside = 0;
  for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
    const bool own = a.columns[k] == i;
    sum += Wide<T>(a.values[k]);
    diagonal += own ? a.values[k] : T{};
    beside += own ? 0 : std::abs(a.values[k]);
  }
  const double size = std::abs(diagonal);
  if (!is_finite(sum)) {
    survey.finite &=
        std::all_of(a.values + a.offsets[i], a.values + a.offsets[i + 1], is_finite<T>);
  }
  survey.rows_cancel &= cancels<T>(sum, beside + size, a.length(i));

  RowCount& count = beside == 0 ? survey.lone : survey.coupled;
  const int sign = sign_of(diagonal);
  count.positive += sign > 0 ? 1 : 0;
  count.negative += sign < 0 ? 1 : 0;
  count.zero += sign == 0 ? 1 : 0;
  if (beside == 0 || sign == 0) return;
  const double excess = std::min(1.0, std::abs(sum) / size);
  survey.excess += excess;
  survey.squared_excess += excess * excess;
  survey.deficit += sign * std::real(sum) < 0 ? excess : 0;
}

/// The mean over a sample of rows of part / whole, each summed off the diagonal.
template <Scalar T, class PartAndWhole>
double sampled_share(const Rows<T>& a, const PartAndWhole& weigh) {
  const std::int64_t samples = std::min(kSampledRows, a.rows);
  double shares = 0;
  for (std::int64_t s = 0; s < samples; ++s) {
    const std::int64_t i = sample_at(s, samples, a.rows);
    double parts = 0;
    double wholes = 0;
    for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
      if (a.columns[k] == i) continue;
      const auto [part, whole] = weigh(i, a.columns[k], a.values[k]);
      parts += part;
      wholes += whole;
    }
    shares += wholes == 0 ? 0 : parts / wholes;
  }
  return samples == 0 ? 0 : shares / static_cast<double>(samples);
}

}  // namespace

RowStatistics operator+(const RowStatistics& a, const RowStatistics& b) {
  return {a.coupled + b.coupled, a.lone + b.lone,
          a.excess + b.excess,   a.squared_excess + b.squared_excess,
          a.deficit + b.deficit, a.rows_cancel && b.rows_cancel,
          a.finite && b.finite};
}

double RowStatistics::least_eigenvalue() const {
  const auto rows = static_cast<double>(coupled.all());
  if (rows == 0) return 1;
  const double share = squared_excess == 0 ? 0 : excess * excess / squared_excess / rows;
  // No mesh of this size is slower than a line, nor many slower than a square.
  return std::max(share * excess / rows, rows_cancel ? 1 / rows : 1 / (rows * rows));
}

template <Scalar T>
RowStatistics row_statistics(const Rows<T>& a, const Team& team) {
  return sum_over_rows(a, team, [&](std::int64_t i, std::int64_t end) {
    RowStatistics survey;
    for (; i < end; ++i) add_row(a, i, survey);
    return survey;
  });
}

template <Scalar T>
double skew_share(const StackedRows<T>& a) {
  return sampled_share(a.top, [&](std::int64_t i, std::int64_t j, T value) {
    const T mirror = conjugate(value_at(a, j, i));
    return std::pair(std::abs(value - mirror), std::abs(value) + std::abs(mirror));
  });
}

template <Scalar T>
double opposing_share(const Rows<T>& a) {
  return sampled_share(a, [&](std::int64_t i, std::int64_t, T value) {
    const bool opposes = sign_of(value) == sign_of(value_at(a, i, i));
    return std::pair(opposes ? std::abs(value) : 0, std::abs(value));
  });
}

template <Scalar T>
SaddleSample sample_saddle_point(const Rows<T>& a, int sign) {
  const auto leads = [&](std::int64_t i) { return sign_of(value_at(a, i, i)) == sign; };
  const std::int64_t samples = std::min(kSampledRows, a.rows);
  SaddleSample found;
  for (std::int64_t s = 0; s < samples; ++s) {
    const std::int64_t i = sample_at(s, samples, a.rows);
    if (!leads(i)) continue;
    const std::int64_t in_k = std::ranges::count_if(a.columns_of(i), leads);
    found.has_diagonal_leading_block &= in_k == 1;
    found.complement_terms += std::pow(a.length(i) - in_k, 2) * a.rows / samples;
  }
  return found;
}

TREADLE_INSTANTIATE_FUNCTION(row_statistics);
TREADLE_INSTANTIATE_FUNCTION(sample_saddle_point);
TREADLE_INSTANTIATE_FUNCTION(skew_share);
TREADLE_INSTANTIATE_FUNCTION(opposing_share);

}  // namespace treadle::detail
