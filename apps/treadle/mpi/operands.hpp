// A matrix from its file to the ranks, in no layout yet.
#pragma once

#include <variant>

#include "files.hpp"
#include "mpi/mpi_communicator.hpp"
#include "sparse/csr/assemble.hpp"

namespace treadle::cli {

using AnyEntries = std::variant<detail::Triplets<double>, detail::Triplets<Complex>>;

/// Collective. Each rank reads its own part where the file allows that and the layout is known;
/// otherwise rank 0 has all.
class SpreadReader {
 public:
  SpreadReader(const detail::Communicator& ranks, const Arguments& arguments);

  std::int64_t rows() const;
  std::int64_t cols() const;
  bool is_complex() const { return entries_.index() == 1; }

  /// T must be complex if the entries are.
  template <Scalar T>
  detail::Triplets<T> take();
  /// On rank 0, the right-hand sides that the file has.
  std::optional<detail::AnyColumns> take_own_b() { return std::move(own_b_); }

 private:
  bool read_parts(const detail::Communicator& ranks, const Arguments& arguments);
  void read_whole(const detail::Communicator& ranks, const Arguments& arguments);

  AnyEntries entries_;
  std::optional<detail::AnyColumns> own_b_;
};

}  // namespace treadle::cli
