// Zip files that compress nothing, whose members threads read into place.
#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>

#include <atomic>
#include <random>

#include "io/bytes/archive.hpp"
#include "io/files.hpp"

namespace treadle::detail {
namespace {

using testing::HasSubstr;

class StoredZips : public FileTest {
 protected:
  StoredZips() {
    std::mt19937 random(5);
    std::ranges::generate(members_[1].second, [&] { return static_cast<char>(random()); });
  }

  std::string zipped(const char* options) const {
    archive* const writer = archive_write_new();
    archive_write_set_format_zip(writer);
    EXPECT_EQ(archive_write_set_options(writer, options), ARCHIVE_OK);
    archive_write_open_filename(writer, path("made.zip").c_str());
    for (const auto& [name, bytes] : members_) {
      archive_entry* const entry = archive_entry_new();
      archive_entry_set_pathname(entry, name.c_str());
      archive_entry_set_filetype(entry, AE_IFREG);
      archive_entry_set_size(entry, std::ssize(bytes));
      archive_write_header(writer, entry);
      archive_write_data(writer, bytes.data(), bytes.size());
      archive_entry_free(entry);
    }
    archive_write_free(writer);
    return contents_of(path("made.zip"));
  }

  /// As Python writes it: each CRC is in its member's header, and no descriptor follows the bytes.
  std::string zipped_without_descriptors() const {
    const auto little = [](std::uint64_t value, int width) {
      std::string bytes;
      for (; width > 0; --width, value >>= 8) bytes += static_cast<char>(value);
      return bytes;
    };
    std::string zip;
    std::string directory;
    for (const auto& [name, bytes] : members_) {
      const uLong crc = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
      const std::string common = little(20, 10) + little(crc, 4) + little(bytes.size(), 4) +
                                 little(bytes.size(), 4) + little(name.size(), 4);
      directory += fmt::format("PK\1\2{}{}{}{}{}", little(20, 2), common, little(0, 10),
                               little(zip.size(), 4), name);
      zip += fmt::format("PK\3\4{}{}{}", common, name, bytes);
    }
    return zip + directory + "PK\5\6" + little(0, 4) + little(members_.size(), 2) +
           little(members_.size(), 2) + little(directory.size(), 4) + little(zip.size(), 6);
  }

  std::vector<std::string> every_kind() const {
    return {zipped("compression=store"), zipped("compression=store,zip64"),
            zipped_without_descriptors()};
  }

  Members members_in(std::string_view bytes, int threads) {
    std::string contents;
    in_place_ = 0;
    const auto read_at = [&](std::size_t at, std::span<char> into) -> std::int64_t {
      const bool is_in_place = std::less_equal()(contents.data(), into.data()) &&
                               std::less()(into.data(), contents.data() + contents.size());
      if (is_in_place) in_place_ += std::ssize(into);
      return static_cast<std::int64_t>(
          bytes.copy(into.data(), into.size(), std::min(at, bytes.size())));
    };
    Stream stream("a.zip", std::ssize(bytes), std::bind_front(read_at, 0), read_at);
    Archive zip(stream, Team(threads));
    Members found;
    while (auto member = zip.next()) {
      contents.assign(member->stream.size().value_or(0), '\0');
      member->stream.read(contents);
      member->stream.drain();
      found.emplace_back(member->path, contents);
    }
    return found;
  }

  /// The second is several threads' work.
  Members members_{{"short", "abc"}, {"long", std::string(1'500'001, '\0')}, {"empty", ""}};
  std::atomic<std::int64_t> in_place_ =
      0;  ///< bytes that went from the file straight to the caller
};

TEST_F(StoredZips, AreReadInPlaceOnAnyNumberOfThreads) {
  for (const std::string& bytes : every_kind()) {
    for (const int threads : {1, 3}) {
      EXPECT_TRUE(members_in(bytes, threads) == members_);
      EXPECT_EQ(in_place_, 1'500'004);
    }
  }
}

TEST_F(StoredZips, HaveTheirChecksumsVerified) {
  for (std::string& bytes : every_kind()) {
    bytes[bytes.size() / 2] ^= 1;
    EXPECT_THAT(error_of([&] { members_in(bytes, 2); }), HasSubstr("the CRC of long is wrong"));
  }
}

TEST_F(StoredZips, AreRefusedIfBytesAreMissing) {
  for (const std::string& bytes : every_kind()) {
    for (const std::string& damaged :
         {bytes.substr(0, 1000), bytes.substr(0, 200) + bytes.substr(300)})
      EXPECT_THAT(error_of([&] { members_in(damaged, 1); }), testing::StartsWith("a.zip"));
  }
}

TEST_F(StoredZips, LeaveOtherMembersToLibarchive) {
  EXPECT_TRUE(members_in(zipped("compression=deflate"), 1) == members_);
  EXPECT_EQ(in_place_, 0);
  members_[1].first = std::string(2000, 'n');  // puts the CRC out of reach
  EXPECT_TRUE(members_in(zipped_without_descriptors(), 1) == members_);
  EXPECT_EQ(in_place_, 3);
}

}  // namespace
}  // namespace treadle::detail
