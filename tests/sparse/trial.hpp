#pragma once

#include <gtest/gtest.h>

#include <vector>

#include "sparse/formats/format.hpp"
#include "sparse/random_matrices.hpp"
#include "sparse/reference.hpp"
#include "support/threads.hpp"

namespace treadle::test {

/// A product with its operands and its right answer.
template <class T>
class Trial {
 public:
  Trial(const Csr<T>& a, std::vector<T> x, const MultiplyOptions<T>& options = {})
      : options_(options),
        x_(std::move(x)),
        old_y_(options.beta == T{} ? std::vector<T>(a.rows() * options.vectors, NAN)
                                   : centred_vector<T>(a.rows() * options.vectors, 2)),
        reference_(a, x_, old_y_, options) {}

  std::vector<T> run(const detail::Format<T>& format, int threads,
                     detail::Wide<T>* dot = nullptr) const {
    const std::vector<T> x = transposed(x_, options_.vectors);
    std::vector<T> y = transposed(old_y_, options_.vectors);
    const detail::Operands<T> operands{x.data(),
                                       y.data(),
                                       std::ssize(y) / options_.vectors,
                                       std::ssize(x_) / options_.vectors,
                                       options_.alpha,
                                       options_.beta,
                                       dot != nullptr};
    const detail::Team team(threads);
    if (options_.vectors > 1) {
      format.multiply_block({operands, options_.vectors, options_.order == Order::row_major}, team);
    } else if (const auto result = format.multiply(operands, team); dot != nullptr) {
      *dot = result;
    }
    return transposed(y, operands.rows);
  }

  void expect_right(const detail::Format<T>& format) const {
    EXPECT_TRUE(reference_.matches(run(format, 1)));
  }

  void expect_same_bits_on_any_team(const detail::Format<T>& format) const {
    const std::vector<T> serial = run(format, 1);
    for (const int threads : {3, 7}) {
      const PretendedProcessors processors(threads);
      EXPECT_TRUE(same_bits(run(format, threads), serial)) << threads << " threads";
    }
  }

 private:
  /// Changes the order of a block with that many columns, if the product is to be row-major.
  std::vector<T> transposed(const std::vector<T>& block, std::int64_t columns) const {
    if (options_.order == Order::column_major) return block;
    std::vector<T> result(block.size());
    const std::int64_t rows = std::ssize(block) / columns;
    for (std::int64_t k = 0; k < std::ssize(block); ++k)
      result[k % rows * columns + k / rows] = block[k];
    return result;
  }

  MultiplyOptions<T> options_;
  std::vector<T> x_;
  std::vector<T> old_y_;
  Reference<T> reference_;
};

}  // namespace treadle::test
