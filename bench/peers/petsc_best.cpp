#include "peers/petsc_best.hpp"

#include <algorithm>
#include <sstream>
#include <stdexcept>

namespace bench {
namespace {

struct Candidate {
  std::string name;
  std::string options;
};

// Hypre's own defaults for 3D. Those that PETSc gives it are older, and take twice as long.
constexpr const char* kHypre =
    "-pc_type hypre -pc_hypre_boomeramg_coarsen_type HMIS -pc_hypre_boomeramg_interp_type ext+i "
    "-pc_hypre_boomeramg_P_max 4";

/// The likely best come first, because their time cuts the others short.
std::vector<Candidate> petsc_preconditioners(bool symmetric) {
  std::string hypre = kHypre;
  std::string gamg = "-pc_type gamg";
  if (symmetric) {  // half the sweeps of PETSc's smoother, which convection needs in full
    hypre +=
        " -pc_hypre_boomeramg_relax_type_down l1-Gauss-Seidel -pc_hypre_boomeramg_no_CF"
        " -pc_hypre_boomeramg_relax_type_up backward-l1-Gauss-Seidel";
  } else {  // Chebyshev smoothing needs a real spectrum
    gamg += " -mg_levels_ksp_type richardson -mg_levels_ksp_max_it 1 -mg_levels_pc_type sor";
  }
  std::vector<Candidate> all{{"aggressive hypre", hypre + " -pc_hypre_boomeramg_agg_nl 1"},
                             {"gamg", gamg},
                             {"hypre", hypre},
                             {"block ilu", "-pc_type bjacobi"},
                             {"jacobi", "-pc_type jacobi"}};
  if (symmetric) all.push_back({"block icc", "-pc_type bjacobi -sub_pc_type icc"});
  return all;
}

/// Block elimination, with CG on the assembled Schur complement. That is exact where the first
/// block is diagonal, and the outer method makes up for it elsewhere.
std::string schur_split(const std::string& preconditioner) {
  std::string options =
      "-ksp_type fgmres -pc_type fieldsplit -pc_fieldsplit_detect_saddle_point "
      "-pc_fieldsplit_type schur -pc_fieldsplit_schur_fact_type full "
      "-pc_fieldsplit_schur_precondition selfp -fieldsplit_0_ksp_type preonly "
      "-fieldsplit_0_pc_type jacobi -fieldsplit_1_ksp_type preonly -fieldsplit_1_pc_type ksp";
  std::istringstream inner("-ksp_type cg -ksp_rtol 5e-9 -ksp_norm_type unpreconditioned " +
                           preconditioner);
  for (std::string word; inner >> word;) {
    options += word.starts_with('-') ? " -fieldsplit_1_ksp_" + word.substr(1) : " " + word;
  }
  return options;
}

std::vector<Candidate> candidates_for(const Problem& problem) {
  const Problem::Traits traits = problem.traits();
  std::vector<Candidate> all;
  for (const auto& [name, options] : petsc_preconditioners(traits.symmetric)) {
    if (!traits.symmetric) {
      all.push_back({"bicgstab + " + name, "-ksp_type bcgs " + options});
      // With the others, GMRES restarts so often that it falls far behind.
      if (name.ends_with("hypre")) all.push_back({"gmres + " + name, "-ksp_type gmres " + options});
    } else if (traits.full_diagonal) {
      all.push_back({"cg + " + name, "-ksp_type cg " + options});
    } else {
      all.push_back({"schur, cg + " + name, schur_split(options)});
    }
  }
  return all;
}

std::vector<Candidate> multigrid_candidates(bool is_solid) {
  std::vector<Candidate> all;
  for (const auto& [name, preconditioner] : petsc_preconditioners(true)) {
    const std::string options = "-ksp_type cg " + preconditioner;
    if (name == "gamg") {
      all.insert(all.begin(),
                 {{name, options}, {"gamg, threshold", options + " -pc_gamg_threshold 0.02"}});
    } else if (name.ends_with("hypre")) {
      all.push_back({name, options});
      all.push_back(
          {name + ", strength 0.5", options + " -pc_hypre_boomeramg_strong_threshold 0.5"});
    }
  }
  if (is_solid) {  // with the rigid motions, hypre refuses its own smoother
    all.push_back(
        {"nodal hypre", std::string("-ksp_type cg ") + kHypre +
                            " -pc_hypre_boomeramg_nodal_coarsen 6"
                            " -pc_hypre_boomeramg_vec_interp_variant 2"
                            " -pc_hypre_boomeramg_vec_interp_qmax 4"
                            " -pc_hypre_boomeramg_relax_type_coarse symmetric-SOR/Jacobi"});
  }
  if (!is_solid) std::ranges::rotate(all, all.begin() + 2);
  return all;
}

std::optional<Contender> fastest_of(const std::vector<Candidate>& candidates, Petsc& petsc,
                                    int ranks) {
  std::optional<Contender> fastest;
  double to_beat = Petsc::kPatience;
  for (const Candidate& candidate : candidates) {
    const auto solved = petsc.solve(ranks, candidate.options, to_beat);
    if (!solved || solved->seconds >= to_beat) continue;
    to_beat = solved->seconds;
    fastest = Contender{candidate.name, [&petsc, ranks, candidate] {
                          const auto again = petsc.solve(ranks, candidate.options);
                          if (!again)
                            throw std::runtime_error(candidate.name + " failed on a second run");
                          return again->seconds;
                        }};
  }
  return fastest;
}

}  // namespace

std::optional<Contender> fastest_petsc_solver(Petsc& petsc, const Problem& problem, int ranks) {
  if (!Petsc::installed()) return std::nullopt;
  petsc.pose(ranks, problem.file, "random");
  return fastest_of(candidates_for(problem), petsc, ranks);
}

std::optional<Contender> fastest_petsc_multigrid(Petsc& petsc, const Problem& problem, int ranks,
                                                 double rtol) {
  if (!Petsc::installed()) return std::nullopt;
  petsc.pose(ranks, problem.file, "own", rtol);
  return fastest_of(multigrid_candidates(!problem.points().empty()), petsc, ranks);
}

}  // namespace bench
