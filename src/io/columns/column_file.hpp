#pragma once

#include <cstdint>
#include <filesystem>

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
        unpacked_(packed_),
        reading_{{options}, Wanted::real, Team(options.threads), [this] {
                   file_.report(reading_.options.read.progress);
                 }} {}

  Stream& stream() { return unpacked_.stream(); }
  const Reading& reading() const { return reading_; }

  /// Reads on to the checksums.
  void finish() {
    stream().drain();
    packed_.drain();
  }

 private:
  InputFile file_;
  Stream packed_;
  UnpackedVector unpacked_;
  Reading reading_;
};

}  // namespace treadle::detail
