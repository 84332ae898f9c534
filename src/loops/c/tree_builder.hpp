#pragma once

#include <map>
#include <string>
#include <vector>

#include "loops/c/origins.hpp"

namespace treadle::loops {

/// Copies the body of a function out of Clang's tree, with the bodies of those that its loops call.
/// tree_builder.cpp reads C, calls.cpp reads calls, and cxx.cpp what C++ adds.
class TreeBuilder {
 public:
  /// Adds variables and layouts to `unit`.
  TreeBuilder(const Preprocessor& preprocessor, const OriginFinder& origins, TranslationUnit& unit)
      : preprocessor_(preprocessor), origins_(origins), unit_(unit) {}

  Syntax body_of(CXCursor function);

 private:
  /// The function whose code is read, as one call runs it.
  struct Frame {
    CXCursor function;
    std::map<const void*, Variable*> locals;
    Variable* object = nullptr;  // of a method
  };

  Syntax convert(CXCursor cursor);
  Type type_of(CXCursor cursor);
  void read_expression(CXCursor cursor, Syntax& node);
  void read_name(CXCursor cursor, Syntax& node);
  void read_operator(CXCursor cursor, Syntax& node);
  void read_member(CXCursor cursor, Syntax& node);
  void read_statement(CXCursor cursor, Syntax& node);
  void read_declaration(CXCursor cursor, Syntax& node);
  void read_loop(CXCursor cursor, Syntax& node) const;
  void mark_addresses(const Syntax& node);
  void mark_address_taken(const Syntax& place);
  Variable& variable_for(CXCursor declaration);
  Variable& add(Variable variable);
  Variable* writable(const Variable* variable);

  void read_call(CXCursor cursor, Syntax& node);
  void expand(CXCursor function, Syntax& call);
  std::string mystery_of(CXCursor definition) const;
  bool is_in_callee() const { return frames_.size() > 1; }
  bool is_hidden_at_call(CXCursor declaration) const;
  bool is_hidden_at_call(const std::string& macro) const;

  void read_cxx_expression(CXCursor cursor, Syntax& node);
  void read_construction(CXCursor constructor, Syntax& node);
  bool read_cxx_call(CXCursor function, Syntax& node);
  void read_range_loop(CXCursor cursor, Syntax& node);
  void mark_references(CXCursor function, const Syntax& call);
  Syntax object_at(Span span);

  const Preprocessor& preprocessor_;
  const OriginFinder& origins_;
  TranslationUnit& unit_;
  std::map<const void*, Variable*> globals_;
  std::map<const Variable*, Variable*> own_;
  std::vector<Frame> frames_;
  Names local_names_;   // of the outermost function
  Span call_span_;      // of the outermost call
  int nodes_left_ = 0;  // for the callees of that call
  std::size_t last_offset_ = 0;
  mutable std::map<const FileText*, std::vector<Pragma>> pragmas_;
  int depth_ = 0;
  int loop_depth_ = 0;
};

}  // namespace treadle::loops
