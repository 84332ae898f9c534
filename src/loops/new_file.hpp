#pragma once

#include <string>
#include <vector>

#include "loops/loops.hpp"
#include "loops/transformation.hpp"

namespace treadle::loops {

/// The file, with its nests replaced in their order.
class NewFile {
 public:
  explicit NewFile(const Request& request) : request_(request) {}

  void add(const Transformation& transformation);
  bool differs() const { return !edits_.empty(); }
  std::string text() const { return text_with(edits_); }

  /// Macros and the rules of C++ can do more to a text than the analysis sees. Takes back the nests
  /// that would not compile, and tells where they are.
  std::vector<Refusal> drop_broken_nests();

 private:
  struct Edit {
    Span span;
    std::string text;
  };

  std::string text_with(const std::vector<Edit>& edits) const;
  std::string error_with(const std::vector<Edit>& edits) const;

  const Request& request_;
  std::vector<Edit> edits_;
};

}  // namespace treadle::loops
