#include "io/columns/column_writer.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <system_error>
#include <vector>

#include <treadle/core/error.hpp>

#include "io/exact_integers.hpp"
#include "io/formats/column.hpp"
#include "io/formats/npy.hpp"
#include "io/formats/petsc.hpp"
#include "io/text/numerals.hpp"
#include "io/tuning.hpp"

namespace treadle::detail {
namespace {

/// One value a line, which is also the body of a Matrix Market array.
template <class T>
Contents as_lines(std::span<const T> values) {
  if constexpr (std::integral<T>) {
    const auto encode = [=](std::int64_t i, std::int64_t end) {
      std::string text;
      for (; i < end; ++i) {
        append_index(text, values[i]);
        text += '\n';
      }
      return text;
    };
    return {"", std::ssize(values), encode};
  } else {
    return as_text(values, 1, 0, ' ');
  }
}

}  // namespace

ColumnWriter::ColumnWriter(const std::filesystem::path& path, std::optional<ColumnShape> shape,
                           const Team& team)
    : output_(vector_output(path)), team_(team), file_(output_.destination) {
  if (shape || output_.ending == ".txt" || output_.ending == ".csv") {
    write_header(shape.value_or(ColumnShape{0, NumberType::integer}));
  } else {
    open_spool();
  }
}

void ColumnWriter::write(const Numbers& batch) {
  const auto write_or_keep = [&]<class T>(const std::vector<T>& values) {
    if (!spool_) return append<T>(values);
    if (std::fwrite(values.data(), sizeof(T), values.size(), spool_.get()) != values.size()) {
      fail_to_spool();
    }
    (std::integral<T> ? spooled_integers_ : spooled_reals_) += std::ssize(values);
  };
  std::visit(write_or_keep, batch);
}

void ColumnWriter::commit() {
  if (spool_) {
    if (std::fseek(spool_.get(), 0, SEEK_SET) != 0) fail_to_spool();
    write_header({spooled_integers_ + spooled_reals_,
                  spooled_reals_ > 0 ? NumberType::real : NumberType::integer});
    replay<std::int64_t>(spooled_integers_);
    replay<double>(spooled_reals_);
  }
  file_.commit();
}

// Beside the output if it can be, because the temporary folder is often held in memory.
void ColumnWriter::open_spool() {
  const Destination& destination = output_.destination;
  spool_folder_ = destination.is_stream
                      ? std::filesystem::temp_directory_path()
                      : std::filesystem::absolute(destination.target).parent_path();
  std::string name = spool_folder_ / ".treadle-XXXXXX";
  const int descriptor = mkstemp(name.data());
  if (descriptor < 0) fail_to_spool();
  unlink(name.c_str());
  spool_.reset(fdopen(descriptor, "w+b"));
  if (!spool_) fail_to_spool();
}

template <class T>
void ColumnWriter::replay(std::int64_t count) {
  for (std::vector<T> values; count > 0; count -= io_tuning::kSpooledAtOnce) {
    values.resize(std::min(count, io_tuning::kSpooledAtOnce));
    if (std::fread(values.data(), sizeof(T), values.size(), spool_.get()) != values.size()) {
      fail_to_spool();
    }
    append<T>(values);
  }
}

void ColumnWriter::fail_to_spool() const {
  const int code = errno;
  throw FileError(
      fmt::format("{}: cannot keep the totals in the folder {}: {}", output_.destination.name,
                  spool_folder_.string(), std::generic_category().message(code)),
      spool_folder_, code);
}

void ColumnWriter::write_header(ColumnShape shape) {
  type_ = shape.type;
  const bool integers = type_ == NumberType::integer;
  Contents header;
  if (output_.ending == ".npy") {
    header.header =
        npy_header(integers ? 'i' : 'f', type_ == NumberType::single ? 4 : 8, shape.length);
  } else if (output_.ending == ".mtx") {
    header.header = fmt::format("%%MatrixMarket matrix array {} general\n{} 1\n",
                                integers ? "integer" : "real", shape.length);
  } else if (output_.ending == ".petsc") {
    type_ = NumberType::real;
    header.header = petsc_vec_header(shape.length);
  }
  append_contents(header, file_, output_.compression, team_);
}

template <class T>
void ColumnWriter::append(std::span<const T> values) {
  if constexpr (std::integral<T>) {
    if (type_ == NumberType::real && !std::ranges::all_of(values, fits_double)) {
      throw Error(output_.destination.name +
                  ": it holds reals, and would round a total beyond 2^53; write .txt instead");
    }
  }
  if (type_ == NumberType::single && !std::same_as<T, float>) {
    append<float>(std::vector<float>(values.begin(), values.end()));
  } else if (type_ == NumberType::real && std::integral<T>) {
    append<double>(std::vector<double>(values.begin(), values.end()));
  } else {
    Contents body = output_.ending == ".npy" ? as_npy(values) : as_lines(values);
    if constexpr (std::same_as<T, double>) {
      if (output_.ending == ".petsc") body = as_petsc(values);
    }
    body.header.clear();
    append_contents(body, file_, output_.compression, team_);
  }
}

void ColumnWriter::Close::operator()(std::FILE* file) const {
  std::fclose(file);
}

}  // namespace treadle::detail
