#include "io/bytes/stored_zip.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <optional>

#include "io/tuning.hpp"

namespace treadle::detail {
namespace {

/// libarchive does not tell a member's CRC. It stands in the data descriptor after the bytes or, if
/// there is none, in the local header before them (PKWARE's APPNOTE.TXT, 4.3.9 and 4.3.7).
std::optional<uLong> declared_crc(const Stream& file, const StoredMember& member) {
  constexpr std::int64_t kSearchedBytes = 1024;  // a header has 30, its name and its extra fields
  std::string record(8, '\0');
  const auto field = [&](int at, int width) {
    uLong value = 0;
    while (width-- > 0) value = value << 8 | static_cast<unsigned char>(record[at + width]);
    return value;
  };
  if (file.read_at(member.begin + member.size, record) < 8) return std::nullopt;
  if (record.starts_with("PK\7\10")) return field(4, 4);

  record.resize(std::min(member.begin, kSearchedBytes));
  file.read_at(member.begin - std::ssize(record), record);
  record.erase(0, record.rfind("PK\3\4"));
  const bool is_header = record.size() > 30 && record.size() == 30 + field(26, 2) + field(28, 2);
  const bool defers_crc = is_header && (field(6, 2) & 8) != 0;
  return is_header && !defers_crc ? std::optional(field(14, 4)) : std::nullopt;
}

/// The CRC-32 of a run of bytes. Adding joins two runs.
struct RunChecksum {
  RunChecksum operator+(const RunChecksum& later) const {
    return {crc32_combine(crc, later.crc, later.bytes), bytes + later.bytes};
  }

  uLong crc = 0;
  std::int64_t bytes = 0;
};

}  // namespace

Stream::Source stored_source(const Stream& file, const StoredMember& member, const Team& team) {
  if (member.size > file.size().value_or(0) - member.begin) return nullptr;
  const std::optional<uLong> crc = declared_crc(file, member);
  if (!crc) return nullptr;
  return [&file, member, team, crc, done = RunChecksum()](std::span<char> into) mutable {
    const std::int64_t count = std::min(std::ssize(into), member.size - done.bytes);
    const auto read_piece = [&](std::int64_t begin, std::int64_t end) {
      const std::span piece = into.subspan(begin, end - begin);
      if (file.read_at(member.begin + done.bytes + begin, piece) < end - begin)
        file.fail("it became shorter while it was read");
      return RunChecksum{crc32_z(0, reinterpret_cast<const Bytef*>(piece.data()), piece.size()),
                         end - begin};
    };
    done = done + team.sum_ranges(count, io_tuning::kZipPieceBytes, read_piece);
    if (done.bytes == member.size && done.crc != crc)
      file.fail(fmt::format("it is damaged: the CRC of {} is wrong", printable(member.path)));
    return count;
  };
}

}  // namespace treadle::detail
