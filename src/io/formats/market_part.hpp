// One of several readers' share of a Matrix Market file: the lines that start in its equal share
// of the bytes.
#pragma once

#include <filesystem>
#include <optional>

#include "io/formats/market_header.hpp"

namespace treadle::detail {

class MarketPart {
 public:
  /// Nothing unless `path` is a regular, uncompressed file of coordinates that names its symmetry.
  static std::optional<MarketPart> open(const std::filesystem::path& path, int part, int parts,
                                        const LoadOptions& options);

  const MarketHeader& header() const { return header_; }

  /// The entries as they are stored. T must be complex if they are.
  template <Scalar T>
  Triplets<T> read() const;

  /// Refuses a file whose parts together have another number of entries than it declares.
  void check_total(std::int64_t found) const;

 private:
  MarketPart(std::filesystem::path path, Reading reading, const MarketHeader& header)
      : path_(std::move(path)), reading_(std::move(reading)), header_(header) {}

  Stream bytes(std::int64_t begin, std::int64_t end) const;

  std::filesystem::path path_;
  Reading reading_;
  MarketHeader header_;
  std::int64_t begin_ = 0;
  std::int64_t end_ = 0;
};

/// Adds the mirror images that a symmetry implies. False, with nothing added, if an entry lies
/// above the diagonal or does not suit it: only the whole file can tell what that means.
template <Scalar T>
bool add_mirror_images(Triplets<T>& stored, StoredSymmetry symmetry);

}  // namespace treadle::detail
