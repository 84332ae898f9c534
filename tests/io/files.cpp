#include "io/files.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include <treadle/core/error.hpp>

namespace treadle {

namespace fs = std::filesystem;

void FileTest::SetUp() {
  std::string name = testing::TempDir() + "treadle test é XXXXXX";
  ASSERT_NE(mkdtemp(name.data()), nullptr);
  folder_ = name;
}

void FileTest::TearDown() {
  fs::remove_all(folder_);
}

fs::path FileTest::file(std::string_view bytes, std::string_view name) const {
  fs::remove(path(name));  // truncating it instead would wait for the disk
  std::ofstream(path(name), std::ios::binary) << bytes;
  return path(name);
}

fs::path FileTest::packed(const Members& members, const std::string& name) const {
  archive* const writer = archive_write_new();
  if (name.ends_with(".npz") || name.ends_with(".zip")) {
    archive_write_set_format_zip(writer);
  } else if (name.find(".tar") != std::string::npos) {
    archive_write_set_format_ustar(writer);
  } else {
    archive_write_set_format_raw(writer);
  }
  if (name.ends_with(".gz")) archive_write_add_filter_gzip(writer);
  if (name.ends_with(".bz2")) archive_write_add_filter_bzip2(writer);
  if (name.ends_with(".xz")) archive_write_add_filter_xz(writer);
  if (name.ends_with(".zst")) archive_write_add_filter_zstd(writer);
  EXPECT_EQ(archive_write_open_filename(writer, path(name).c_str()), ARCHIVE_OK);
  for (const auto& [member, bytes] : members) {
    archive_entry* const entry = archive_entry_new();
    archive_entry_set_pathname(entry, member.c_str());
    archive_entry_set_filetype(entry, member.ends_with('/') ? AE_IFDIR : AE_IFREG);
    archive_entry_set_size(entry, std::ssize(bytes));
    archive_write_header(writer, entry);
    archive_write_data(writer, bytes.data(), bytes.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return path(name);
}

std::vector<std::string> FileTest::names_in_folder() const {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder_))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

std::string contents_of(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

std::string matrix_error(const fs::path& path, int threads) {
  return error_of([&] { read_matrix<double>(path, {.threads = threads}); });
}

std::string vector_error(const fs::path& path) {
  return error_of([&] { read_vector<double>(path); });
}

}  // namespace treadle
