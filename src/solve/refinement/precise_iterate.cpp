#include "solve/refinement/precise_iterate.hpp"

#include "solve/stopping.hpp"
#include "sparse/csr/precise_residual.hpp"

namespace treadle::detail {
namespace {

constexpr double kLargest = std::numeric_limits<double>::max();
// Rounding is absolute below this, so no part counts as smaller.
constexpr double kLeast = std::numeric_limits<double>::min();

double unit_for(double size) {
  return power_of_two_below<double>(size);
}

}  // namespace

template <Scalar T>
PreciseIterate<T>::PreciseIterate(const PreciseMatrix<T>& a, const T* b, const T* guess,
                                  bool least_squares)
    : a_(a),
      b_(b),
      least_squares_(least_squares),
      parts_(a.parts.count()),
      x_(a.csr.local.cols),
      r_(a.csr.local.rows),
      terms_(a.csr.local.rows) {
  const auto loads = a.parts.reduce(Side::rows, Largest(), [&](std::int64_t i, int /*part*/) {
    return std::array{magnitude(b[i]) * row_weight(i), magnitude(b[i])};
  });
  for (std::size_t p = 0; p < parts_.size(); ++p) parts_[p].b = loads[p][0];
  change_x([&](std::int64_t j, int p) {
    x_[j] = {guess && loads[p][1] > 0 ? W(guess[j]) : W{}, W{}};
    return 0.0;
  });
}

/// `change(j, part)` sets x(j), and gives the size of its step. Returns the largest, over |x|.
template <Scalar T>
template <class Change>
double PreciseIterate<T>::change_x(const Change& change) {
  const auto sizes = a_.parts.reduce(Side::columns, Largest(), [&](std::int64_t j, int p) {
    const double step = change(j, p);
    return std::array{step, magnitude(x_[j].high)};
  });
  double largest_step = 0;
  double largest_x = 0;
  for (std::size_t p = 0; p < parts_.size(); ++p) {
    const auto [step, x] = sizes[p];
    parts_[p].x = x;
    largest_step = Largest()(largest_step, step / std::max(x, kLeast));
    largest_x = std::max(largest_x, x);
  }
  a_.csr.column_map.update_ghosts(x_.data());
  evaluate(a_.csr.comm().max(largest_x) == 0);
  return a_.csr.comm().max(largest_step);
}

template <Scalar T>
void PreciseIterate<T>::evaluate(bool x_is_zero) {
  const auto take_residual = [&](std::int64_t first, std::int64_t end) {
    for (std::int64_t i = first; i < end; ++i) {
      r_[i] = {W(b_[i]), W{}};
      terms_[i] = magnitude(b_[i]);
    }
    if (!x_is_zero)
      subtract_precisely(a_.csr.local, x_.data(), r_.data(), terms_.data(), first, end);
  };
  if (!a_.has_floating) return measure(take_residual);
  for_rows(a_.csr.local, a_.team, take_residual);
  project_out_constants();
  measure(nullptr);
}

// No x changes the sum of r over a floating part. It is taken out of the rows in proportion to
// their terms, as their rounding would have put it there.
template <Scalar T>
void PreciseIterate<T>::project_out_constants() {
  const auto sums = a_.parts.reduce(Side::rows, std::plus(), [&](std::int64_t i, int /*part*/) {
    return std::array{std::real(r_[i].high), std::imag(r_[i].high), terms_[i]};
  });
  a_.parts.for_each(Side::rows, [&](std::int64_t i, int p) {
    const auto [real, imag, terms] = sums[p];
    if (!a_.floating[p]) return;
    r_[i] = r_[i] + Doubled<W>{from_parts<T>(real, imag) * -ratio(terms_[i], terms), W{}};
  });
}

// The test is of each row against its own terms, so that the units of rows do not matter. Where x
// decays, no iteration gets that far, and nothing is lost by counting x as its largest value. The
// largest terms of the part cap that, so that the units of columns matter little.
template <Scalar T>
void PreciseIterate<T>::measure(const std::function<void(std::int64_t, std::int64_t)>& prepare) {
  const auto of_row = [&](std::int64_t i, int /*part*/) {
    const double r = magnitude(r_[i].high);
    const double weight = row_weight(i);
    return std::array{terms_[i], r, terms_[i] * weight, r * weight};
  };
  const auto sizes = a_.parts.reduce(Side::rows, Largest(), of_row, prepare);
  for (std::size_t p = 0; p < parts_.size(); ++p) {
    const double least = kLeast * std::max(1.0, a_.part_norms[p]);
    parts_[p].terms = std::clamp(sizes[p][0], least, kLargest);
    parts_[p].r = sizes[p][1];
  }
  const std::vector<double> of_gradient =
      least_squares_ ? measure_gradient() : std::vector<double>();
  Measures own;
  for (std::int64_t i = 0; a_.has_unlike_columns && i < r_.size(); ++i) {
    own.componentwise_error =
        std::max(own.componentwise_error, magnitude(r_[i].high) / std::max(terms_[i], kLeast));
  }
  for (std::size_t p = 0; p < parts_.size(); ++p) {
    const Part& part = parts_[p];
    const auto [terms, r, even_terms, even_r] = sizes[p];
    const double load = std::max(part.b, kLeast);
    const double by_rows = even_r / (part.x + load);
    const bool fits = part.x <= std::numeric_limits<Real<T>>::max() && part.r <= kLargest;
    const double of_rows = fits ? Largest()(part.r / part.terms, by_rows) : HUGE_VAL;
    const bool is_orthogonal = least_squares_ && fits && of_gradient[p] < of_rows;
    own = own + Measures{.backward_error = is_orthogonal ? of_gradient[p] : of_rows,
                         .residual_error = of_rows,
                         .gradient_error = least_squares_ ? of_gradient[p] : 0,
                         .misfit = fits ? (even_r + kEpsilon<T> * even_terms) / load : HUGE_VAL,
                         .cancellation = even_terms / load,
                         .largest_r = part.r,
                         .largest_x = std::max(part.x, part.b)};
  }
  measures_ = a_.csr.comm().reduce(own);
}

/// The backward error of A' r = 0 in each part, taken like that of A x = b.
template <Scalar T>
std::vector<double> PreciseIterate<T>::measure_gradient() {
  Values scaled(r_.size());
  a_.parts.for_each(Side::rows, [&](std::int64_t i, int p) {
    const double factor = -1 / unit_for(parts_[p].r);
    scaled[i] = {factor * r_[i].high, factor * r_[i].low};
  });
  gradient_ = Values(x_.size(), {});
  Buffer<double> terms(x_.size());
  const Rows<T> adjoint = rows_of(a_.adjoint);
  for_rows(adjoint, a_.team, [&](std::int64_t first, std::int64_t end) {
    subtract_precisely(adjoint, scaled.data(), gradient_.data(), terms.data(), first, end);
  });
  a_.csr.column_map.accumulate_ghosts(gradient_.data(), std::plus());
  a_.csr.column_map.accumulate_ghosts(terms.data(), std::plus());
  const auto sizes = a_.parts.reduce(Side::columns, Largest(), [&](std::int64_t j, int /*part*/) {
    const double size = magnitude(gradient_[j].high);
    return std::array{terms[j], size, ratio(size, a_.column_norms[j])};
  });
  std::vector<double> errors;
  errors.reserve(sizes.size());
  for (const auto [most_terms, size, by_columns] : sizes) {
    errors.push_back(std::max(by_columns, ratio(size, most_terms)));
  }
  return errors;
}

template <Scalar T>
double PreciseIterate<T>::residual_norm() const {
  const double unit = unit_for(measures_.largest_r);
  const double squares =
      sum_over_rows(a_.csr.local, a_.team, [&](std::int64_t i, std::int64_t end) {
        double sum = 0;
        for (; i < end; ++i) sum += squared(r_[i].high, 1 / unit);
        return sum;
      });
  return std::sqrt(a_.csr.comm().reduce(squares)) * unit;
}

template <Scalar T>
double PreciseIterate<T>::floating_imbalance() const {
  if (!a_.has_floating) return 0;
  const auto sums = a_.parts.reduce(Side::rows, std::plus(), [&](std::int64_t i, int /*part*/) {
    return std::array<double, 3>{std::real(b_[i]), std::imag(b_[i]), magnitude(b_[i])};
  });
  double most = 0;
  for (std::size_t p = 0; p < sums.size(); ++p) {
    const auto [real, imag, whole] = sums[p];
    if (a_.floating[p]) most = std::max(most, ratio(std::hypot(real, imag), whole));
  }
  return a_.csr.comm().max(most);
}

// Parts are scaled by their terms and not by their residuals, which leaves the noise of a part that
// is done as small as it is.
template <Scalar T>
void PreciseIterate<T>::scale_residual(double power, T* r) {
  double level = 0;
  for (const Part& part : parts_) level = std::max(level, ratio(part.r, part.terms));
  level = a_.csr.comm().max(level);
  for (std::size_t p = 0; p < parts_.size(); ++p) {
    const double size = a_.part_norms[p] > 0 ? std::pow(a_.part_norms[p], power) : 1;
    parts_[p].unit = unit_for(parts_[p].terms / size * level);
  }
  a_.parts.for_each(Side::rows, [&](std::int64_t i, int p) {
    r[i] = static_cast<T>(r_[i].high * (1 / parts_[p].unit));
  });
}

template <Scalar T>
void PreciseIterate<T>::scale_gradient(const Real<T>* weights, double unit, T* gradient) const {
  a_.parts.for_each(Side::columns, [&](std::int64_t j, int p) {
    const double factor = unit_for(parts_[p].r) / parts_[p].unit / unit;
    gradient[j] = static_cast<T>(gradient_[j].high * double{weights[j]} * factor);
  });
}

// A constant in a floating part is no correction, and would only grow.
template <Scalar T>
double PreciseIterate<T>::add(const T* correction) {
  std::vector<W> means(parts_.size());
  if (a_.has_floating) {
    const auto sums = a_.parts.reduce(Side::columns, std::plus(), [&](std::int64_t j, int) {
      return std::array<double, 3>{std::real(correction[j]), std::imag(correction[j]), 1};
    });
    for (std::size_t p = 0; p < sums.size(); ++p) {
      if (a_.floating[p]) means[p] = from_parts<T>(sums[p][0], sums[p][1]) / sums[p][2];
    }
  }
  return change_x([&](std::int64_t j, int p) {
    const W step = parts_[p].r > 0 ? (W(correction[j]) - means[p]) * parts_[p].unit : W{};
    x_[j] = x_[j] + Doubled<W>{step, W{}};
    return magnitude(step);
  });
}

template <Scalar T>
void PreciseIterate<T>::assign(const T* x) {
  change_x([&](std::int64_t j, int /*part*/) {
    x_[j] = {W(x[j]), W{}};
    return 0.0;
  });
}

template <Scalar T>
void PreciseIterate<T>::round_to(T* x) const {
  a_.parts.for_each(Side::columns,
                    [&](std::int64_t j, int /*part*/) { x[j] = static_cast<T>(x_[j].high); });
}

TREADLE_INSTANTIATE_CLASS(PreciseIterate);

}  // namespace treadle::detail
