#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <treadle/core/team.hpp>

#include "io/bytes/stream.hpp"

struct archive;
struct archive_entry;

namespace treadle::detail {

/// The files in a tar or zip archive, or the one file under bzip2, xz or zstd, in stored order.
class Archive {
 public:
  struct Member {
    std::string path;  ///< empty for a compressed file that is not an archive
    Stream stream;     ///< valid until the next member is asked for
  };

  static bool recognises(std::string_view head);

  /// The `team` reads the uncompressed members of a seekable zip file.
  explicit Archive(Stream& packed, const Team& team = Team(1));
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;
  ~Archive() = default;

  std::optional<Member> next();

 private:
  struct Free {
    void operator()(archive* reader) const;
  };

  std::int64_t read_block();
  std::int64_t seek(std::int64_t offset, int whence);
  bool is_stored(archive_entry* entry) const;
  [[noreturn]] void fail() const;

  Stream& packed_;
  Team team_;
  bool seeks_;                 // in a zip file, whose directory is at its end
  std::int64_t position_ = 0;  // of the next block, if it seeks
  std::vector<char> block_;
  std::exception_ptr failure_;  // from `packed_`; it may not unwind through libarchive
  std::unique_ptr<archive, Free> reader_;
};

}  // namespace treadle::detail
