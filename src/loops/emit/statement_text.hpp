// The user's own text of a statement, with new values for its loop counters.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "loops/emit/lines.hpp"
#include "loops/model/nest.hpp"
#include "loops/model/sum.hpp"

namespace treadle::loops {

/// Whether a macro uses a counter where its name cannot be replaced.
bool hides_a_counter(const Nest& nest, const Statement& statement);

/// Such as `double sum` or `int votes[3]`.
std::string declaration_of(const std::string& type, const std::string& name);

struct StatementText {
  Lines whole() const;
  /// Of an expression in it that owns its text.
  std::string part(const Syntax& code) const;

  const Nest& nest;
  const Statement& statement;
  std::vector<Sum> counters;
  std::map<const Syntax*, std::string> replacements;
  bool has_comments = false;  ///< those that stand beside it in the source
};

}  // namespace treadle::loops
