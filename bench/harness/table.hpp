#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace bench {

/// What a row calls the matrix of a file.
std::string matrix_name(const std::string& file);

struct Cell {
  std::string column;
  std::variant<double, std::int64_t, std::string> value;
};

/// What a column of ratios must reach.
struct Target {
  std::optional<double> mean_at_least;
  std::optional<double> each_at_least;
  std::optional<double> each_at_most;
  std::optional<double> mean_at_most;
};

/// Prints one row a matrix, as soon as it is measured.
class Table {
 public:
  explicit Table(std::string subject = "matrix") : subject_(std::move(subject)) {}

  /// Every row has the columns of the first.
  void add(const std::string& file, const std::vector<Cell>& cells);

  /// Keeps a number for `conclude`, in a column that is not printed.
  void note(const std::string& name, const std::string& column, double number) {
    numbers_[column].emplace_back(number, name);
  }

  /// Prints the geometric mean and the extremes of a column beside its target, on a line that
  /// starts with "=> ". Prints nothing where no row has the column.
  void conclude(const std::string& column, const std::string& meaning,
                const Target& target = {}) const;

 private:
  std::string subject_;
  bool has_heading_ = false;
  std::map<std::string, std::vector<std::pair<double, std::string>>> numbers_;  // with the matrix
};

}  // namespace bench
