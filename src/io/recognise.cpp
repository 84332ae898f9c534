#include "io/recognise.hpp"

#include <utility>

#include "io/formats/boeing.hpp"
#include "io/formats/collection.hpp"
#include "io/formats/column.hpp"
#include "io/formats/market.hpp"
#include "io/formats/npy.hpp"
#include "io/formats/npz.hpp"
#include "io/formats/petsc.hpp"
#include "io/unpack.hpp"

namespace treadle::detail {
namespace {

bool is_named_as_market(const Stream& in) {
  const std::filesystem::path name = lower_case(in.name());
  const bool is_table = name.extension() == ".txt" || name.extension() == ".csv";
  return name.filename().string().find(".mtx") != std::string::npos && !is_table;
}

template <std::floating_point R>
AnyFile<R> read_unpacked(Stream& in, Sought sought, const Reading& reading) {
  refuse_unsupported(in);
  if (in.head().starts_with(kNpySignature)) return read_npy_columns<R>(in, reading);
  if (looks_like_petsc(in.head())) return read_petsc<R>(in, reading);
  if (looks_like_boeing(in.head())) return read_boeing_matrix<R>(in, reading);
  // Coordinates that have lost their banner would pass for a table of three columns.
  if (looks_like_market(in.head()) || sought == Sought::matrix ||
      (sought == Sought::either && is_named_as_market(in))) {
    return read_market<R>(in, sought, reading);
  }
  if (sought == Sought::either && in.head().empty()) in.fail("the file is empty");
  return read_text_columns<R>(in, reading);
}

/// A member of an archive may itself be a .npz file, but no other archive.
template <std::floating_point R>
AnyFile<R> read_member(Stream& in, Sought sought, const Reading& reading) {
  if (!Archive::recognises(in.head())) return read_unpacked<R>(in, sought, reading);
  Archive archive(in);
  return read_npz<R>(first_member(archive, in), [&] { return archive.next(); }, in, reading);
}

}  // namespace

template <std::floating_point R>
AnyFile<R> read_recognised(Stream& in, Sought sought, const Reading& reading) {
  if (!Archive::recognises(in.head())) return read_unpacked<R>(in, sought, reading);
  Archive archive(in, reading.team);
  Archive::Member first = first_member(archive, in);
  if (first.path.empty()) return read_unpacked<R>(first.stream, sought, reading);
  if (is_npz_member(first.path))
    return read_npz<R>(std::move(first), [&] { return archive.next(); }, in, reading);
  return read_collection<R>(archive, std::move(first), in, {sought, reading, read_member<R>});
}

template AnyFile<float> read_recognised(Stream&, Sought, const Reading&);
template AnyFile<double> read_recognised(Stream&, Sought, const Reading&);

}  // namespace treadle::detail
