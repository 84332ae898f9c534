#include "io/unpack.hpp"

#include <array>
#include <string_view>
#include <utility>

#include "io/formats/matlab.hpp"

namespace treadle::detail {

void refuse_unsupported(Stream& in) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kSignatures{{
      {"\x89HDF", "HDF5 files are not supported; use Matrix Market"},
      {"\xd0\xcf\x11\xe0", "it is a workbook; save it as text"},
      {"\xff\xfe", "the text is UTF-16; save it as UTF-8"},
      {"\xfe\xff", "the text is UTF-16; save it as UTF-8"},
  }};
  const std::string_view head = in.head();
  if (looks_like_matlab(head)) in.fail("a MATLAB file cannot be streamed; convert it to .npy");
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
