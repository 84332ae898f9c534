#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/bytes/stream.hpp"

struct archive;

namespace treadle::detail {

/// The files in a tar or zip archive, or the one file under bzip2, xz or zstd, in stored order.
class Archive {
 public:
  struct Member {
    std::string path;  ///< empty for a compressed file that is not an archive
    Stream stream;     ///< valid until the next member is asked for
  };

  static bool recognises(std::string_view head);

  explicit Archive(Stream& packed);
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;
  ~Archive() = default;

  std::optional<Member> next();

 private:
  struct Free {
    void operator()(archive* reader) const;
  };

  [[noreturn]] void fail() const;

  Stream& packed_;
  std::vector<char> block_;
  std::exception_ptr failure_;  // from `packed_`; it may not unwind through libarchive
  std::unique_ptr<archive, Free> reader_;
};

}  // namespace treadle::detail
