// The parallel reader.
#include <treadle/mpi/csr.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "io/formats/market_part.hpp"
#include "mpi/mpi_communicator.hpp"
#include "sparse/csr/assemble.hpp"

namespace treadle::mpi {

using namespace detail;

namespace {

MatrixShare share_of_root(const Communicator& comm, MatrixFile<double> matrix, const Team& team) {
  MatrixShare share{.rhs = comm.is_root() ? std::move(matrix.rhs) : std::nullopt};
  const auto [rows, cols, is_complex] = comm.broadcast(std::visit(
      [&](const auto& a) {
        return std::array<std::int64_t, 3>{a.rows(), a.cols(),
                                           static_cast<std::int64_t>(matrix.csr.index())};
      },
      matrix.csr));
  if (comm.is_root()) {
    std::visit([&](const auto& a) { share.entries = triplets_of(rows_of(a), team); }, matrix.csr);
  } else if (is_complex != 0) {
    share.entries = Triplets<std::complex<double>>{rows, cols};
  } else {
    share.entries = Triplets<double>{rows, cols};
  }
  return share;
}

/// Nothing if the file does not allow it.
std::optional<MatrixShare> load_in_parts(const Communicator& comm,
                                         const std::filesystem::path& path, LoadOptions options) {
  // Warnings wait until it is certain that the file will not be read again.
  std::vector<std::string> warnings;
  const auto warn =
      std::exchange(options.read.warn, [&](std::string_view text) { warnings.emplace_back(text); });
  options.read.progress = nullptr;
  const std::optional<MarketPart> part =
      path == "/dev/stdin" ? std::nullopt
                           : MarketPart::open(path, comm.rank(), comm.size(), options);
  if (!comm.all(part.has_value()) || !part) return std::nullopt;

  MatrixShare share;
  if (part->header().field == Field::complex) {
    share.entries = part->read<std::complex<double>>();
  } else {
    share.entries = part->read<double>();
  }
  const bool is_plain = std::visit(
      [&, &file = *part](auto& entries) {
        file.check_total(comm.total(entries.values.size()));
        return add_mirror_images(entries, file.header().symmetry);
      },
      share.entries);
  if (!comm.all(is_plain)) return std::nullopt;
  if (warn && comm.is_root()) std::ranges::for_each(warnings, warn);
  return share;
}

}  // namespace

MatrixShare load_matrix(MPI_Comm ranks, const std::filesystem::path& path,
                        const LoadOptions& options) {
  const MpiCommunicator comm = own_duplicate(ranks);
  return comm.together([&] {
    if (auto share = load_in_parts(comm, path, options)) return std::move(*share);
    return share_of_root(
        comm, comm.is_root() ? treadle::load_matrix(path, options) : MatrixFile<double>(),
        Team(options.read.threads));
  });
}

MatrixShare from_first_rank(MPI_Comm ranks, MatrixFile<double> matrix) {
  const MpiCommunicator comm = own_duplicate(ranks);
  return comm.together([&] { return share_of_root(comm, std::move(matrix), Team(1)); });
}

}  // namespace treadle::mpi
