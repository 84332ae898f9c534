#include "io/bytes/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <clocale>
#include <cstdint>
#include <cstdio>
#include <new>
#include <optional>
#include <string>

#include <treadle/core/team.hpp>

#include "io/bytes/stream.hpp"
#include "io/tuning.hpp"

namespace treadle::detail {
namespace {

/// Where libarchive has found an uncompressed member of a zip file. Threads read it straight into
/// place; libarchive would copy it once more and compute its CRC on one thread.
struct StoredMember {
  std::string path;
  std::int64_t begin;
  std::int64_t size;
};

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

/// Reads the member from the seekable `file`, and verifies its CRC. The result is empty if that CRC
/// is not beside the member's bytes, in which case libarchive has to read them.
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

/// libarchive spells names in the thread's locale, and has none to give where that is plain C.
int read_header_in_utf8(archive* reader, archive_entry** entry) {
  static const locale_t kUtf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = uselocale(kUtf8);
  const int status = archive_read_next_header(reader, entry);
  uselocale(before);
  return status;
}

std::string path_of(archive_entry* entry) {
  const char* const path = archive_entry_pathname(entry);
  return path != nullptr && *path != '\0' ? path : "?";
}

}  // namespace

bool Archive::recognises(std::string_view head) {
  constexpr std::array kSignatures{"PK\3\4", "BZh", "\3757zXZ", "\x28\xb5\x2f\xfd"};
  constexpr std::size_t kTarSignatureAt = 257;
  return std::ranges::any_of(kSignatures, [&](auto start) { return head.starts_with(start); }) ||
         (head.find("ustar", kTarSignatureAt) == kTarSignatureAt && head[kTarSignatureAt - 1] == 0);
}

Archive::Archive(Stream& packed, const Team& team)
    : packed_(packed),
      team_(team),
      seeks_(packed.is_seekable() && packed.head().starts_with("PK\3\4")),
      block_(io_tuning::kArchiveBlockBytes),
      reader_(archive_read_new()) {
  if (!reader_) throw std::bad_alloc();
  archive_read_support_filter_bzip2(reader_.get());
  archive_read_support_filter_xz(reader_.get());
  archive_read_support_filter_zstd(reader_.get());
  archive_read_support_format_tar(reader_.get());
  archive_read_support_format_zip_streamable(reader_.get());
  archive_read_support_format_raw(reader_.get());
  if (seeks_) {
    archive_read_support_format_zip_seekable(reader_.get());
    archive_read_set_seek_callback(
        reader_.get(), [](archive*, void* self, la_int64_t offset, int whence) -> la_int64_t {
          return static_cast<Archive*>(self)->seek(offset, whence);
        });
  }

  const auto feed = [](archive*, void* erased, const void** block) -> la_ssize_t {
    Archive& self = *static_cast<Archive*>(erased);
    try {
      *block = self.block_.data();
      return self.read_block();
    } catch (...) {
      self.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  };
  if (archive_read_open(reader_.get(), this, nullptr, feed, nullptr) != ARCHIVE_OK) fail();
}

std::optional<Archive::Member> Archive::next() {
  archive_entry* entry = nullptr;
  while (entry == nullptr || archive_entry_filetype(entry) != AE_IFREG) {
    const int status = read_header_in_utf8(reader_.get(), &entry);
    if (status == ARCHIVE_EOF) return std::nullopt;
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail();
  }
  const auto source = [this](std::span<char> into) -> std::int64_t {
    const la_ssize_t got = archive_read_data(reader_.get(), into.data(), into.size());
    if (got < 0) fail();
    return got;
  };
  if (archive_format(reader_.get()) == ARCHIVE_FORMAT_RAW) {
    return Member{"", {packed_.name(), std::nullopt, source}};
  }
  const std::string path = path_of(entry);
  std::optional<std::int64_t> size;
  if (archive_entry_size(entry) > 0) size = archive_entry_size(entry);
  Stream::Source direct;
  if (size && is_stored(entry)) {
    // Having read a header, libarchive stands at the member's first byte.
    direct = stored_source(packed_, {path, archive_filter_bytes(reader_.get(), 0), *size}, team_);
  }
  const std::string name = fmt::format("{} ({})", packed_.name(), printable(path));
  return Member{path, {name, size, direct ? direct : source}};
}

std::int64_t Archive::read_block() {
  if (!seeks_) return packed_.read(block_);
  const std::int64_t count = packed_.read_at(position_, block_);
  position_ += count;
  return count;
}

std::int64_t Archive::seek(std::int64_t offset, int whence) {
  const std::int64_t end = packed_.size().value_or(0);
  std::int64_t origin = whence == SEEK_CUR ? position_ : 0;
  if (whence == SEEK_END) origin = end;
  if (offset < -origin || offset > end - origin) return ARCHIVE_FATAL;
  return position_ = origin + offset;
}

/// libarchive tells a zip member's method only in the name of the format.
bool Archive::is_stored(archive_entry* entry) const {
  return seeks_ && archive_entry_is_encrypted(entry) == 0 &&
         std::string_view(archive_format_name(reader_.get())).ends_with("(uncompressed)");
}

void Archive::fail() const {
  if (failure_) std::rethrow_exception(failure_);
  if (archive_errno(reader_.get()) == ENOMEM) throw std::bad_alloc();
  const char* const cause = archive_error_string(reader_.get());
  packed_.fail(fmt::format("cannot unpack it: {}",
                           printable(cause != nullptr ? cause : "it is damaged or cut short")));
}

void Archive::Free::operator()(archive* reader) const {
  archive_read_free(reader);
}

}  // namespace treadle::detail
