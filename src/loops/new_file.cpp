#include "loops/new_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "loops/c/parse.hpp"

namespace treadle::loops {

void NewFile::add(const Transformation& transformation) {
  const Replacement* replacement = transformation.replacement();
  if (!replacement) return;
  edits_.push_back(
      {transformation.nest().span,
       replacement->text(request_.spares_small_nests ? Variant::openmp : Variant::at_any_size)});
}

std::vector<Refusal> NewFile::drop_broken_nests() {
  std::vector<Refusal> broken;
  if (!differs() || error_with(edits_).empty()) return broken;
  std::erase_if(edits_, [&](const Edit& edit) {
    const std::string error = error_with({edit});
    if (!error.empty())
      broken.push_back({edit.span.begin, "its new code would not compile (" + error +
                                             "); simplify the types that it uses"});
    return !error.empty();
  });
  if (const std::string error = error_with(edits_); !error.empty())
    throw Error(fmt::format("{}: the rewritten file would not compile, so none is written ({})",
                            request_.source.name, error));
  return broken;
}

std::string NewFile::text_with(const std::vector<Edit>& edits) const {
  std::string text;
  std::size_t done = 0;
  for (const auto& [span, code] : edits)
    text.append(request_.source[{std::exchange(done, span.end), span.begin}]).append(code);
  return text + request_.source.text.substr(done);
}

/// Without its place, which lies in a text that nobody sees.
std::string NewFile::error_with(const std::vector<Edit>& edits) const try {
  check_syntax({request_.source.name, text_with(edits)}, request_.compiler_flags);
  return {};
} catch (const Error& error) {
  const std::string message = error.what();
  return message.substr(std::min(message.find("error: "), message.size() - 1));
}

}  // namespace treadle::loops
