#include "io/unpack.hpp"

#include <array>
#include <string>
#include <utility>

#include "io/formats/market.hpp"

namespace treadle::detail {
namespace {

using namespace std::string_view_literals;

/// Its third line starts with a type such as RSA.
bool looks_like_harwell_boeing(std::string_view head) {
  for (int line = 0; line < 2; ++line) head.remove_prefix(head.find('\n') + 1);
  const std::string type = lower_case(head.substr(0, 4));
  return type.size() == 4 && "rcpiq"sv.find(type[0]) != std::string_view::npos &&
         "suhzr"sv.find(type[1]) != std::string_view::npos &&
         (type.ends_with("a ") || type.ends_with("e "));
}

}  // namespace

void refuse_unsupported(Stream& in) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kSignatures{{
      {"\0\x12\x7b"sv, "PETSc binary files are not supported; use Matrix Market"},
      {"\0\0\0\0\0\x12\x7b"sv, "PETSc binary files are not supported; use Matrix Market"},
      {"MATLAB ", "MATLAB files are not supported; use Matrix Market"},
      {"\x89HDF", "HDF5 files are not supported; use Matrix Market"},
      {"\xff\xfe", "the text is UTF-16; save it as UTF-8"},
      {"\xfe\xff", "the text is UTF-16; save it as UTF-8"},
  }};
  const std::string_view head = in.head();
  for (const auto& [signature, cause] : kSignatures) {
    if (head.starts_with(signature)) in.fail(cause);
  }
  if (!looks_like_market(head) && looks_like_harwell_boeing(head)) {
    in.fail("Harwell-Boeing and Rutherford-Boeing files are not supported; use Matrix Market");
  }
}

Archive::Member first_member(Archive& archive, const Stream& in) {
  std::optional<Archive::Member> member = archive.next();
  if (!member) in.fail("the archive is empty");
  return std::move(*member);
}

UnpackedVector::UnpackedVector(Stream& file) : file_(file) {
  if (Archive::recognises(file.head())) {
    if (!member_.emplace(first_member(archive_.emplace(file), file)).path.empty()) {
      file.fail("it is an archive or a workbook; a vector is read from a .mtx, .npy or text file");
    }
  }
  refuse_unsupported(stream());
}

}  // namespace treadle::detail
