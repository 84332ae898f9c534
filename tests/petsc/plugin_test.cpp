// Run with -dll_append libtreadle_petsc.so -pc_type treadle. No test returns early, since that
// would leave the other ranks waiting.
#include <gmock/gmock.h>
#include <petscksp.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace {

using testing::HasSubstr;

constexpr PetscInt kSide = 18;
constexpr PetscInt kNodes = kSide * kSide;
constexpr double kAccurate = 1e-8;

std::string last_error;

PetscErrorCode keep_message(MPI_Comm /*ranks*/, int /*line*/, const char* /*function*/,
                            const char* /*file*/, PetscErrorCode code, PetscErrorType type,
                            const char* message, void* /*context*/) {
  if (type == PETSC_ERROR_INITIAL) last_error = message;
  return code;
}

void ok(PetscErrorCode code) {
  EXPECT_EQ(code, 0) << last_error;
}

/// A grid of nodes. With one unknown each they are joined by conductors, and with two by the bars
/// of a truss.
struct Grid {
  PetscInt unknowns = 1;
  bool is_held = true;  ///< along one side; otherwise the matrix is singular
  double drift = 0;     ///< makes it unsymmetric
  bool rank_0_is_idle = false;
};

class Plugin : public testing::Test {
 protected:
  Plugin() { ok(PetscOptionsCreate(&own_options)); }
  ~Plugin() override {
    release();
    ok(PetscOptionsDestroy(&own_options));
  }

  void assemble(const Grid& grid = {}) {
    release();
    int rank = 0;
    int ranks = 0;
    MPI_Comm_rank(PETSC_COMM_WORLD, &rank);
    MPI_Comm_size(PETSC_COMM_WORLD, &ranks);
    const int idle = grid.rank_0_is_idle && ranks > 1 ? 1 : 0;
    first_ = kNodes * std::max(rank - idle, 0) / (ranks - idle);
    end_ = kNodes * (rank + 1 - idle) / (ranks - idle);
    const PetscInt rows = (end_ - first_) * grid.unknowns;
    ok(MatCreate(PETSC_COMM_WORLD, &a));
    ok(MatSetSizes(a, rows, rows, PETSC_DETERMINE, PETSC_DETERMINE));
    ok(MatSetBlockSize(a, grid.unknowns));
    ok(MatSetType(a, MATAIJ));
    ok(MatSeqAIJSetPreallocation(a, 18, nullptr));
    ok(MatMPIAIJSetPreallocation(a, 18, nullptr, 18, nullptr));
    for (PetscInt node = first_; node < end_; ++node) add_node(grid, node);
    ok(MatAssemblyBegin(a, MAT_FINAL_ASSEMBLY));
    ok(MatAssemblyEnd(a, MAT_FINAL_ASSEMBLY));
    ok(MatCreateVecs(a, &x, &b));
    ok(VecDuplicate(x, &exact));
    ok(VecSetRandom(exact, nullptr));
  }

  /// A new KSP, with these options beside those of the command line.
  void configure(const std::string& options) {
    ok(KSPDestroy(&ksp));
    ok(PetscOptionsClear(own_options));
    ok(KSPCreate(PETSC_COMM_WORLD, &ksp));
    ok(KSPGetPC(ksp, &pc));
    ok(KSPSetOperators(ksp, a, a));
    ok(KSPSetFromOptions(ksp));
    add_options(options);
  }

  void add_options(const std::string& options) {
    ok(PetscOptionsInsertString(own_options, options.c_str()));
    ok(PetscOptionsPush(own_options));
    ok(KSPSetFromOptions(ksp));
    ok(PetscOptionsPop());
  }

  /// Solves for `exact`, and returns the largest error.
  double solve(bool transposed = false) {
    ok((transposed ? MatMultTranspose : MatMult)(a, exact, b));
    ok((transposed ? KSPSolveTranspose : KSPSolve)(ksp, b, x));
    if (reason() < 0) return INFINITY;
    PetscReal error = 0;
    ok(VecAXPY(x, -1, exact));
    ok(VecNorm(x, NORM_INFINITY, &error));
    return error;
  }

  KSPConvergedReason reason() const {
    KSPConvergedReason reason{};
    ok(KSPGetConvergedReason(ksp, &reason));
    return reason;
  }

  PetscInt iterations() const {
    PetscInt count = 0;
    ok(KSPGetIterationNumber(ksp, &count));
    return count;
  }

  /// What -ksp_view prints, on every rank.
  std::string view() const {
    const std::string file = testing::TempDir() + "view" + std::to_string(getpid());
    PetscViewer viewer = nullptr;
    ok(PetscViewerASCIIOpen(PETSC_COMM_WORLD, file.c_str(), &viewer));
    ok(KSPView(ksp, viewer));
    ok(PetscViewerDestroy(&viewer));
    std::ostringstream contents;
    contents << std::ifstream(file).rdbuf();
    unlink(file.c_str());
    std::string text = contents.str();
    text.resize(1 << 14);
    MPI_Bcast(text.data(), static_cast<int>(text.size()), MPI_CHAR, 0, PETSC_COMM_WORLD);
    return text.substr(0, text.find('\0'));
  }

  std::vector<PetscReal> points() const {
    std::vector<PetscReal> all;
    for (PetscInt node = first_; node < end_; ++node) {
      all.push_back(node % kSide);
      all.push_back(std::floor(static_cast<PetscReal>(node) / kSide));
    }
    return all;
  }

  /// The constants, or the rigid motions of a truss. The matrix keeps them.
  MatNullSpace attach(PetscErrorCode (*set)(Mat, MatNullSpace)) {
    PetscInt unknowns = 0;
    ok(MatGetBlockSize(a, &unknowns));
    MatNullSpace space = nullptr;
    if (unknowns == 1) {
      ok(MatNullSpaceCreate(PETSC_COMM_WORLD, PETSC_TRUE, 0, nullptr, &space));
    } else {
      PetscScalar* values = nullptr;
      ok(VecGetArray(x, &values));
      std::ranges::copy(points(), values);
      ok(VecRestoreArray(x, &values));
      ok(MatNullSpaceCreateRigidBody(x, &space));
    }
    ok(set(a, space));
    ok(PetscObjectDereference(reinterpret_cast<PetscObject>(space)));
    return space;
  }

  Mat a = nullptr;
  Vec x = nullptr;
  Vec b = nullptr;
  Vec exact = nullptr;
  KSP ksp = nullptr;
  PC pc = nullptr;
  PetscOptions own_options = nullptr;

 private:
  void add_node(const Grid& grid, PetscInt node) const {
    const PetscInt n = grid.unknowns;
    const auto add = [&](PetscInt other, std::array<double, 2> along, double weight) {
      for (PetscInt i = 0; i < n * n; ++i) {
        const double value = n == 1 ? weight : weight * along[i / n] * along[i % n];
        ok(MatSetValue(a, node * n + i / n, other * n + i % n, value, ADD_VALUES));
      }
    };
    for (const int dx : {-1, 0, 1}) {
      for (const int dy : {-1, 0, 1}) {
        const PetscInt column = node % kSide + dx;
        const PetscInt row = node / kSide + dy;
        const bool is_inside = column >= 0 && column < kSide && row >= 0 && row < kSide;
        const std::array<double, 2> along{1.0 * dx, 1.0 * dy};
        const double weight = 1 + grid.drift * dx;
        if (is_inside || (column < 0 && grid.is_held)) add(node, along, weight);
        if (is_inside) add(row * kSide + column, along, -weight);
      }
    }
  }

  void release() {
    ok(KSPDestroy(&ksp));
    ok(MatDestroy(&a));
    for (Vec* vector : {&x, &b, &exact}) ok(VecDestroy(vector));
  }

  PetscInt first_ = 0;
  PetscInt end_ = 0;
};

TEST_F(Plugin, SolvesAloneOrInOneIteration) {
  assemble();
  for (const char* options : {"-ksp_type preonly", "", "-ksp_type cg", "-ksp_type fgmres"}) {
    configure(options);
    EXPECT_LT(solve(), kAccurate) << options;
    EXPECT_EQ(iterations(), 1) << options;
  }
  EXPECT_THAT(view(), testing::AllOf(HasSubstr("type: treadle"), HasSubstr("solve: converged")));
}

TEST_F(Plugin, TakesEveryFormatOfMatrix) {
  for (const char* type : {MATBAIJ, MATSBAIJ, MATNEST}) {
    assemble({.unknowns = 2});
    Mat aij = a;
    ok(MatSetOption(aij, MAT_SYMMETRIC, PETSC_TRUE));
    ok(std::string(type) == MATNEST
           ? MatCreateNest(PETSC_COMM_WORLD, 1, nullptr, 1, nullptr, &aij, &a)
           : MatConvert(aij, type, MAT_INITIAL_MATRIX, &a));
    ok(MatDestroy(&aij));
    configure("-ksp_type preonly");
    EXPECT_LT(solve(), kAccurate) << type;
  }
}

TEST_F(Plugin, ServesInsideOtherPreconditioners) {
  assemble({.unknowns = 2});
  for (const char* options :
       {"-pc_type bjacobi -sub_pc_type treadle -sub_pc_treadle_method lu",
        "-pc_type fieldsplit -fieldsplit_pc_type treadle -fieldsplit_pc_treadle_method lu"}) {
    configure(std::string("-ksp_rtol 1e-12 -ksp_gmres_restart 200 ") + options);
    ok(PetscOptionsPush(own_options));  // the inner ones read theirs as they are set up
    EXPECT_LT(solve(), kAccurate) << options;
    ok(PetscOptionsPop());
    EXPECT_THAT(view(), HasSubstr("ran lu")) << options;
  }
}

TEST_F(Plugin, SolvesWithTheTranspose) {
  assemble({.drift = 0.1, .rank_0_is_idle = true});
  for (const char* options : {"", " -pc_treadle_method lu -pc_treadle_precondition_only"}) {
    configure(std::string("-ksp_type preonly") + options);
    EXPECT_LT(solve(true), kAccurate) << options;
    EXPECT_LT(solve(), kAccurate) << options;
  }
}

TEST_F(Plugin, NewValuesUpdateAndNewOptionsOrHintsSetUp) {
  assemble({.unknowns = 2});
  configure("-ksp_type preonly -pc_treadle_precond amg");
  EXPECT_LT(solve(), kAccurate);
  ok(MatShift(a, 0.5));
  EXPECT_LT(solve(), kAccurate);
  add_options("");
  EXPECT_LT(solve(), kAccurate);
  EXPECT_THAT(view(), HasSubstr("set-ups: 1, updates of the values: 1"));
  attach(MatSetNearNullSpace);
  ok(MatShift(a, 0.5));
  EXPECT_LT(solve(), kAccurate);
  EXPECT_THAT(view(), HasSubstr("set-ups: 2, updates of the values: 1"));
  add_options("-pc_treadle_method gmres -pc_treadle_precond jacobi -pc_treadle_rtol 1e-3");
  EXPECT_THAT(solve(), testing::AllOf(testing::Gt(kAccurate), testing::Lt(0.1)));
  EXPECT_THAT(view(), HasSubstr("ran gmres with jacobi"));
}

TEST_F(Plugin, MultigridTakesTheRigidMotionsOrTheCoordinates) {
  const std::string options =
      "-ksp_type cg -ksp_rtol 1e-12 -pc_treadle_precond amg -pc_treadle_precondition_only";
  assemble({.unknowns = 2, .rank_0_is_idle = true});
  configure(options);
  EXPECT_LT(solve(), kAccurate);
  const PetscInt unhinted = iterations();
  EXPECT_THAT(view(), HasSubstr("block size: 2"));

  std::vector<PetscReal> coordinates = points();
  ok(PCSetCoordinates(pc, 2, std::ssize(coordinates) / 2, coordinates.data()));
  EXPECT_LT(solve(), kAccurate);
  EXPECT_LT(iterations(), unhinted);

  attach(MatSetNearNullSpace);
  configure(options);
  EXPECT_LT(solve(), kAccurate);
  EXPECT_LT(iterations(), unhinted);
  EXPECT_THAT(view(), HasSubstr("near-null vectors: 3"));
}

TEST_F(Plugin, SolvesWithANullSpace) {
  for (const Grid& grid : {Grid{.is_held = false}, Grid{.unknowns = 2, .is_held = false},
                           Grid{.is_held = false, .drift = 0.05}}) {
    assemble(grid);
    ok(MatNullSpaceRemove(attach(MatSetNullSpace), exact));
    for (const char* options : {"-ksp_type preonly", grid.drift == 0 ? "-ksp_type cg" : ""}) {
      configure(options);
      EXPECT_LT(solve(), 1e-6) << grid.unknowns << options << view();
    }
  }
}

TEST_F(Plugin, AFailedSolveIsAReasonAndTheNextOneWorks) {
  for (const char* options : {"-ksp_type preonly", ""}) {
    assemble({.is_held = false});
    configure(options);
    ok(VecSet(b, 1));
    ok(KSPSolve(ksp, b, x));
    EXPECT_EQ(reason(), KSP_DIVERGED_PC_FAILED) << options;
    EXPECT_THAT(view(), HasSubstr("last solve: singular"));
    ok(MatMult(a, exact, b));
    ok(KSPSolve(ksp, b, x));
    EXPECT_GT(reason(), 0) << options;
    ok(MatShift(a, 1));
    EXPECT_LT(solve(), kAccurate) << options;
  }
}

TEST_F(Plugin, AFailedSetUpIsAReasonOrOnRequestAnError) {
  for (const double shift : {-8.0, double{NAN}}) {
    assemble();
    ok(MatShift(a, shift));
    configure("-pc_treadle_method cholesky");
    ok(KSPSolve(ksp, exact, x));
    EXPECT_EQ(reason(), KSP_DIVERGED_PC_FAILED);
    configure("-pc_treadle_method cholesky -ksp_error_if_not_converged");
    EXPECT_NE(KSPSetUp(ksp), 0);
    EXPECT_THAT(last_error, HasSubstr(shift < 0 ? "positive definite" : "NaN"));
  }
}

TEST_F(Plugin, MisuseIsAnError) {
  assemble({.drift = 0.1});
  configure("-pc_treadle_method cg");
  EXPECT_NE(KSPSetUp(ksp), 0);
  EXPECT_THAT(last_error, HasSubstr("cg needs"));

  Mat product = nullptr;
  ok(MatCreateNormal(a, &product));
  configure("");
  ok(KSPSetOperators(ksp, product, product));
  EXPECT_NE(KSPSetUp(ksp), 0);
  EXPECT_THAT(last_error, HasSubstr("needs the entries"));
  ok(MatDestroy(&product));
}

}  // namespace

int main(int argc, char** argv) {
  GTEST_FLAG_SET(brief, true);
  testing::InitGoogleTest(&argc, argv);
  PetscCall(PetscInitialize(&argc, &argv, nullptr, nullptr));
  PetscCall(PetscPushErrorHandler(keep_message, nullptr));
  const int status = RUN_ALL_TESTS();
  PetscCall(PetscPopErrorHandler());
  PetscCall(PetscFinalize());
  return status;
}
