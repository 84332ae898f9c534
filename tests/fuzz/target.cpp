// A libFuzzer target for the parser that TREADLE_FUZZED names. An input must be read as a valid
// matrix or array, or refused with an Error.
#include <archive.h>
#include <archive_entry.h>

#include <cstdlib>
#include <string>

#include <treadle/core/error.hpp>

#include "io/bytes/archive.hpp"
#include "io/columns/cells.hpp"
#include "io/dense.hpp"
#include "io/formats/boeing.hpp"
#include "io/formats/market.hpp"
#include "io/formats/petsc.hpp"

namespace treadle::detail {
namespace {

std::string_view parser_of(std::string_view bytes) {
  const std::string_view head = bytes.substr(0, 1024);
  if (head.starts_with("PK\3\4")) return "zip";
  if (Archive::recognises(head)) return "libarchive";
  if (head.starts_with(kNpySignature)) return "npy";
  if (looks_like_petsc(head)) return "petsc";
  if (looks_like_boeing(head)) return "boeing";
  return looks_like_market(head) ? "market" : "table";
}

/// No fuzzer gets past a checksum, so members come as "PATH\nBYTES", each ended by kEnd.
std::string tar_of(std::string_view members) {
  constexpr std::string_view kEnd = "<end>";
  std::string tar;
  archive* const writer = archive_write_new();
  archive_write_set_format_ustar(writer);
  const auto keep = [](archive*, void* to, const void* bytes, std::size_t count) -> la_ssize_t {
    static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), count);
    return static_cast<la_ssize_t>(count);
  };
  archive_write_open(writer, &tar, nullptr, keep, nullptr);
  for (std::size_t end = 0; (end = members.find(kEnd)) != std::string_view::npos;
       members.remove_prefix(end + kEnd.size())) {
    const std::size_t path_end = std::min(members.find('\n'), end);
    const std::string_view bytes = members.substr(0, end).substr(std::min(path_end + 1, end));
    archive_entry* const entry = archive_entry_new();
    archive_entry_set_pathname(entry, std::string(members.substr(0, path_end)).c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, std::ssize(bytes));
    if (archive_write_header(writer, entry) == ARCHIVE_OK) {
      archive_write_data(writer, bytes.data(), bytes.size());
    }
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return tar;
}

template <class Read>
void read_or_refuse(std::string_view bytes, bool as_pipe, const Read& read) try {
  const Stream::SourceAt read_at = [bytes](std::size_t at, std::span<char> into) -> std::int64_t {
    return bytes.copy(into.data(), into.size(), std::min(at, bytes.size()));
  };
  std::int64_t done = 0;
  const auto read_on = [&](std::span<char> into) {
    const std::int64_t count = read_at(done, into);
    done += count;
    return count;
  };
  Stream in = as_pipe ? Stream("input", std::nullopt, read_on)
                      : Stream("input", std::ssize(bytes), read_on, read_at);
  read(in);
} catch (const Error& error) {
  if (!std::string_view(error.what()).starts_with("input")) std::abort();
}

template <std::floating_point R>
void read_in_every_way(std::string_view bytes, const Reading& reading, bool as_pipe) {
  read_or_refuse(bytes, as_pipe, [&](Stream& in) {
    const auto is_valid = [&](const auto& a) {
      const auto is_column = [&](std::int32_t j) { return 0 <= j && j < a.cols(); };
      return is_sorted(rows_of(a), reading.team) && std::ranges::all_of(a.columns(), is_column);
    };
    const Sought sought = as_pipe ? Sought::either : Sought::matrix;
    const auto file =
        as_matrix(read_recognised<R>(in, sought, reading.of_any_shape()), in, reading);
    if (!std::visit(is_valid, file.csr)) std::abort();
  });
  read_or_refuse(bytes, as_pipe, [&](Stream& in) {
    const auto array = as_columns(read_recognised<R>(in, Sought::vectors, reading), in, reading);
    if (array.length() != reading.options.length.value_or(array.length())) std::abort();
  });
  read_or_refuse(bytes, as_pipe, [&](Stream& in) {
    const auto source = cells_of(in, reading);
    for (std::vector<Cell> cells; cells.size() < 50'000 && source->read(cells);) continue;
  });
}

ReadOptions listing_options(std::size_t length) {
  const auto base = static_cast<IndexBase>(length % 3);
  const std::size_t choice = length % 7;
  if (choice == 5) return {.table = TableKind::directed_edges, .index_base = base};
  if (choice == 6) return {.table = TableKind::undirected_edges, .index_base = base};
  return {.table = TableKind::coordinates,
          .table_symmetry = static_cast<TableSymmetry>(choice),
          .index_base = base};
}

/// The length of the input picks the options.
bool fuzz(std::string_view input) {
  const bool is_archive = std::string_view(TREADLE_FUZZED) == "archive";
  const bool has_indices = std::string_view(TREADLE_FUZZED) == "coordinates";
  if (!is_archive && parser_of(input) != (has_indices ? "table" : TREADLE_FUZZED)) return false;
  const std::string bytes = is_archive ? tar_of(input) : std::string(input);
  const auto bit = [&](int place) { return (input.size() >> place & 1) != 0; };
  const LoadOptions options{.read = has_indices ? listing_options(input.size()) : ReadOptions{},
                            .finite_only = bit(0),
                            .with_rhs = true,
                            .length = bit(1) ? std::optional<std::int64_t>(4) : std::nullopt,
                            .several_columns = bit(2)};
  const Reading reading{options, bit(5) ? Wanted::complex : Wanted::as_stored, Team(1), [] {}};
  (bit(3) ? read_in_every_way<float> : read_in_every_way<double>)(bytes, reading, bit(4));
  return true;
}

}  // namespace
}  // namespace treadle::detail

// The linker puts this in place of room_for. Only 16 MiB seem free, so that a size that is
// allocated unchecked stands out.
extern "C" double TREADLE_WRAPPED_ROOM_FOR(double, std::optional<std::int64_t>) {
  return 16 << 20;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return treadle::detail::fuzz({reinterpret_cast<const char*>(data), size}) ? 0 : -1;
}
