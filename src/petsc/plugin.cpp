// The functions that PETSc calls.
#include <petsc/private/pcimpl.h>

#include "petsc/calls.hpp"
#include "petsc/preconditioner.hpp"
#include "petsc/view.hpp"

namespace treadle::petsc {
namespace {

constexpr const char* kSetCoordinates = "PCSetCoordinates_C";

Pc& state_of(PC pc) {
  return *static_cast<Pc*>(pc->data);
}

/// Has PCSetUp call `set_up` again, though the matrix is the same.
void invalidate(PC pc) {
  pc->setupcalled = {};
}

/// Success clears an earlier failure, so that a program can go on with another system.
void record(PC pc, const Failure& failure) {
  pc->failedreason = failure.reason;
  if (!failure) return;
  if (pc->erroriffailure == PETSC_TRUE) throw Error(failure.message);
  call(PetscInfo(pc, "%s\n", failure.message.c_str()));
}

PetscErrorCode set_up(PC pc) {
  return guarded(ranks_of(pc), "PCSetUp_Treadle",
                 [&] { record(pc, state_of(pc).set_up(pc->mat, pc->pmat)); });
}

/// KSPSolve calls this first, and then gives up if it finds a reason, even that of the last solve.
PetscErrorCode start_solve(PC pc) {
  return guarded(ranks_of(pc), "PCSetUpOnBlocks_Treadle", [&] {
    call(PCSetUp(pc));
    record(pc, state_of(pc).setup_failure());
  });
}

template <Operation kOperation>
PetscErrorCode apply(PC pc, Vec r, Vec z) {
  return guarded(ranks_of(pc), "PCApply_Treadle",
                 [&] { record(pc, state_of(pc).apply(kOperation, r, z)); });
}

PetscErrorCode set_from_options(PC pc, OptionItems items) {
  return guarded(ranks_of(pc), "PCSetFromOptions_Treadle", [&] {
    Options options = state_of(pc).options();
    call(read_options(items, options));
    if (options == state_of(pc).options()) return;
    state_of(pc).set_options(options);
    invalidate(pc);
  });
}

// NOLINTNEXTLINE(readability-non-const-parameter): PETSc's signature
PetscErrorCode set_coordinates(PC pc, PetscInt dimensions, PetscInt count, PetscReal* values) {
  return guarded(ranks_of(pc), "PCSetCoordinates_Treadle", [&] {
    state_of(pc).set_points({{values, values + dimensions * count}, static_cast<int>(dimensions)});
    invalidate(pc);
  });
}

PetscErrorCode view(PC pc, PetscViewer viewer) {
  return guarded(ranks_of(pc), "PCView_Treadle", [&] {
    PetscBool is_text = PETSC_FALSE;
    call(PetscObjectTypeCompare(object(viewer), PETSCVIEWERASCII, &is_text));
    if (is_text == PETSC_FALSE) return;
    for (const std::string& line : describe(state_of(pc).options(), state_of(pc).history()))
      call(PetscViewerASCIIPrintf(viewer, "  %s\n", line.c_str()));
  });
}

PetscErrorCode reset(PC pc) {
  return guarded(ranks_of(pc), "PCReset_Treadle", [&] { state_of(pc).reset(); });
}

PetscErrorCode destroy(PC pc) {
  delete static_cast<Pc*>(pc->data);
  pc->data = nullptr;
  return PetscObjectComposeFunction(object(pc), kSetCoordinates, nullptr);
}

PetscErrorCode create(PC pc) {
  return guarded(ranks_of(pc), "PCCreate_Treadle", [&] {
    pc->data = new Pc;
    pc->ops->setup = set_up;
    pc->ops->setuponblocks = start_solve;
    pc->ops->apply = apply<Operation::plain>;
    pc->ops->applytranspose = apply<Operation::transpose>;
    pc->ops->setfromoptions = set_from_options;
    pc->ops->view = view;
    pc->ops->reset = reset;
    pc->ops->destroy = destroy;
    call(PetscObjectComposeFunction(object(pc), kSetCoordinates, set_coordinates));
  });
}

}  // namespace
}  // namespace treadle::petsc

// NOLINTNEXTLINE(readability-identifier-naming): -dll_append looks for this name
extern "C" PetscErrorCode PetscDLLibraryRegister_treadle_petsc() {
  return PCRegister("treadle", treadle::petsc::create);
}
