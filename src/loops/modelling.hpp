// Chooses among the models of a loop: exact, with summaries of what is not affine, or none.
#pragma once

#include <optional>
#include <vector>

#include "loops/model/extract.hpp"

namespace treadle::loops {

struct Modeller {
  /// Of one statement. Throws a Refusal if it has no model, or the loops in it do better alone.
  Nest alone(const Syntax& code) const;
  /// Of neighbours, if one exact model serves them all.
  std::optional<Nest> joined(const std::vector<const Syntax*>& run) const;

  const IslContext& context;
  const TranslationUnit& unit;
  const Function& function;
  bool reassociate = false;
  bool is_marked = false;  ///< as a region, in which no smaller nests are sought
  int first_number = 1;
};

}  // namespace treadle::loops
