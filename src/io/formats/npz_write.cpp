#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <exception>
#include <memory>
#include <new>
#include <string>

#include <treadle/core/error.hpp>

#include "io/bytes/output_file.hpp"
#include "io/formats/npy.hpp"
#include "io/formats/npz.hpp"
#include "sparse/csr/assemble.hpp"

namespace treadle::detail {
namespace {

/// A zip archive of members that are not compressed. Like an OutputFile, it appears on `commit`.
class ZipFile {
 public:
  explicit ZipFile(const Destination& destination) : name_(destination.name), file_(destination) {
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

  ZipFile(const ZipFile&) = delete;
  ZipFile& operator=(const ZipFile&) = delete;
  ~ZipFile() = default;

  void begin_member(const std::string& path, std::int64_t bytes) {
    constexpr mode_t kMode = AE_IFREG | 0644;
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    if (!entry) throw std::bad_alloc();
    archive_entry_set_pathname(entry.get(), path.c_str());
    archive_entry_set_mode(entry.get(), kMode);
    archive_entry_set_size(entry.get(), bytes);
    check(archive_write_header(writer_.get(), entry.get()));
  }

  void write(std::string_view bytes) {
    check(archive_write_data(writer_.get(), bytes.data(), bytes.size()));
  }

  void commit() {
    check(archive_write_close(writer_.get()));
    file_.commit();
  }

 private:
  void check(std::int64_t status) const {
    if (failure_) std::rethrow_exception(failure_);
    if (status >= 0) return;
    if (archive_errno(writer_.get()) == ENOMEM) throw std::bad_alloc();
    const char* const cause = archive_error_string(writer_.get());
    throw Error(fmt::format("{}: cannot write it: {}", name_,
                            cause != nullptr ? cause : "libarchive gives no cause"));
  }

  std::string name_;
  OutputFile file_;
  std::exception_ptr failure_;  // from `file_`; it may not unwind through libarchive
  std::unique_ptr<archive, int (*)(archive*)> writer_{archive_write_new(), archive_write_free};
};

}  // namespace

template <Scalar T>
void write_npz(const Rows<T>& a, const Destination& destination, const Team& team,
               const FileProgress& progress) {
  ZipFile zip(destination);
  const std::array shape{a.rows, a.cols};
  const std::int64_t total = 2 * a.nonzeros() + a.rows + 1 + std::ssize(shape);
  std::int64_t before = 0;
  const auto add = [&]<class E>(const std::string& path, const E* elements, std::int64_t count) {
    const Contents array = as_npy(std::span(elements, count));
    zip.begin_member(path, std::ssize(array.header) + count * std::int64_t{sizeof(E)});
    encode_contents(
        array, Compression::none, team, [&](std::string_view bytes) { zip.write(bytes); },
        [&](std::int64_t done, std::int64_t) {
          if (progress) progress(before + done, total);
        });
    before += count;
  };

  const std::string layout = npy_of_text("csr");
  zip.begin_member("format.npy", std::ssize(layout));
  zip.write(layout);
  add("shape.npy", shape.data(), std::ssize(shape));
  // SciPy gives both index arrays the wider of their types.
  if (a.nonzeros() <= kMaxDimension) {
    add("indptr.npy", copy_of<std::int32_t>(std::span(a.offsets, a.rows + 1), team).data(),
        a.rows + 1);
  } else {
    add("indptr.npy", a.offsets, a.rows + 1);
  }
  add("indices.npy", a.columns, a.nonzeros());
  add("data.npy", a.values, a.nonzeros());
  zip.commit();
}

TREADLE_INSTANTIATE_FUNCTION(write_npz);

}  // namespace treadle::detail
