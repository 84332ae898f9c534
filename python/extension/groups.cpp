// Numbers the keys of a scan by group.
#include <treadle/scan/detail/arrays.hpp>

#include "arrays.hpp"
#include "bindings.hpp"
#include "call.hpp"
#include "scan/group_numbers.hpp"

namespace treadle::python {
namespace {

std::int64_t number_bytes(const Input& keys, std::size_t width, const Output& groups, int threads) {
  const Call call({threads});
  detail::check_length("the keys", keys.size(), width * groups.size());
  return detail::number_groups(std::as_bytes(elements<const std::uint8_t>(keys)).data(), width,
                               elements<std::uint64_t>(groups), detail::Team(threads));
}

/// None, or a key that differs from itself. pandas' NA answers that question with itself.
bool is_missing(nb::handle key) {
  if (nb::isinstance<nb::str>(key) || nb::isinstance<nb::int_>(key)) return false;
  if (key.is_none()) return true;
  const nb::object differs = nb::steal(PyObject_RichCompare(key.ptr(), key.ptr(), Py_NE));
  if (!differs.is_valid()) throw nb::python_error();
  // NumPy's False is also its own answer.
  if (differs.is(key)) return !nb::hasattr(key, "dtype");
  return static_cast<bool>(nb::bool_(differs));
}

std::uint64_t hash_of(nb::handle key) {
  if (!nb::isinstance<nb::tuple>(key)) return is_missing(key) ? 0 : detail::mixed(nb::hash(key));
  std::uint64_t hash = 1;
  for (const nb::handle part : nb::borrow<nb::tuple>(key))
    hash = detail::mixed(hash ^ (is_missing(part) ? 0 : nb::hash(part)));
  return hash;
}

bool is_same_part(nb::handle first, nb::handle second) {
  if (first.is(second)) return true;
  const bool is_first_missing = is_missing(first);
  return is_first_missing == is_missing(second) && (is_first_missing || first.equal(second));
}

bool is_same(nb::handle first, nb::handle second) {
  if (!nb::isinstance<nb::tuple>(first) || !nb::isinstance<nb::tuple>(second))
    return is_same_part(first, second);
  const auto left = nb::borrow<nb::tuple>(first);
  const auto right = nb::borrow<nb::tuple>(second);
  bool is_equal = left.size() == right.size();
  for (std::size_t k = 0; is_equal && k < left.size(); ++k)
    is_equal = is_same_part(left[k], right[k]);
  return is_equal;
}

/// Keys are equal as in a dict, but that all missing ones are, also as parts of a tuple.
std::int64_t number_objects(const nb::list& keys, const Output& groups) {
  detail::check_length("the keys", keys.size(), groups.size());
  const std::span<std::uint64_t> hashes = elements<std::uint64_t>(groups);
  auto next = hashes.begin();
  for (const nb::handle key : keys) *next++ = hash_of(key);
  return detail::GroupTable::number(hashes, [&](std::int64_t i, std::int64_t j) {
    return is_same(PyList_GetItem(keys.ptr(), i), PyList_GetItem(keys.ptr(), j));
  });
}

}  // namespace

void bind_groups(nb::module_& core) {
  core.def("number_bytes", number_bytes);
  core.def("number_objects", number_objects);
}

}  // namespace treadle::python
