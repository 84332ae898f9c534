// treadle._core: the library for arrays that the package has checked and converted.
#include <treadle/core/error.hpp>

#include "arrays.hpp"
#include "bindings.hpp"
#include "call.hpp"

namespace treadle::python {
namespace {

template <class Refusal>
void raise_with_row(const char* type_name, const Refusal& refusal) {
  const nb::object type = nb::module_::import_("treadle").attr(type_name);
  PyErr_SetObject(type.ptr(), type(to_python(refusal.what()), refusal.row()).ptr());
}

/// Other exceptions go on to nanobind, for which std::bad_alloc is MemoryError.
void raise_in_python(const std::exception_ptr& thrown, void* /*payload*/) try {
  std::rethrow_exception(thrown);
} catch (const Interrupted&) {
  return;  // the handler's exception is set already
} catch (const NotPositiveDefinite& refusal) {
  raise_with_row("NotPositiveDefinite", refusal);
} catch (const SingularMatrix& refusal) {
  raise_with_row("SingularMatrix", refusal);
} catch (const Error& error) {
  PyErr_SetObject(PyExc_ValueError, to_python(error.what()).ptr());
}

}  // namespace
}  // namespace treadle::python

NB_MODULE(_core, core) {  // NOLINT(performance-unnecessary-value-param): nanobind's signature
  using namespace treadle::python;
  // The interpreter never frees its fork hooks, nor what daemon threads hold.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(raise_in_python);
  ForkGuard::register_with_interpreter();
  Call::register_with_module(core);
  core.attr("version") = TREADLE_VERSION;
  bind_arrays(core);
  bind_factors(core);
  bind_files(core);
  bind_groups(core);
  bind_matrix(core);
  bind_plan(core);
  bind_scans(core);
  bind_solvers(core);
}
