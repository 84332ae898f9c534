#include "io/columns/column_reader.hpp"

#include <algorithm>
#include <span>

#include "io/exact_integers.hpp"

namespace treadle::detail {
namespace {

// Part of the documented behaviour: a column is real from the first batch that holds a real.
constexpr std::int64_t kBatch = 1 << 18;

template <class T>
std::vector<T> each(std::span<const Cell> cells, T Cell::* member) {
  std::vector<T> values(cells.size());
  std::ranges::transform(cells, values.begin(), member);
  return values;
}

bool is_rounded(const Cell& cell) {
  return cell.spelling == Cell::Spelling::huge_integer ||
         (cell.spelling == Cell::Spelling::integer && !fits_double(cell.integer));
}

}  // namespace

ColumnReader::ColumnReader(const std::filesystem::path& path, const ReadOptions& options)
    : file_(path, options), cells_(cells_of(file_.stream(), file_.reading())) {}

std::optional<Numbers> ColumnReader::next() {
  if (batch_size_ > 0) place_before_ = waiting_[batch_size_ - 1].place;
  waiting_.erase(waiting_.begin(), waiting_.begin() + batch_size_);
  while (!ended_ && std::ssize(waiting_) < kBatch) {
    ended_ = !cells_->read(waiting_);
    if (ended_) file_.finish();
    file_.reading().report_progress();
  }
  batch_size_ = std::min(kBatch, std::ssize(waiting_));
  if (batch_size_ == 0) return std::nullopt;

  const auto batch = std::span(waiting_).first(batch_size_);
  if (!shape()) {
    for (const Cell& cell : batch) gaps_.note(cell.place);
  }
  const auto first = [&](Cell::Spelling spelling) {
    return std::ranges::find(batch, spelling, &Cell::spelling) - batch.begin();
  };
  is_real_ = is_real_ || first(Cell::Spelling::real) < batch_size_;
  if (!starts_real_) starts_real_ = batch.front().spelling == Cell::Spelling::real;
  if (is_real_) {
    const auto rounded = *starts_real_ ? batch.end() : std::ranges::find_if(batch, is_rounded);
    if (rounded == batch.end()) return each(batch, &Cell::real);
    fail(rounded - batch.begin(),
         "the integer would be rounded, since other values are real; make the first value real, as "
         "in 1.0, to allow that");
  }
  if (const auto huge = first(Cell::Spelling::huge_integer); huge < batch_size_) {
    fail(huge, "the value overflows 64-bit integers");
  }
  return each(batch, &Cell::integer);
}

void ColumnReader::fail(std::int64_t index, std::string_view cause) const {
  cells_->fail(index < 0 ? place_before_ : waiting_[index].place, cause);
  __builtin_unreachable();  // compilers do not trust [[noreturn]] on a virtual function
}

}  // namespace treadle::detail
