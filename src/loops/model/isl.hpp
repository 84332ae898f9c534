// isl, and the few operations that its C++ interface lacks.
#pragma once

#include <isl/constraint.h>
#include <isl/cpp.h>
#include <isl/mat.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace treadle::loops {

/// Owns isl's context, so it must outlive every set and map.
class IslContext {
 public:
  IslContext();

  isl::ctx get() const { return context_.get(); }
  /// From now on, isl throws once it has done that many operations.
  void allow(std::int64_t operations) const;
  /// Ends the allowance at once. Another thread may call it.
  void interrupt() const;
  bool is_exhausted() const;

 private:
  std::unique_ptr<isl_ctx, void (*)(isl_ctx*)> context_;
};

/// Every value of the parameters.
isl::set anything(isl::ctx ctx);
isl::pw_aff number(isl::ctx ctx, std::int64_t value);
isl::pw_aff parameter(isl::ctx ctx, const std::string& name);
std::vector<std::string> parameters_of(const isl::set& set);

/// Dimension `index` of the points of a set with this space.
isl::aff coordinate(const isl::space& space, int index);
/// The value of a function that is one constant wherever it is defined.
std::optional<std::int64_t> constant_of(const isl::pw_aff& function);
/// The least and the greatest of a dimension, as functions of the parameters.
isl::pw_aff least(const isl::set& set, int index);
isl::pw_aff greatest(const isl::set& set, int index);
/// Where an integer type holds the value.
isl::set within_type(const isl::pw_aff& value, int bits, bool is_unsigned);

/// A superset without strides or existential variables, which is far cheaper to work with.
isl::set shadow(const isl::set& set);

/// Those pairs whose first `count` dimensions are equal.
isl::map agreeing(isl::map pairs, int count);

/// A point of a set, with the parameters as small as they can be without being negative.
struct Sample {
  explicit Sample(const isl::set& set);

  std::vector<std::pair<std::string, std::int64_t>> parameters;
  std::vector<std::int64_t> coordinates;
};

}  // namespace treadle::loops
