#include "sections/sections.hpp"

namespace {

constexpr const char* kUsage = R"(usage: treadle_bench [-r ROUNDS] [-t THREADS] SECTION [FILE...]

  product     y = A x against MKL, PETSc, Eigen and a plain CSR loop, for large matrices
  assembled   the same, for systems as applications assemble them
  cached      the same, for matrices that fit in cache
  complex     a complex product against MKL
  setup       analysis, update and the size of Matrix
  variants    transposed, float, and four threads a core
  block       eight vectors at once, in either order
  cg          a Jacobi-CG iteration against PETSc's
  solve       set-up and solve with no options against PETSc's best; their peak memory
  automatic   the same to an accurate x, against PARDISO and the best method that can be named
  small-automatic
              the same for small matrices, against PARDISO
  multigrid   by name, against hypre, GAMG and PyAMG (the python3 on PATH)
  multigrid-growth
              its iterations, for pairs of a small and a large file
  factor      a solve by factors against PARDISO and MUMPS; new values; peak memory
  small-factors
              the same against SciPy's splu (the python3 on PATH), and new values against KLU
  least-squares
              by factors, against PARDISO on the normal equations
  update      Solver::update against a new set-up
  growth      the time and memory of a solve, from a file to one with ten times its rows
  iterations  of each named method and preconditioner against PETSc's or SciPy's
  reading     a .mtx file into CSR against SciPy (the python3 on PATH)
  loading     an uncompressed .npz and PETSc file against a copy of it
  memory      the peak of `treadle multiply`
  ranks       y = A x on MPI ranks of one thread, against PETSc
  ranks-cg    a Jacobi-CG iteration on the same
  ranks-solve set-up and solve on the same, and on threads
  product-scaling, solve-scaling, cholesky-scaling
              each on 1, 2, 4 and more threads

These take no file:
  scan        sum scans of 512 MiB against their peers and a copy
  sizes       the same from 16 elements up
  avx2        the same with AVX2 alone
  segments    segmented sums against the plain loop
  sort        radix sort against std::stable_sort
  uses        linear recurrence, compaction and list ranking against plain loops
  across      an element-wise scan across MPI ranks against MPI_Scan
  scan-scaling
              a sum scan on 1, 2, 4 and more threads
)";

}  // namespace

int main(int argc, char** argv) {
  const bench::Sections sections{{"product", bench::product},
                                 {"assembled", bench::assembled},
                                 {"cached", bench::cached},
                                 {"complex", bench::complex_product},
                                 {"setup", bench::setup},
                                 {"variants", bench::variants},
                                 {"block", bench::block},
                                 {"cg", bench::cg},
                                 {"solve", bench::solve},
                                 {"automatic", bench::automatic},
                                 {"small-automatic", bench::small_automatic},
                                 {"multigrid", bench::multigrid},
                                 {"multigrid-growth", bench::multigrid_growth},
                                 {"factor", bench::factor},
                                 {"small-factors", bench::small_factors},
                                 {"least-squares", bench::least_squares},
                                 {"update", bench::update},
                                 {"growth", bench::growth},
                                 {"iterations", bench::iterations},
                                 {"reading", bench::reading},
                                 {"loading", bench::loading},
                                 {"memory", bench::memory},
                                 {"scan", bench::scan},
                                 {"sizes", bench::sizes},
                                 {"avx2", bench::sizes_on_avx2},
                                 {"segments", bench::segments},
                                 {"sort", bench::sort},
                                 {"uses", bench::uses},
                                 {"ranks", bench::ranks},
                                 {"ranks-cg", bench::cg_on_ranks},
                                 {"ranks-solve", bench::ranks_solve},
                                 {"across", bench::across},
                                 {"product-scaling", bench::product_scaling},
                                 {"solve-scaling", bench::solve_scaling},
                                 {"cholesky-scaling", bench::cholesky_scaling},
                                 {"scan-scaling", bench::scan_scaling}};
  return bench::launch(argc, argv, kUsage, sections);
}
