#include "io/unpack.hpp"

#include <array>
#include <string_view>
#include <utility>

namespace treadle::detail {

void refuse_unsupported(Stream& in) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kSignatures{{
      {"MATLAB 5.0 MAT", "MATLAB files are not supported; use Matrix Market"},
      {"MATLAB 7.3 MAT", "MATLAB files are not supported; use Matrix Market"},
      {"\x89HDF", "HDF5 files are not supported; use Matrix Market"},
      {"\xd0\xcf\x11\xe0", "it is a workbook; save it as text"},
      {"\xff\xfe", "the text is UTF-16; save it as UTF-8"},
      {"\xfe\xff", "the text is UTF-16; save it as UTF-8"},
  }};
  const std::string_view head = in.head();
  for (const auto& [signature, cause] : kSignatures) {
    if (head.starts_with(signature)) in.fail(cause);
  }
}

Archive::Member first_member(Archive& archive, const Stream& in) {
  std::optional<Archive::Member> member = archive.next();
  if (!member) in.fail("the archive is empty");
  return std::move(*member);
}

}  // namespace treadle::detail
