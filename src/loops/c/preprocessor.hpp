// What the preprocessor did to a file.
#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "loops/c/clang.hpp"

namespace treadle::loops {

class Preprocessor {
 public:
  /// Throws if the pragmas that mark regions do not pair up.
  Preprocessor(CXTranslationUnit unit, const Source& source);

  /// The text of `cursor`, grown to whole macro invocations.
  Span span_of(CXCursor cursor) const;
  bool is_one_invocation(Span span) const;
  /// Where the name that `cursor` is was written, if other text can stand there. Else npos.
  std::size_t replaceable_name(CXCursor cursor) const;
  /// The macro, such as N after `#define N 100`, whose whole body `cursor` is. Else nothing.
  std::string constant_named_by(CXCursor cursor) const;

  /// The text around a declaration, unless that is a system header's.
  const FileText* file_of(CXCursor cursor) const;

  std::shared_ptr<const FileText> text;  ///< of the main file
  std::vector<std::string> headers;
  std::vector<Span> comments;
  std::vector<Span> regions;
  Macros macros;
  Names skipped_words;    ///< all that an #if leaves out, or that a macro which -D may change holds
  Names thread_privates;  ///< all words of the pragmas `omp threadprivate`

 private:
  using Spelling = std::pair<CXFile, unsigned>;

  struct Invocation {
    std::size_t end = 0;
    CXCursor definition;
  };

  static Spelling spelling_of(CXSourceLocation location);
  void note_definition(CXCursor definition);
  void read_files();
  void read_file(CXFile file);
  void find_regions(const Source& source);
  Site site_of(CXSourceLocation location) const;
  bool joins_tokens(CXCursor definition, int depth) const;

  CXTranslationUnit unit_;
  CXFile file_;
  std::map<CXFile, Site> included_at_;                       // of the headers
  std::map<CXFile, std::shared_ptr<const FileText>> texts_;  // of the user's files
  std::map<std::size_t, Invocation> invocations_;            // by their first byte
  std::map<std::string, CXCursor> definitions_;
  std::map<Spelling, std::string> constants_;  // by the first token of their body
};

}  // namespace treadle::loops
