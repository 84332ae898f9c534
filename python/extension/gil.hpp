#pragma once

#include <nanobind/nanobind.h>
#include <unistd.h>
#include <exception>

namespace treadle::python {

/// Thrown when a signal handler has raised an exception, which the interpreter holds.
struct Interrupted {};

/// Lets other Python threads run while it lives.
class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() { take(); }

  /// Takes the GIL back for `work`.
  template <class Work>
  void with_gil(const Work& work) {
    take();
    std::exception_ptr thrown;
    try {
      work();
    } catch (...) {
      thrown = std::current_exception();
      if (!thrown) sleep_for_ever();
    }
    state_ = PyEval_SaveThread();
    if (thrown) std::rethrow_exception(thrown);
  }

 private:
  // An interpreter that is ending unwinds each daemon thread that asks for the GIL, which in the
  // library would abort the process. Such a thread sleeps instead, as it does from Python 3.14.
  [[noreturn]] static void sleep_for_ever() {
    for (;;) pause();
  }

  void take() const noexcept try { PyEval_RestoreThread(state_); } catch (...) {
    sleep_for_ever();
  }

  PyThreadState* state_ = PyEval_SaveThread();
};

}  // namespace treadle::python
