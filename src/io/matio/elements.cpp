#include "io/matio/elements.hpp"

#include <fmt/core.h>
#include <matio.h>
#include <zlib.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <memory>
#include <new>
#include <span>
#include <vector>

#include <treadle/core/error.hpp>

#include "io/tuning.hpp"

namespace treadle::detail {
namespace {

constexpr std::int64_t kHeaderBytes = 128;  // text, then two bytes each of version and byte order
constexpr std::int64_t kTagBytes = 8;

struct Element {
  std::uint32_t type;
  std::int64_t start;  // of its data
  std::int64_t bytes;
  std::int64_t next;
};

class Elements {
 public:
  explicit Elements(const std::string& path)
      : file_(path, std::ios::binary),
        size_(static_cast<std::int64_t>(std::filesystem::file_size(path))) {}

  void check_all() {
    if (size_ < kHeaderBytes) throw Error("the file ends early, in its header");
    is_big_endian_ = bytes_at(kHeaderBytes - 2, 2) == "MI";
    if (bytes_at(kHeaderBytes - (is_big_endian_ ? 4 : 3), 1)[0] == MAT_FT_MAT73 >> 8) return;
    for (std::int64_t at = kHeaderBytes; at < size_;) {
      const Element variable = element_at(at, size_);
      if (variable.type == MAT_T_COMPRESSED) {
        check_compressed(variable);
      } else {
        check_array(variable);
      }
      at = variable.start + variable.bytes;
    }
  }

 private:
  std::string bytes_at(std::int64_t at, std::int64_t count) {
    std::string bytes(count, '\0');
    if (!file_.seekg(at).read(bytes.data(), count)) throw Error("the file ends early");
    return bytes;
  }

  std::uint32_t word_at(std::int64_t at) {
    std::string bytes = bytes_at(at, 4);
    if (!is_big_endian_) std::ranges::reverse(bytes);
    std::uint32_t word = 0;
    for (const unsigned char byte : bytes) word = word << 8 | byte;
    return word;
  }

  Element element_at(std::int64_t at, std::int64_t end) {
    const std::uint32_t tag = word_at(at);
    // Up to four bytes of data lie in the tag itself.
    if (tag >> 16 != 0) return {tag & 0xFFFF, at + 4, tag >> 16, at + kTagBytes};
    const std::int64_t bytes = word_at(at + 4);
    const std::int64_t start = at + kTagBytes;
    if (start + bytes > end) {
      throw Error(
          fmt::format("it is damaged or cut short: {} bytes are declared at byte {}, and {} follow",
                      bytes, at, end - start));
    }
    return {tag, start, bytes, start + (bytes + kTagBytes - 1) / kTagBytes * kTagBytes};
  }

  void check_compressed(const Element& packed) {
    constexpr std::int64_t kBlock = io_tuning::kGzipBufferBytes;
    z_stream stream{};
    if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
    const std::unique_ptr<z_stream, int (*)(z_stream*)> cleanup(&stream, inflateEnd);
    std::string input;
    std::vector<Bytef> output(kBlock);
    int status = Z_OK;
    for (std::int64_t done = 0; status == Z_OK; status = inflate(&stream, Z_NO_FLUSH)) {
      if (stream.avail_in == 0) {
        input = bytes_at(packed.start + done, std::min(kBlock, packed.bytes - done));
        done += std::ssize(input);
        stream.next_in = reinterpret_cast<const Bytef*>(input.data());
        stream.avail_in = input.size();
      }
      stream.next_out = output.data();
      stream.avail_out = kBlock;
    }
    if (status != Z_STREAM_END) throw Error("its compressed data is damaged");
  }

  /// Its parts are flags, dimensions and a name, and then values or the arrays that it holds.
  void check_array(const Element& array) {
    if (array.type != MAT_T_MATRIX) fail_at(array);
    std::vector<Element> parts;
    const std::int64_t end = array.start + array.bytes;
    for (std::int64_t at = array.start; at < end; at = parts.back().next)
      parts.push_back(element_at(at, end));
    if (parts.empty()) return;
    const std::uint32_t flags = word_at(parts[0].start);
    const std::uint32_t kind = flags & 0xFF;
    if (kind == MAT_C_EMPTY || kind > MAT_C_OPAQUE) fail_at(array);
    // matio passes over an array whose description it does not expect.
    if (kind != MAT_C_OPAQUE && (parts.size() < 3 || parts[0].type != MAT_T_UINT32 ||
                                 parts[1].type != MAT_T_INT32 || parts[2].type != MAT_T_INT8))
      fail_at(array);
    if (kind == MAT_C_STRUCT) {
      for (const Element& part : parts) {
        if (part.type == MAT_T_MATRIX) check_array(part);
      }
    }
    if (kind < MAT_C_SPARSE || kind > MAT_C_UINT64) return;
    const std::size_t first_values = kind == MAT_C_SPARSE ? 5 : 3;
    if (parts.size() != first_values + ((flags & MAT_F_COMPLEX) != 0 ? 2 : 1)) fail_at(array);
    if (kind != MAT_C_SPARSE) check_lengths(parts[1], std::span(parts).subspan(first_values));
  }

  void check_lengths(const Element& dimensions, std::span<const Element> parts) {
    double count = 1;
    for (std::int64_t k = 0; k < dimensions.bytes; k += 4) count *= word_at(dimensions.start + k);
    for (const Element& part : parts) {
      const std::size_t width =
          part.type <= MAT_T_UINT64 ? Mat_SizeOf(static_cast<matio_types>(part.type)) : 0;
      if (count * static_cast<double>(width) != static_cast<double>(part.bytes)) fail_at(part);
    }
  }

  [[noreturn]] static void fail_at(const Element& element) {
    throw Error(fmt::format("it is damaged: the data at byte {} does not match its description",
                            element.start));
  }

  std::ifstream file_;
  std::int64_t size_;
  bool is_big_endian_ = false;
};

}  // namespace

void check_elements(const std::string& path) {
  Elements(path).check_all();
}

}  // namespace treadle::detail
