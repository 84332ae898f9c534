#include "io/writing.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include <treadle/core/error.hpp>

#include "io/bytes/stream.hpp"
#include "io/tuning.hpp"

namespace treadle::detail {
namespace {

/// A whole gzip member. A gzip file may be many of them, end to end.
std::string gzipped(const std::string& bytes) {
  constexpr int kGzipWindow = MAX_WBITS + 16;
  constexpr int kMemoryLevel = 8;  // zlib's default
  z_stream stream{};
  const int status = deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kGzipWindow,
                                  kMemoryLevel, Z_DEFAULT_STRATEGY);
  if (status == Z_MEM_ERROR) throw std::bad_alloc();
  if (status != Z_OK) throw Error(fmt::format("zlib cannot compress: {}", zError(status)));
  const std::unique_ptr<z_stream, int (*)(z_stream*)> cleanup(&stream, deflateEnd);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);  // cannot fail, given deflateBound's room
  packed.resize(stream.total_out);
  return packed;
}

}  // namespace

Output::Output(const std::filesystem::path& path, std::initializer_list<std::string_view> endings,
               std::string_view advice)
    : destination(path), ending(lower_case(path.extension().string())) {
  if (ending == ".gz") {
    compression = Compression::gzip;
    ending = lower_case(path.stem().extension().string());
  }
  if (ending.empty() && destination.is_stream) ending = *endings.begin();
  if (std::ranges::find(endings, ending) == endings.end()) {
    throw Error(fmt::format("{}: its ending gives no format: {}", destination.name, advice));
  }
}

Output vector_output(const std::filesystem::path& path) {
  return {path,
          {".txt", ".mtx", ".npy", ".petsc", ".csv"},
          "a vector is written as .mtx, .npy, .petsc, .txt or .csv, with or without .gz"};
}

Contents joined(std::string header, std::vector<Contents> parts) {
  Contents all{std::move(header)};
  for (const Contents& part : parts) all.items += part.items;
  all.encode = [each = std::move(parts)](std::int64_t begin, std::int64_t end) {
    std::string bytes;
    for (const Contents& part : each) {
      const std::int64_t first = std::max<std::int64_t>(begin, 0);
      if (first < std::min(end, part.items)) bytes += part.encode(first, std::min(end, part.items));
      begin -= part.items;
      end -= part.items;
    }
    return bytes;
  };
  return all;
}

void encode_contents(const Contents& contents, Compression compression, const Team& team,
                     const std::function<void(std::string_view)>& write,
                     const FileProgress& progress) {
  using io_tuning::kItemsPerBlock;
  const auto packed = [&](std::string bytes) {
    return compression == Compression::gzip ? gzipped(bytes) : std::move(bytes);
  };
  write(packed(contents.header));

  const std::int64_t batch = kItemsPerBlock * io_tuning::kBlocksPerThread * team.size();
  for (std::int64_t done = 0; done < contents.items;) {
    const std::int64_t size = std::min(batch, contents.items - done);
    std::vector<std::string> blocks(ceil_div(size, kItemsPerBlock));
    team.for_ranges(size, kItemsPerBlock, [&](std::int64_t begin, std::int64_t end) {
      blocks[begin / kItemsPerBlock] = packed(contents.encode(done + begin, done + end));
    });
    for (const std::string& block : blocks) write(block);
    done += size;
    if (progress) progress(done, contents.items);
  }
}

void append_contents(const Contents& contents, OutputFile& file, Compression compression,
                     const Team& team, const FileProgress& progress) {
  encode_contents(contents, compression, team, [&](auto bytes) { file.write(bytes); }, progress);
}

void write_contents(const Contents& contents, const Output& output, const Team& team,
                    const FileProgress& progress) {
  OutputFile file(output.destination);
  append_contents(contents, file, output.compression, team, progress);
  file.commit();
}

}  // namespace treadle::detail
