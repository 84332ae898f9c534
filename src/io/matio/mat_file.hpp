// The arrays of numbers in a MATLAB file. Errors give the cause alone.
#pragma once

#include <matio.h>

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace treadle::detail {

/// A sparse or dense array with two dimensions, neither of them 0.
struct MatArray {
  std::string name;  ///< after those of the structs that it lies in, as in Problem.A
  std::int64_t rows;
  std::int64_t cols;
  matvar_t* variable;
};

class MatFile {
 public:
  explicit MatFile(const std::string& path);

  const std::vector<MatArray>& arrays() const { return arrays_; }
  /// Whether a variable or field of any kind has this name.
  bool has(const std::string& name) const { return names_.contains(name); }

  /// Fills in the data of the array's `variable`, and checks its sizes but not its indices.
  void load(const MatArray& array) const;

 private:
  void add(matvar_t* variable, const std::string& name);

  std::unique_ptr<mat_t, decltype(&Mat_Close)> file_{nullptr, Mat_Close};
  std::vector<std::unique_ptr<matvar_t, decltype(&Mat_VarFree)>> variables_;
  std::vector<MatArray> arrays_;
  std::set<std::string> names_;
};

}  // namespace treadle::detail
