#include "solve/facts.hpp"

#include <fmt/core.h>

#include <tuple>

namespace treadle::detail {
namespace {

constexpr double kRemarkableSpread = 1e8;

std::string structure_of(const Facts& a, bool refined) {
  const char* const symmetric = a.complex ? "Hermitian" : "symmetric";
  const std::string symmetry = fmt::format("{}{}", a.hermitian ? "" : "not ", symmetric);
  if (!a.is_square()) {
    return fmt::format("The matrix has more {} than {}, so x is a least-squares solution{}.",
                       a.is_tall() ? "rows" : "columns", a.is_tall() ? "columns" : "rows",
                       refined ? "" : ", judged on the normal equations");
  }
  if (!a.has_entries) return fmt::format("The operator is said to be {}.", symmetry);
  if (a.survey.has_one_sign()) {
    return fmt::format("The matrix is {}, with a {} diagonal.", symmetry,
                       a.survey.sign() > 0 ? "positive" : "negative");
  }
  const auto& [coupled, lone] = std::tie(a.survey.coupled, a.survey.lone);
  return fmt::format(
      "The matrix is {}, and its diagonal has {} positive, {} negative and {} zero "
      "entries.",
      symmetry, coupled.positive + lone.positive, coupled.negative + lone.negative,
      coupled.zero + lone.zero);
}

}  // namespace

bool Facts::is_like(const Facts& other) const {
  const auto kind = [](const Facts& a) {
    return std::tuple(a.has_entries, a.hermitian, a.survey.sign(), a.survey.has_one_sign(),
                      a.is_saddle_point(), a.is_neumann(), !a.is_square() && a.has_heavy_rows());
  };
  return kind(*this) == kind(other);
}

std::vector<std::string> Facts::in_words(bool refined) const {
  std::vector<std::string> sentences;
  if (boundary_rows > 0) {
    sentences.push_back(fmt::format(
        "Rows with only a diagonal value are eliminated first: {} of {}.", boundary_rows, rows));
  }
  sentences.push_back(structure_of(*this, refined));
  if (is_neumann()) sentences.emplace_back("Every row sums to zero, so it is singular.");
  if (!refined && is_square() && row_spread >= kRemarkableSpread) {
    sentences.push_back(fmt::format(
        "Some rows are {:.0e} times the typical one, so the residual must also be small with "
        "those scaled down.",
        row_spread));
  }
  return sentences;
}

}  // namespace treadle::detail
