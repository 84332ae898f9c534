#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace treadle {

/// Bad input or misuse. The message names the cause and, for a file, its name and line.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A pivot of a Cholesky factor was negative, zero, or lost in the rounding of its diagonal entry.
class NotPositiveDefinite : public Error {
 public:
  NotPositiveDefinite(const std::string& message, std::int64_t row) : Error(message), row_(row) {}

  /// Of the caller's matrix, counted from 0.
  std::int64_t row() const { return row_; }

 private:
  std::int64_t row_;
};

/// The matrix is singular to working precision.
class SingularMatrix : public Error {
 public:
  SingularMatrix(const std::string& message, std::int64_t row) : Error(message), row_(row) {}

  /// One that depends on others, in the caller's matrix and counted from 0.
  std::int64_t row() const { return row_; }

 private:
  std::int64_t row_;
};

}  // namespace treadle
