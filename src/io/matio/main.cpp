// treadle-mat: writes variables of a MATLAB file to standard output, as io/formats/matlab.hpp says.
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdio>
#include <exception>
#include <string_view>

#include <treadle/core/error.hpp>

#include "io/formats/npy_header.hpp"
#include "io/matio/choice.hpp"
#include "io/matio/mat_file.hpp"
#include "io/reading.hpp"

namespace treadle::detail {
namespace {

char numpy_kind_of(matio_types type) {
  if (type == MAT_T_DOUBLE || type == MAT_T_SINGLE) return 'f';
  const bool is_signed =
      type == MAT_T_INT8 || type == MAT_T_INT16 || type == MAT_T_INT32 || type == MAT_T_INT64;
  return is_signed ? 'i' : 'u';
}

Field field_of(const matvar_t& variable) {
  if (variable.isComplex != 0) return Field::complex;
  if (variable.isLogical != 0) return Field::pattern;
  return variable.class_type >= MAT_C_INT8 ? Field::integer : Field::real;
}

void send_array(const void* data, matio_types type, std::int64_t count) {
  const std::size_t width = count == 0 ? 1 : Mat_SizeOf(type);
  const std::string header =
      npy_header(count == 0 ? 'u' : numpy_kind_of(type), static_cast<std::int64_t>(width), count);
  std::fwrite(header.data(), 1, header.size(), stdout);
  if (count > 0) std::fwrite(data, width, count, stdout);
}

void send_values(const void* data, const matvar_t& variable, std::int64_t count) {
  if (variable.isComplex == 0) {
    send_array(data, variable.data_type, count);
    return;
  }
  const auto parts =
      count > 0 ? *static_cast<const mat_complex_split_t*>(data) : mat_complex_split_t{};
  send_array(parts.Re, variable.data_type, count);
  send_array(parts.Im, variable.data_type, count);
}

void send(const MatFile& file, const MatArray& array) {
  file.load(array);
  const matvar_t& variable = *array.variable;
  const bool is_sparse = variable.class_type == MAT_C_SPARSE;
  fmt::print("{} {} {} {}\n", is_sparse ? "sparse" : "dense", name_of(field_of(variable)),
             array.rows, array.cols);
  if (!is_sparse) {
    send_values(variable.data, variable, array.rows * array.cols);
    return;
  }
  const auto& a = *static_cast<const mat_sparse_t*>(variable.data);
  const std::int64_t entries = a.jc[array.cols];
  send_array(a.jc, MAT_T_UINT32, a.njc);
  send_array(a.ir, MAT_T_UINT32, entries);
  send_values(a.data, variable, entries);
}

void answer(const std::string& path, std::string_view request, std::string_view name) {
  const MatFile file(path);
  const MatArray& array =
      (request == "vectors" ? choose_vectors : choose_matrix)(file.arrays(), name);
  const RhsChoice rhs = request == "system" ? choose_rhs(file, array) : RhsChoice{};
  if (!rhs.warning.empty()) fmt::print("warning {}\n", rhs.warning);
  send(file, array);
  if (rhs.array != nullptr) send(file, *rhs.array);
}

}  // namespace
}  // namespace treadle::detail

int main(int argc, char** argv) try {
  if (argc != 4) {
    std::fputs("treadle-mat reads MATLAB files for treadle; run that instead\n", stderr);
    return 2;
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit none{};
  setrlimit(RLIMIT_CORE, &none);  // a crash on a damaged file is reported, and leaves nothing
  treadle::detail::answer(argv[1], argv[2], argv[3]);
  std::puts("end");
  return 0;
} catch (const std::exception& error) {
  std::printf("error %s\n", error.what());
  return 2;
}
