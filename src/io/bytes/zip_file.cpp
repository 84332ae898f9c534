#include "io/bytes/zip_file.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <cerrno>
#include <new>

#include <treadle/core/error.hpp>

namespace treadle::detail {

ZipFile::ZipFile(const Destination& destination)
    : name_(destination.name), file_(destination), writer_(archive_write_new()) {
  if (!writer_) throw std::bad_alloc();
  check(archive_write_set_format_zip(writer_.get()));
  check(archive_write_zip_set_compression_store(writer_.get()));
  check(archive_write_set_bytes_per_block(writer_.get(), 0));
  const auto drain = [](archive*, void* erased, const void* bytes,
                        std::size_t count) -> la_ssize_t {
    ZipFile& self = *static_cast<ZipFile*>(erased);
    try {
      self.file_.write({static_cast<const char*>(bytes), count});
      return static_cast<la_ssize_t>(count);
    } catch (...) {
      self.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  };
  check(archive_write_open(writer_.get(), this, nullptr, drain, nullptr));
}

void ZipFile::begin_member(const std::string& path, std::int64_t bytes) {
  constexpr mode_t kMode = AE_IFREG | 0644;
  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                       archive_entry_free);
  if (!entry) throw std::bad_alloc();
  archive_entry_set_pathname(entry.get(), path.c_str());
  archive_entry_set_mode(entry.get(), kMode);
  archive_entry_set_size(entry.get(), bytes);
  check(archive_write_header(writer_.get(), entry.get()));
}

void ZipFile::write(std::string_view bytes) {
  check(archive_write_data(writer_.get(), bytes.data(), bytes.size()));
}

void ZipFile::commit() {
  check(archive_write_close(writer_.get()));
  file_.commit();
}

void ZipFile::check(std::int64_t status) const {
  if (failure_) std::rethrow_exception(failure_);
  if (status >= 0) return;
  if (archive_errno(writer_.get()) == ENOMEM) throw std::bad_alloc();
  const char* const cause = archive_error_string(writer_.get());
  throw Error(fmt::format("{}: cannot write it: {}", name_,
                          cause != nullptr ? cause : "libarchive gives no cause"));
}

void ZipFile::Free::operator()(archive* writer) const {
  archive_write_free(writer);
}

}  // namespace treadle::detail
