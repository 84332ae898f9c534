#include "io/bytes/input_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <new>
#include <system_error>
#include <utility>

#include <treadle/core/error.hpp>

#include "io/tuning.hpp"

namespace treadle::detail {
namespace {

constexpr std::size_t kLongestRead = 1 << 30;  // gzread counts in int

[[noreturn]] void fail_to_read(const std::string& name, int code) {
  const std::string cause = std::generic_category().message(code);
  throw FileError(fmt::format("{}: cannot read it: {}", name, cause), name, code);
}

}  // namespace

InputFile::InputFile(std::string name, int descriptor)
    : name_(std::move(name)), descriptor_(descriptor), file_(gzdopen(descriptor, "rb")) {
  if (!file_) fail_to_read(name_, errno);
  gzbuffer(file_.get(), io_tuning::kGzipBufferBytes);
}

InputFile InputFile::standard_input() {
  return {"standard input", dup(STDIN_FILENO)};
}

InputFile::InputFile(const std::filesystem::path& path)
    : InputFile{path.string(), open(path.c_str(), O_RDONLY | O_CLOEXEC)} {
  std::error_code no_size;
  const auto size = static_cast<std::int64_t>(std::filesystem::file_size(path, no_size));
  if (no_size == std::errc::is_a_directory) fail_to_read(name_, EISDIR);
  if (!no_size && size > 0) size_ = size;
}

Stream InputFile::stream() {
  const auto source = [this](std::span<char> into) { return read(into); };
  if (gzdirect(file_.get()) == 0 || !size_) return {name_, std::nullopt, source};
  return {name_, size_, source, [this](std::int64_t position, std::span<char> into) {
            const std::int64_t got = pread(descriptor_, into.data(), into.size(), position);
            if (got < 0) fail_to_read(name_, errno);
            read_aside_ += got;
            return got;
          }};
}

void InputFile::report(const FileProgress& progress) const {
  if (!progress) return;
  if (size_) {
    progress(std::min<std::int64_t>(gzoffset(file_.get()) + read_aside_, *size_), *size_);
  } else {
    progress(gztell(file_.get()), 0);
  }
}

std::int64_t InputFile::read(std::span<char> into) {
  const auto wanted = static_cast<unsigned>(std::min(into.size(), kLongestRead));
  const int got = gzread(file_.get(), into.data(), wanted);
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_OK) return got;
  if (status == Z_MEM_ERROR) throw std::bad_alloc();
  if (status == Z_ERRNO) fail_to_read(name_, errno);
  throw Error(fmt::format("{}: {}", name_,
                          status == Z_BUF_ERROR ? "the file ends early: its gzip data is cut short"
                                                : "its gzip data is damaged"));
}

void InputFile::Close::operator()(gzFile_s* file) const {
  gzclose(file);
}

}  // namespace treadle::detail
