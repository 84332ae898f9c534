#include "sparse/plan.hpp"

#include <fmt/core.h>

#include "sparse/csr/symmetry.hpp"
#include "sparse/formats/blocks.hpp"
#include "sparse/formats/diagonals.hpp"
#include "sparse/formats/locality.hpp"
#include "sparse/formats/panels.hpp"
#include "sparse/formats/slices.hpp"

namespace treadle::detail {
namespace {

// Analysis costs about this many products in compressed rows, and then saves half of each.
constexpr std::int64_t kProductsWorthAnalysis = 20;
// No format may take more memory than this times CSR with 32-bit offsets.
constexpr double kMaxGrowth = 1.1;
// A matrix of up to kCachedBytes in CSR stays in cache between products, and one of kStreamedBytes
// comes from memory, which all cores share.
constexpr double kCachedBytes = 2e6;
constexpr double kStreamedBytes = 20e6;
constexpr double kCyclesPerCachedByte = 0.06;
constexpr double kCyclesPerStreamedByte = 0.22;
// Of computing and moving bytes, the shorter is hidden behind the longer but for this share.
constexpr double kExposedShare = 0.25;
// Symmetry has to be checked again at each update, so one triangle must win by this factor.
constexpr double kSymmetryHandicap = 1.1;

template <Scalar T>
Candidate<T> offer_csr(const Pattern& a) {
  const auto entries = static_cast<double>(a.nonzeros());
  const auto rows = static_cast<double>(a.rows);
  return {.name = "csr",
          .bytes = entries * (4 + sizeof(T)) + 8 * rows,
          .cycles = entries * (kIsComplex<T> ? cycles::kComplexCsrEntry : cycles::kCsrEntry) +
                    cycles::kCsrRow * rows};
}

/// The cycles of one product, if reading x row by row misses the cache `misses` times.
template <Scalar T>
double cost_of(const Candidate<T>& offer, const Candidate<T>& csr, double misses) {
  const double streamed =
      std::clamp((csr.bytes - kCachedBytes) / (kStreamedBytes - kCachedBytes), 0.0, 1.0);
  const double moving =
      offer.bytes * std::lerp(kCyclesPerCachedByte, kCyclesPerStreamedByte, streamed);
  return std::max(offer.cycles, moving) + kExposedShare * std::min(offer.cycles, moving) +
         (offer.reads_x_in_order ? 0 : cycles::kMiss * misses);
}

template <Scalar T>
Plan<T> stay_in_csr(const Pattern& a, const char* reason) {
  const Candidate<T> csr = offer_csr<T>(a);
  return {
      .cycles = static_cast<std::int64_t>(cost_of(csr, csr, 0)), .name = "csr", .reason = reason};
}

template <std::floating_point T>
Plan<T> cheapest(const Rows<T>& a, const Team& team) {
  const auto entries = static_cast<double>(a.nonzeros());
  const double misses = entries * scattered_share(a, sizeof(T), team);
  const Candidate<T> csr = offer_csr<T>(a);
  const auto cost = [&](const Candidate<T>& offer) {
    return cost_of(offer, csr, misses) * (offer.needs_symmetry ? kSymmetryHandicap : 1);
  };
  const double csr_bytes = csr.bytes - 4 * static_cast<double>(a.rows - 1);

  const auto codings = possible_codings(a, team);
  auto offers = all_offers(a, codings, team);
  std::ranges::stable_sort(offers, {}, cost);
  std::optional<bool> symmetric;  // a pass over the matrix, so asked only if it would matter
  for (const Candidate<T>& offer : offers) {
    if (cost(offer) >= cost(csr)) break;
    if (offer.bytes > kMaxGrowth * csr_bytes) continue;
    if (offer.needs_symmetry) {
      if (!symmetric) symmetric = !find_asymmetry(a, Mirror::stored, team);
      if (!*symmetric) continue;
    }
    auto format = offer.build(team);
    const auto bytes = static_cast<double>(format->bytes());
    if (bytes > kMaxGrowth * csr_bytes) continue;  // the offer's sample was not typical
    return {.format = std::move(format),
            .cycles = static_cast<std::int64_t>(cost(offer)),
            .symmetric = offer.needs_symmetry,
            .name = offer.name,
            .reason = fmt::format("{}{}. That takes {:.1f} bytes an entry, against {:.1f} for CSR.",
                                  offer.needs_symmetry ? "One triangle is enough, and " : "Here ",
                                  offer.finding, bytes / entries, csr_bytes / entries)};
  }
  return stay_in_csr<T>(a, "The entries show no structure that another format would gain from.");
}

}  // namespace

template <std::floating_point T>
std::vector<Candidate<T>> all_offers(const Rows<T>& a, const std::vector<Coding<T>>& codings,
                                     const Team& team) {
  std::vector<Candidate<T>> all;
  for (const auto& offers : {offer_diagonals(a, team), offer_blocks(a, team),
                             offer_slices(a, codings, team), offer_panels(a, codings)}) {
    all.insert(all.end(), offers.begin(), offers.end());
  }
  return all;
}

template <Scalar T>
Plan<T> make_plan(const Rows<T>& a, std::int64_t expected_products, const Team& team) {
  if constexpr (kIsComplex<T>) {
    return stay_in_csr<T>(a, "Complex matrices are kept in compressed rows.");
  } else {
    if (expected_products > 0 && expected_products < kProductsWorthAnalysis) {
      return stay_in_csr<T>(a, "So few products would not pay for an analysis.");
    }
    if (a.nonzeros() == 0) return stay_in_csr<T>(a, "There are no entries.");
    return cheapest(a, team_for(a, team));
  }
}

#define TREADLE_INSTANTIATE_PLAN(T) \
  template Plan<T> make_plan(const Rows<T>&, std::int64_t, const Team&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE_PLAN)
#define TREADLE_INSTANTIATE_OFFERS(T)                                                          \
  template std::vector<Candidate<T>> all_offers(const Rows<T>&, const std::vector<Coding<T>>&, \
                                                const Team&);
TREADLE_FOR_EACH_REAL(TREADLE_INSTANTIATE_OFFERS)

}  // namespace treadle::detail
