#include "io/matio/mat_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include <treadle/core/error.hpp>

#include "io/matio/elements.hpp"
#include "io/reading.hpp"

namespace treadle::detail {
namespace {

// After many a fault matio only logs it, and goes on with what it has.
std::string first_fault;

// NOLINTNEXTLINE(readability-non-const-parameter): matio's signature
void note_fault(int level, char* message) {
  const bool is_fault = (level & (MATIO_LOG_LEVEL_ERROR | (MATIO_LOG_LEVEL_CRITICAL))) != 0;
  if (is_fault && first_fault.empty()) first_fault = message;
}

void check(bool is_sound, std::string_view cause) {
  if (is_sound && first_fault.empty()) return;
  std::ranges::replace(first_fault, '\n', ' ');
  throw Error(fmt::format("it is damaged or cut short: {}{}{}", cause,
                          first_fault.empty() ? "" : "; matio says: ", printable(first_fault)));
}

bool holds_numbers(const matvar_t& variable) {
  return variable.class_type >= MAT_C_SPARSE && variable.class_type <= MAT_C_UINT64;
}

bool has_values(const void* data, const matvar_t& variable) {
  if (data == nullptr || variable.isComplex == 0) return data != nullptr;
  const auto& parts = *static_cast<const mat_complex_split_t*>(data);
  return parts.Re != nullptr && parts.Im != nullptr;
}

bool is_whole(const matvar_t& variable) {
  if (variable.class_type != MAT_C_SPARSE) {
    return has_values(variable.data, variable) &&
           variable.nbytes == variable.dims[0] * variable.dims[1] * Mat_SizeOf(variable.data_type);
  }
  const auto* const a = static_cast<const mat_sparse_t*>(variable.data);
  if (a == nullptr || a->jc == nullptr || a->njc != variable.dims[1] + 1) return false;
  const mat_uint32_t entries = a->jc[a->njc - 1];
  return entries == 0 || (entries <= std::min(a->nir, a->ndata) && a->ir != nullptr &&
                          has_values(a->data, variable));
}

}  // namespace

MatFile::MatFile(const std::string& path) {
  check_elements(path);
  Mat_LogInitFunc("treadle-mat", note_fault);
  file_.reset(Mat_Open(path.c_str(), MAT_ACC_RDONLY));
  check(file_ != nullptr, "it cannot be opened");
  while (matvar_t* const variable = Mat_VarReadNextInfo(file_.get())) {
    variables_.emplace_back(variable, Mat_VarFree);
    // What has no name holds the insides of MATLAB's objects.
    if (variable->name != nullptr && *variable->name != '\0')
      add(variable, printable(variable->name));
  }
  check(true, "its variables cannot be listed");
}

void MatFile::add(matvar_t* variable, const std::string& name) {
  names_.insert(name);
  if (variable == nullptr || variable->rank != 2 || variable->dims == nullptr) return;
  const auto rows = static_cast<std::int64_t>(variable->dims[0]);
  const auto cols = static_cast<std::int64_t>(variable->dims[1]);
  if (holds_numbers(*variable) && rows > 0 && cols > 0)
    arrays_.push_back({name, rows, cols, variable});
  if (variable->class_type != MAT_C_STRUCT || rows != 1 || cols != 1) return;
  char* const* const fields = Mat_VarGetStructFieldnames(variable);
  for (unsigned k = 0; k < Mat_VarGetNumberOfFields(variable); ++k) {
    add(Mat_VarGetStructFieldByIndex(variable, k, 0), name + "." + printable(fields[k]));
  }
}

void MatFile::load(const MatArray& array) const {
  matvar_t& variable = *array.variable;
  if (variable.class_type != MAT_C_SPARSE) {
    // The values are held here and by the caller.
    const std::size_t each =
        (variable.isComplex != 0 ? 2 : 1) * (Mat_SizeOfClass(variable.class_type) + sizeof(double));
    const double bytes = static_cast<double>(array.rows) * static_cast<double>(array.cols) *
                         static_cast<double>(each);
    if (const auto cause = objection_to_memory(bytes, array.name)) throw Error(*cause);
  }
  const int status = Mat_VarReadDataAll(file_.get(), &variable);
  if (status == MATIO_E_OUT_OF_MEMORY)
    throw Error("there is not enough memory to read " + array.name);
  check(status == 0 && is_whole(variable), array.name + " cannot be read");
}

}  // namespace treadle::detail
