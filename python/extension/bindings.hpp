// The parts of treadle._core. _core.pyi states what they offer.
#pragma once

#include <nanobind/nanobind.h>

namespace treadle::python {

void bind_arrays(nanobind::module_& core);
void bind_factors(nanobind::module_& core);
void bind_files(nanobind::module_& core);
void bind_groups(nanobind::module_& core);
void bind_matrix(nanobind::module_& core);
void bind_plan(nanobind::module_& core);
void bind_scans(nanobind::module_& core);
void bind_solvers(nanobind::module_& core);

}  // namespace treadle::python
