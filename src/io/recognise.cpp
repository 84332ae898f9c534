#include "io/recognise.hpp"

#include <fmt/core.h>

#include <concepts>
#include <exception>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include "io/bytes/archive.hpp"
#include "io/dense.hpp"
#include "io/formats/boeing.hpp"
#include "io/formats/market.hpp"
#include "io/formats/matlab.hpp"
#include "io/formats/npy.hpp"
#include "io/formats/npz.hpp"
#include "io/formats/petsc.hpp"
#include "io/formats/table.hpp"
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
  const ReadOptions& options = reading.options.read;
  if (looks_like_matlab(in.head())) return read_matlab<R>(in, sought, reading);
  if (!options.matlab_variable.empty()) {
    in.fail(
        fmt::format("it is not a MATLAB file, so it has no variable {}", options.matlab_variable));
  }
  refuse_unsupported(in);
  if (in.head().starts_with(kNpySignature)) return read_npy_columns<R>(in, reading);
  if (looks_like_petsc(in.head())) return read_petsc<R>(in, reading);
  if (looks_like_boeing(in.head())) return read_boeing_matrix<R>(in, reading);
  // Coordinates that have lost their banner would pass for a table of three columns.
  const bool lacks_banner =
      sought != Sought::vectors && options.table == TableKind::automatic && is_named_as_market(in);
  if (looks_like_market(in.head()) || lacks_banner) return read_market<R>(in, sought, reading);
  return read_table<R>(in, sought, reading);
}

/// A member of an archive may itself be a .npz file, but no other archive.
template <std::floating_point R>
AnyFile<R> read_member(Stream& in, Sought sought, const Reading& reading) {
  if (!Archive::recognises(in.head())) return read_unpacked<R>(in, sought, reading);
  Archive archive(in);
  return read_npz<R>(first_member(archive, in), [&] { return archive.next(); }, in, reading);
}

// An archive laid out as in the SuiteSparse Matrix Collection: NAME/NAME.mtx or NAME/NAME.rb is the
// matrix, NAME/NAME_b.* its right-hand sides, and NAME/NAME_* the rest. Any other archive may
// hold one file to read.

/// From `solution` on, each is a better candidate for the one member that is wanted.
enum class Role : std::uint8_t { other, rhs, solution, plain, namesake };

/// A Harwell-Boeing file may be named after its type, as in bcsstk01.rsa.
bool is_matrix_ending(std::string_view ending) {
  return ending == ".mtx" || ending == ".rb" || ending == ".hb" || ending == ".npz" ||
         ending == ".npy" || ending == ".petsc" ||
         (!ending.empty() && is_boeing_type(ending.substr(1)));
}

// Members pass by once, so each is judged by its own path.
Role role_of(const std::filesystem::path& path, bool wants_table) {
  const std::string name = path.stem().string();
  const std::string folder = path.parent_path().filename().string();
  const std::string ending = lower_case(path.extension().string());
  const bool is_table = (ending == ".txt" || ending == ".csv" || ending == ".tsv") && wants_table &&
                        !lower_case(name).starts_with("readme");
  const bool is_extra = !folder.empty() && name.starts_with(folder + "_");
  if (name.starts_with("._")) return Role::other;  // macOS keeps attributes in these
  if (is_table) return is_extra ? Role::other : Role::plain;
  if (!is_matrix_ending(ending)) return Role::other;
  if (name == folder) return Role::namesake;
  if (is_extra) return name == folder + "_b" ? Role::rhs : Role::other;
  if (name.ends_with("_b")) return Role::rhs;
  return name.ends_with("_x") ? Role::solution : Role::plain;
}

/// A member that may be a matrix is read as one, since its right-hand sides may follow.
Sought sought_in(const std::filesystem::path& member, Sought sought) {
  const bool may_be_matrix = is_matrix_ending(lower_case(member.extension().string()));
  return sought == Sought::vectors && may_be_matrix ? Sought::either : sought;
}

std::string stem_of(const std::filesystem::path& path) {
  return path.stem().string();
}

[[noreturn]] void fail_on_two(const Stream& file, std::string_view one, std::string_view other) {
  file.fail(fmt::format("the archive holds both {} and {}; unpack the one to be used",
                        printable(one), printable(other)));
}

[[noreturn]] void fail_on_none(const Stream& file, Sought sought, std::string_view first_path) {
  if (first_path.ends_with(".xml") || first_path.ends_with(".rels") || first_path == "mimetype")
    file.fail("it is a workbook; save it as text");
  file.fail(fmt::format(
      "the archive holds no {}, which would be such as NAME/NAME.mtx; if it is {}, unpack that",
      sought == Sought::matrix ? "matrix" : "matrix or vector", printable(first_path)));
}

/// The best member so far. Its fault, or a rival, matters only if no better one follows.
template <std::floating_point R>
struct Chosen {
  Role role = Role::other;
  std::string path;
  std::string rival;
  std::optional<AnyFile<R>> contents;
  std::exception_ptr fault;

  template <class Read>
  void consider(Role its_role, const std::string& its_path, const Read& read) {
    if (its_role == role) rival = its_path;
    if (its_role <= role) return;
    *this = {its_role, its_path};
    try {
      contents = read();
    } catch (const ContentError&) {
      if (role == Role::namesake) throw;
      fault = std::current_exception();
    }
  }
};

template <std::floating_point R>
void attach(DenseColumns<R> rhs, std::string_view rhs_path, MatrixFile<R>& matrix,
            const Stream& file) {
  const auto rows = std::visit([](const auto& a) { return a.rows(); }, matrix.csr);
  if (rhs.length() == 1 && rhs.count == rows) rhs.count = 1;  // a single row
  if (rhs.length() != rows) {
    file.fail(fmt::format("its right-hand side {} has length {}, but the matrix has {} rows",
                          printable(rhs_path), rhs.length(), rows));
  }
  matrix.rhs = std::move(rhs);
}

/// Reads the rest of `archive`, whose first member is given.
template <std::floating_point R>
AnyFile<R> read_collection(Archive& archive, Archive::Member first, const Stream& file,
                           Sought sought, const Reading& reading) {
  const bool wants_table =
      sought == Sought::vectors || reading.options.read.table != TableKind::automatic;
  const bool wants_rhs = reading.options.with_rhs || sought == Sought::either;
  const std::string first_path = first.path;
  Chosen<R> chosen;
  std::optional<DenseColumns<R>> rhs;
  std::string rhs_path;
  for (std::optional member = std::move(first); member; member = archive.next()) {
    Stream& in = member->stream;
    const auto read = [&](Sought what) {
      AnyFile<R> contents = read_member<R>(in, what, reading);
      in.drain();
      return contents;
    };
    const Role role = role_of(member->path, wants_table);
    if (role >= Role::solution) {
      chosen.consider(role, member->path, [&] { return read(sought_in(member->path, sought)); });
    } else if (role == Role::rhs && wants_rhs && (reading.options.with_rhs || !chosen.contents)) {
      if (rhs) fail_on_two(file, rhs_path, member->path);
      rhs = as_columns(read(Sought::vectors), in, reading);
      rhs_path = member->path;
    }
  }
  if (chosen.role <= Role::solution && rhs && sought != Sought::matrix) return std::move(*rhs);
  if (!chosen.rival.empty()) fail_on_two(file, chosen.path, chosen.rival);
  if (chosen.fault) std::rethrow_exception(chosen.fault);
  if (!chosen.contents) fail_on_none(file, sought, first_path);
  if (!rhs || !reading.options.with_rhs || stem_of(rhs_path) != stem_of(chosen.path) + "_b")
    return std::move(*chosen.contents);
  MatrixFile<R> system = as_matrix(std::move(*chosen.contents), file, reading);
  attach(std::move(*rhs), rhs_path, system, file);
  return system;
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
  return read_collection<R>(archive, std::move(first), in, sought, reading.of_any_shape());
}

template AnyFile<float> read_recognised(Stream&, Sought, const Reading&);
template AnyFile<double> read_recognised(Stream&, Sought, const Reading&);

}  // namespace treadle::detail
