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

/// Of any type: one that differs from itself. pandas' NA answers that question with itself.
bool is_nan(nb::handle key) {
  if (nb::isinstance<nb::str>(key) || nb::isinstance<nb::int_>(key)) return false;
  const nb::object differs = nb::steal(PyObject_RichCompare(key.ptr(), key.ptr(), Py_NE));
  if (!differs.is_valid()) throw nb::python_error();
  return !differs.is(key) && static_cast<bool>(nb::bool_(differs));
}

/// Keys are equal as in a dict, but that all NaNs are.
std::int64_t number_objects(const nb::list& keys, const Output& groups) {
  detail::check_length("the keys", keys.size(), groups.size());
  const std::span<std::uint64_t> hashes = elements<std::uint64_t>(groups);
  auto next = hashes.begin();
  for (const nb::handle key : keys) *next++ = is_nan(key) ? 0 : detail::mixed(nb::hash(key));
  return detail::GroupTable::number(hashes, [&](std::int64_t i, std::int64_t j) {
    const nb::handle first = PyList_GetItem(keys.ptr(), i);
    const nb::handle second = PyList_GetItem(keys.ptr(), j);
    return first.is(second) || first.equal(second) || (is_nan(first) && is_nan(second));
  });
}

}  // namespace

void bind_groups(nb::module_& core) {
  core.def("number_bytes", number_bytes);
  core.def("number_objects", number_objects);
}

}  // namespace treadle::python
