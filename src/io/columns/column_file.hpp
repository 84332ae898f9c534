#pragma once

#include <filesystem>
#include <optional>

#include <treadle/io/files.hpp>

#include "io/bytes/input_file.hpp"
#include "io/reading.hpp"
#include "io/unpack.hpp"

namespace treadle::detail {

/// An open file that is to be read a part at a time. The path "-" is standard input.
class ColumnFile {
 public:
  ColumnFile(const std::filesystem::path& path, const ReadOptions& options)
      : file_(path == "-" ? InputFile::standard_input() : InputFile(path)),
        packed_(file_.stream()),
        reading_{{options}, Wanted::real, Team(options.threads), [this] {
                   file_.report(reading_.options.read.progress);
                 }} {
    if (Archive::recognises(packed_.head())) {
      member_.emplace(first_member(archive_.emplace(packed_), packed_));
      if (!member_->path.empty()) {
        packed_.fail(
            "it is an archive or a workbook; a column is read from a .mtx, .npy, PETSc or text "
            "file");
      }
    }
    refuse_unsupported(stream());
  }

  /// Out of its bzip2, xz or zstd wrapping if it has one.
  Stream& stream() { return member_ ? member_->stream : packed_; }
  const Reading& reading() const { return reading_; }

  /// Reads on to the checksums.
  void finish() {
    stream().drain();
    packed_.drain();
  }

 private:
  InputFile file_;
  Stream packed_;
  std::optional<Archive> archive_;
  std::optional<Archive::Member> member_;
  Reading reading_;
};

}  // namespace treadle::detail
