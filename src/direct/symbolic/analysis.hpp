// All that can be known of a Cholesky factor in memory of the matrix's own size.
#pragma once

#include <string>
#include <variant>

#include <treadle/direct/cholesky.hpp>

#include "direct/symbolic/columns.hpp"
#include "direct/symbolic/supernodes.hpp"

namespace treadle::detail {

struct Analysis {
  Graph graph;
  Buffer<int> order;   ///< the row of the matrix behind each column of the factor
  Buffer<int> places;  ///< and the column of each row
  std::variant<Columns, Supernodes> form;
  CholeskyOrdering ordering;
  std::int64_t entries;
  double real_flops;

  template <Scalar T>
  CholeskyCost cost(const Team& team) const;
};

Analysis analyse(Graph graph, CholeskyOrdering wanted);

/// The same, given the steps of minimum degree.
Analysis analyse(Graph graph, const Elimination& by_degree, CholeskyOrdering wanted);

/// Gives METIS a turn after all, if the factor does not fit and a smaller one might.
template <Scalar T>
Analysis squeezed(Analysis analysis, std::optional<std::int64_t> max_memory, const Team& team);

/// To follow "the factor has".
std::string in_words(const CholeskyCost& cost);

/// Throws an Error with the figures unless the factor fits `max_memory`, or else what is available.
void check_fit(const CholeskyCost& cost, std::optional<std::int64_t> max_memory);

}  // namespace treadle::detail
