// Between PETSc's error codes and exceptions, in both directions.
#pragma once

#include <petscsys.h>

#include <exception>
#include <memory>
#include <new>
#include <type_traits>

#include <treadle/core/error.hpp>

namespace treadle::petsc {

/// A call of PETSc has failed, and has given its message.
struct FailedCall {
  PetscErrorCode code;
};

inline void call(PetscErrorCode code) {
  if (code != 0) throw FailedCall{code};
}

/// Runs `work`, and makes an error of PETSc's of what it throws. Every function that PETSc calls
/// goes through this, since an exception cannot unwind C.
template <class Work>
PetscErrorCode guarded(MPI_Comm ranks, const char* function, const Work& work) noexcept {
  const auto raise = [&](MPI_Comm sharing, auto code, PetscErrorType type, const char* message) {
    return PetscError(sharing, __LINE__, function, "treadle/petsc/calls.hpp", code, type, "%s",
                      message);
  };
  try {
    work();
    return {};
  } catch (const FailedCall& failure) {
    return raise(PETSC_COMM_SELF, failure.code, PETSC_ERROR_REPEAT, " ");
  } catch (const Error& error) {  // on every rank
    return raise(ranks, PETSC_ERR_LIB, PETSC_ERROR_INITIAL, error.what());
  } catch (const std::bad_alloc&) {
    return raise(PETSC_COMM_SELF, PETSC_ERR_LIB, PETSC_ERROR_INITIAL, "out of memory");
  } catch (const std::exception& error) {
    return raise(PETSC_COMM_SELF, PETSC_ERR_LIB, PETSC_ERROR_INITIAL, error.what());
  }
}

template <class Handle>
PetscObject object(Handle handle) {
  return reinterpret_cast<PetscObject>(handle);
}

template <class Handle>
MPI_Comm ranks_of(Handle handle) {
  return PetscObjectComm(object(handle));
}

struct Dereference {
  template <class Object>
  void operator()(Object* handle) const {
    static_cast<void>(PetscObjectDereference(object(handle)));
  }
};

/// One reference to a Mat, a Vec or the like.
template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Dereference>;

/// A further reference to `handle`, which may be null.
template <class Handle>
Owned<Handle> share(Handle handle) {
  call(PetscObjectReference(object(handle)));
  return Owned<Handle>(handle);
}

}  // namespace treadle::petsc
