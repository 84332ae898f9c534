#include "io/formats/market_part.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <memory>

#include "io/bytes/input_file.hpp"
#include "io/formats/market.hpp"

namespace treadle::detail {
namespace {

/// Where the line starts that comes `lines` line ends after `from`, or else the end of the file.
std::int64_t after_lines(const std::filesystem::path& path, std::int64_t from, std::int64_t lines) {
  std::ifstream file(path, std::ios::binary);
  file.seekg(from);
  for (; lines > 0; --lines) {
    from += file.ignore(std::numeric_limits<std::streamsize>::max(), '\n').gcount();
  }
  return from;
}

std::int64_t line_ends_in(Stream in) {
  std::string piece(1 << 16, '\0');
  std::int64_t count = 0;
  while (const std::int64_t size = in.read(piece))
    count += std::count(piece.data(), piece.data() + size, '\n');
  return count;
}

}  // namespace

std::optional<MarketPart> MarketPart::open(const std::filesystem::path& path, int part, int parts,
                                           const LoadOptions& options) {
  if (!options.read.matlab_variable.empty()) return std::nullopt;  // the whole reader refuses that
  if (std::error_code absent; !is_regular_file(path, absent)) return std::nullopt;
  InputFile file(path);
  Stream in = file.stream();
  const std::optional<std::int64_t> size = in.size();
  if (!size || !looks_like_market(in.head()) || in.head().find('\n') == std::string_view::npos) {
    return std::nullopt;
  }
  Reading reading{options, Wanted::as_stored, Team(options.read.threads), [] {}};
  Lines lines(in, 1);
  const MarketHeader header = read_market_header(lines, reading);
  if (header.is_array || !header.names_symmetry) return std::nullopt;

  const std::int64_t body = after_lines(path, 0, lines.number());
  const auto bound = [&](int which) {
    if (which == parts) return *size;
    return after_lines(path, body + (*size - body) / parts * which - 1, 1);
  };
  MarketPart opened(path, std::move(reading), header);
  opened.begin_ = bound(part);
  opened.end_ = bound(part + 1);
  return opened;
}

template <Scalar T>
Triplets<T> MarketPart::read() const {
  MarketHeader own = header_;
  own.entries = std::min(header_.entries, line_ends_in(bytes(begin_, end_)) + 1);
  const auto parse = [&](std::int64_t lines_before) {
    Stream in = bytes(begin_, end_);
    Lines lines(in, reading_.team.size(), lines_before);
    return read_market_entries<T>(lines, own, reading_);
  };
  try {
    return parse(0);
  } catch (const Error&) {
    // Only a message needs the lines of the other parts counted.
    return parse(line_ends_in(bytes(0, begin_)));
  }
}

void MarketPart::check_total(std::int64_t found) const {
  if (found == header_.entries) return;
  throw Error(fmt::format("{}: {}: {} entries declared, {} found", path_.string(),
                          found < header_.entries ? "the file ends early" : "the file is too long",
                          header_.entries, found));
}

Stream MarketPart::bytes(std::int64_t begin, std::int64_t end) const {
  const auto file = std::make_shared<std::ifstream>(path_, std::ios::binary);
  file->seekg(begin);
  return {path_.string(), end - begin,
          [file, name = path_.string(), left = end - begin](std::span<char> into) mutable {
            const std::int64_t wanted = std::min(left, std::ssize(into));
            if (!file->read(into.data(), wanted))
              throw Error(name + ": it cannot be read to its end");
            left -= wanted;
            return wanted;
          }};
}

template <Scalar T>
bool add_mirror_images(Triplets<T>& stored, StoredSymmetry symmetry) {
  if (symmetry == StoredSymmetry::general) return true;
  const std::int64_t count = stored.values.size();
  std::int64_t below = 0;
  for (std::int64_t k = 0; k < count; ++k) {
    const std::int32_t depth = stored.row_indices[k] - stored.column_indices[k];
    if (depth < 0 || (depth == 0 && !suits_diagonal(stored.values[k], symmetry))) return false;
    below += depth > 0 ? 1 : 0;
  }
  Triplets<T> whole = room_for<T>(stored.rows, stored.cols, count + below);
  std::int64_t next = 0;
  for (std::int64_t k = 0; k < count; ++k) {
    const auto [i, j] = std::pair(stored.row_indices[k], stored.column_indices[k]);
    set_entry(whole, next++, i, j, stored.values[k]);
    if (i != j) set_entry(whole, next++, j, i, mirrored(stored.values[k], symmetry));
  }
  stored = std::move(whole);
  return true;
}

#define TREADLE_INSTANTIATE(T)                      \
  template Triplets<T> MarketPart::read<T>() const; \
  template bool add_mirror_images(Triplets<T>&, StoredSymmetry);
TREADLE_INSTANTIATE(double)
TREADLE_INSTANTIATE(std::complex<double>)

}  // namespace treadle::detail
