#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string_view.h>

#include <array>
#include <cerrno>
#include <exception>
#include <string>
#include <vector>

#include <treadle/io/load.hpp>

#include "arrays.hpp"
#include "bindings.hpp"
#include "call.hpp"
#include "core/named.hpp"

namespace treadle::python {
namespace {

using Path = std::filesystem::path;

FileProgress looking_in(const char* stage) {
  return [=](std::int64_t done, std::int64_t total) {
    Call::reach({stage, total > 0 ? static_cast<double>(done) / static_cast<double>(total) : 0});
    detail::Supervision::checkpoint();
  };
}

/// OSError picks its subclass from the number. Other exceptions go on to the module's translator.
void raise_os_error(const std::exception_ptr& thrown, void* /*payload*/) try {
  std::rethrow_exception(thrown);
} catch (const FileError& error) {
  const nb::object name = nb::steal(PyUnicode_DecodeFSDefault(error.path().c_str()));
  errno = error.code().value();
  PyErr_SetFromErrnoWithFilenameObject(PyExc_OSError, name.ptr());
}

nb::object contents_of(MatrixFile<double>& matrix) {
  return std::visit([](auto& csr) { return to_python(std::move(csr)); }, matrix.csr);
}

nb::object contents_of(DenseColumns<double>& array) {
  const nb::object values =
      std::visit([](auto& all) { return to_python(std::move(all)); }, array.values);
  return array.count == 1 ? values : values.attr("reshape")(array.count, -1).attr("T");
}

nb::object read_file(const Path& path, std::string_view petsc_values,
                     std::string_view petsc_symmetry, std::string_view table,
                     std::string_view table_symmetry, std::string_view index_base, int threads) {
  using enum PetscValues;
  constexpr std::array kPetscValues{automatic, float32, float64, complex64, complex128};
  constexpr std::array kPetscSymmetries{PetscSymmetry::automatic, PetscSymmetry::general,
                                        PetscSymmetry::symmetric, PetscSymmetry::hermitian};
  constexpr std::array kTables{TableKind::automatic, TableKind::dense, TableKind::coordinates,
                               TableKind::directed_edges, TableKind::undirected_edges};
  constexpr std::array kTableSymmetries{TableSymmetry::automatic, TableSymmetry::general,
                                        TableSymmetry::symmetric, TableSymmetry::skew,
                                        TableSymmetry::hermitian};
  constexpr std::array kIndexBases{IndexBase::automatic, IndexBase::zero, IndexBase::one};
  std::vector<std::string> remarks;
  const ReadOptions options{
      .threads = threads,
      .progress = looking_in("reading"),
      .warn = [&](std::string_view text) { remarks.emplace_back(text); },
      .petsc_values = detail::named("petsc_values", petsc_values, kPetscValues),
      .petsc_symmetry = detail::named("petsc_symmetry", petsc_symmetry, kPetscSymmetries),
      .table = detail::named("table", table, kTables),
      .table_symmetry = detail::named("table_symmetry", table_symmetry, kTableSymmetries),
      .index_base = detail::named("index_base", index_base, kIndexBases)};
  auto contents = [&] {
    const Call call({threads});
    return load_any(path, {options});
  }();
  nb::list warnings;
  for (const std::string& remark : remarks) warnings.append(to_python(remark));
  return nb::make_tuple(std::visit([](auto& held) { return contents_of(held); }, contents),
                        warnings);
}

void write_sparse(const Path& path, const Sparse& a, int digits, int threads) {
  const Call call({threads});
  std::visit(
      [&]<Scalar T>(detail::ValueSpan<T>) {
        write_matrix(path, a->copy<T>(threads), {threads, digits, looking_in("writing")});
      },
      a->values);
}

void write_dense(const Path& path, const Input& a, int digits, int threads) {
  const Call call({threads});
  with_scalar_type(a, [&]<Scalar T>(T) {
    write_vectors(path, elements<const T>(a), vectors_in(a),
                  {threads, digits, looking_in("writing")});
  });
}

}  // namespace

void bind_files(nb::module_& core) {
  nb::register_exception_translator(raise_os_error);
  core.def("read", read_file);
  core.def("write_sparse", write_sparse);
  core.def("write_dense", write_dense);
}

}  // namespace treadle::python
