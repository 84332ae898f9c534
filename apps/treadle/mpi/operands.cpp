#include "mpi_operands.hpp"

#include <array>
#include <utility>

#include "io/formats/market_part.hpp"

namespace treadle::cli {

using detail::Triplets;

SpreadReader::SpreadReader(const detail::Communicator& ranks, const Arguments& arguments) {
  if (!arguments.layout || !read_parts(ranks, arguments)) read_whole(ranks, arguments);
}

bool SpreadReader::read_parts(const detail::Communicator& ranks, const Arguments& arguments) {
  // Warnings wait until it is certain that the file will not be read again.
  std::vector<std::string> warnings;
  const detail::LoadOptions options{
      .read = {.threads = arguments.threads,
               .warn = [&](std::string_view text) { warnings.emplace_back(text); }},
      .finite_only = arguments.command == Command::solve};
  std::optional<detail::MarketPart> part;
  ranks.together([&] {
    if (arguments.matrix == "/dev/stdin") return;
    part = detail::MarketPart::open(arguments.matrix, ranks.rank(), ranks.size(), options);
  });
  if (!ranks.all(part.has_value()) || !part) return false;
  const detail::MarketHeader& header = part->header();

  std::int64_t stored = 0;
  bool is_plain = false;
  const auto keep = [&, symmetry = header.symmetry](auto entries) {
    stored = entries.values.size();
    is_plain = add_mirror_images(entries, symmetry);
    entries_ = std::move(entries);
  };
  ranks.together([&keep, &file = *part] {
    file.header().field == detail::Field::complex ? keep(file.read<Complex>())
                                                  : keep(file.read<double>());
  });
  part->check_total(ranks.total(stored));
  if (!ranks.all(is_plain)) return false;
  for (const std::string& warning : warnings) {
    if (ranks.rank() == 0) tell("warning: " + warning);
  }
  return true;
}

void SpreadReader::read_whole(const detail::Communicator& ranks, const Arguments& arguments) {
  entries_ = {};
  ranks.together([&] {
    if (ranks.rank() > 0) return;
    detail::LoadedMatrix matrix = matrix_operand(arguments);
    const detail::Team team(arguments.threads);
    std::visit([&](const auto& a) { entries_ = triplets_of(detail::rows_of(a), team); },
               matrix.csr);
    own_b_ = std::move(matrix.rhs);
  });
  std::array<std::int64_t, 3> shape{rows(), cols(), is_complex() ? 1 : 0};
  ranks.broadcast(std::as_writable_bytes(std::span(shape)));
  if (ranks.rank() == 0) return;
  entries_ = Triplets<double>{shape[0], shape[1]};
  if (shape[2] == 1) entries_ = Triplets<Complex>{shape[0], shape[1]};
}

std::int64_t SpreadReader::rows() const {
  return std::visit([](const auto& entries) { return entries.rows; }, entries_);
}

std::int64_t SpreadReader::cols() const {
  return std::visit([](const auto& entries) { return entries.cols; }, entries_);
}

template <Scalar T>
Triplets<T> SpreadReader::take() {
  if (auto* same = std::get_if<Triplets<T>>(&entries_)) return std::move(*same);
  Triplets<double> real = std::get<Triplets<double>>(std::move(entries_));
  return {real.rows, real.cols, std::move(real.row_indices), std::move(real.column_indices),
          detail::copy_of<T, double>(real.values, detail::Team(1))};
}

template Triplets<double> SpreadReader::take();
template Triplets<Complex> SpreadReader::take();

}  // namespace treadle::cli
