#include "solve_vectors.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <treadle/core/error.hpp>

#include "dist/algebra.hpp"
#include "sparse/csr/model_problems.hpp"
#include "sparse/csr/row_statistics.hpp"

namespace treadle::cli {

bool SolveVectors::has_complex() const {
  return is_complex(b) || is_complex(x0) ||
         std::ranges::any_of(near_null, [](const auto& vector) { return is_complex(vector); });
}

void SolveVectors::describe(Summary& summary) const {
  summary.line("b", b_source);
  summary.field("b", b_source);
  summary.field("columns", columns());
}

template <Scalar T>
std::vector<T> SolveVectors::take_near_null(int threads) {
  std::vector<T> all;
  for (std::optional<detail::AnyVector>& vector : near_null) {
    if (!vector) continue;
    const detail::Buffer<T> values = promoted<T>(std::move(*vector), threads);
    all.insert(all.end(), values.begin(), values.end());
  }
  return all;
}

SolveVectors solve_vectors(std::optional<detail::AnyColumns> own_b, std::int64_t rows,
                           std::int64_t cols, const Arguments& arguments) {
  const char* const otherwise = own_b ? "the file's own" : "A times ones";
  SolveVectors given{.b = own_b ? std::move(own_b) : columns_operand(arguments.b, rows, arguments),
                     .x0 = columns_operand(arguments.x0, cols, arguments),
                     .b_source = arguments.b.empty() ? otherwise : arguments.b};
  if (given.x0 && given.x0->count != given.columns()) {
    throw Error(fmt::format("{}: the starting guess has {}, but b has {}", arguments.x0,
                            count_text(given.x0->count, "column"), count_text(given.columns())));
  }
  for (const std::string& path : arguments.near_null) {
    given.near_null.push_back(vector_operand(path, cols, arguments));
  }
  return given;
}

template <Scalar T>
std::vector<T> times_ones(const detail::Rows<T>& a, const detail::Portion& portion,
                          const detail::Team& team) {
  const detail::Ranks& ranks = portion.ranks();
  const std::int64_t rows = ranks.total(a.rows);
  const bool cancels = rows > 0 && rows == ranks.total(own_columns(a, portion)) &&
                       ranks.all(survey_of(a, team).rows_cancel);
  if (!cancels) return row_sums(a, team);
  if (ranks.is_first()) {
    tell(
        "warning: every row sums to zero, so the default b is zero, and so is x; give one with -b");
  }
  return std::vector<T>(a.rows);
}

#define TREADLE_INSTANTIATE(T)                                                       \
  template std::vector<T> SolveVectors::take_near_null(int);                         \
  template std::vector<T> times_ones(const detail::Rows<T>&, const detail::Portion&, \
                                     const detail::Team&);
TREADLE_INSTANTIATE(double)
TREADLE_INSTANTIATE(Complex)

}  // namespace treadle::cli
