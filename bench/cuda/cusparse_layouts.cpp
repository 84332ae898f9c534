#include "cuda/cusparse_layouts.hpp"

#include <algorithm>

#include "sparse/csr/node_layout.hpp"

namespace bench {

using Matrix = treadle::Csr<double>;

CusparseLayout as_csr(const Matrix& a) {
  return {CusparseLayout::Kind::csr,
          {a.offsets().begin(), a.offsets().end()},
          {a.columns().begin(), a.columns().end()},
          {a.values().begin(), a.values().end()}};
}

CusparseLayout as_coo(const Matrix& a) {
  CusparseLayout out = as_csr(a);
  out.kind = CusparseLayout::Kind::coo;
  out.rows.clear();
  for (int i = 0; i < a.rows(); ++i) out.rows.resize(a.offsets()[i + 1], i);
  return out;
}

std::optional<CusparseLayout> as_sliced_ell(const Matrix& a) {
  constexpr int kHeight = 32;
  constexpr int kMostPlacesAnEntry = 4;
  CusparseLayout out{.kind = CusparseLayout::Kind::sliced_ell, .rows = {0}, .height = kHeight};
  for (std::int64_t i = 0; i < a.rows(); ++i) {
    if (i % kHeight == 0) out.rows.push_back(out.rows.back());
    const int start = out.rows[i / kHeight];
    const std::int64_t end = start + (a.offsets()[i + 1] - a.offsets()[i]) * kHeight;
    if (end > kMostPlacesAnEntry * a.nonzeros()) return std::nullopt;
    out.rows.back() = std::max(out.rows.back(), static_cast<int>(end));
    out.columns.resize(out.rows.back(), -1);
    out.values.resize(out.rows.back());
    for (auto k = a.offsets()[i], place = start + i % kHeight; place < end; ++k, place += kHeight) {
      out.columns[place] = a.columns()[k];
      out.values[place] = a.values()[k];
    }
  }
  return out;
}

std::optional<CusparseLayout> as_bsr(const Matrix& a) {
  const auto entries = treadle::detail::rows_of(a);
  const int size = block_size_of(entries);
  if (size == 1) return std::nullopt;
  CusparseLayout out{.kind = CusparseLayout::Kind::bsr, .rows = {0}, .height = size};
  for (int top = 0; top < a.rows(); top += size) {
    std::vector<int> blocks(entries.columns + entries.offsets[top],
                            entries.columns + entries.offsets[top + size]);
    for (int& column : blocks) column /= size;
    std::ranges::sort(blocks);
    blocks.erase(std::ranges::unique(blocks).begin(), blocks.end());
    for (const int block : blocks) {
      out.columns.push_back(block);
      for (int k = 0; k < size * size; ++k) {
        out.values.push_back(value_at(entries, top + k / size, block * size + k % size));
      }
    }
    out.rows.push_back(static_cast<int>(out.columns.size()));
  }
  return out;
}

}  // namespace bench
