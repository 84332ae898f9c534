#include "solve/properties.hpp"

#include <fmt/core.h>

#include <tuple>
#include "solve/tuning.hpp"

namespace treadle::detail {
namespace {

std::string structure_of(const Properties& a, bool refined) {
  const char* const symmetric = a.complex ? "Hermitian" : "symmetric";
  const std::string symmetry =
      fmt::format("{}{}{}", a.symmetric && !a.hermitian ? "symmetric but " : "",
                  a.hermitian ? "" : "not ", symmetric);
  if (!a.is_square()) {
    return fmt::format("The matrix has more {} than {}, so x is a least-squares solution{}.",
                       a.is_tall() ? "rows" : "columns", a.is_tall() ? "columns" : "rows",
                       refined ? "" : ", judged on the normal equations");
  }
  if (!a.has_entries) return fmt::format("The operator is said to be {}.", symmetry);
  if (a.statistics.has_one_sign()) {
    return fmt::format("The matrix is {}, with a {} diagonal.", symmetry,
                       a.statistics.sign() > 0 ? "positive" : "negative");
  }
  const auto& [coupled, lone] = std::tie(a.statistics.coupled, a.statistics.lone);
  return fmt::format(
      "The matrix is {}, and its diagonal has {} positive, {} negative and {} zero "
      "entries.",
      symmetry, coupled.positive + lone.positive, coupled.negative + lone.negative,
      coupled.zero + lone.zero);
}

}  // namespace

bool Properties::is_like(const Properties& other) const {
  const auto kind = [](const Properties& a) {
    return std::tuple(a.has_entries, a.hermitian, a.symmetric, a.statistics.sign(),
                      a.statistics.has_one_sign(), a.is_saddle_point(), a.is_neumann(),
                      !a.is_square() && a.has_heavy_rows());
  };
  return kind(*this) == kind(other);
}

std::vector<std::string> Properties::in_words(bool refined) const {
  std::vector<std::string> sentences;
  if (dirichlet_rows > 0) {
    sentences.push_back(fmt::format(
        "Rows with only a diagonal value are eliminated first: {} of {}.", dirichlet_rows, rows));
  }
  sentences.push_back(structure_of(*this, refined));
  if (is_neumann()) sentences.emplace_back("Every row sums to zero, so it is singular.");
  if (!refined && is_square() && row_ratio >= tuning::kRemarkableRowRatio) {
    sentences.push_back(fmt::format(
        "Some rows are {:.0e} times the typical one, so the residual must also be small with "
        "those scaled down.",
        row_ratio));
  }
  return sentences;
}

}  // namespace treadle::detail
