#include "io/text/lines.hpp"

#include <algorithm>
#include <utility>

#include "io/text/words.hpp"
#include "io/tuning.hpp"

namespace treadle::detail {
namespace {

/// Room for a batch, and for the '\n' that the last line may lack.
std::int64_t buffer_bytes(const Stream& in, int threads) {
  const std::int64_t batch =
      std::min(io_tuning::kTextBytesPerThread * threads, io_tuning::kLargestTextBatch);
  return 2 + std::min(batch, in.size().value_or(batch));
}

}  // namespace

char line_end_of(Stream& in) {
  const std::string_view head = in.head();
  const bool only_cr =
      head.find('\n') == std::string_view::npos && head.find('\r') < head.size() - 1;
  return only_cr ? '\r' : '\n';
}

Lines::Lines(Stream& in, int threads, std::int64_t lines_before)
    : in_(in),
      ends_lines_with_cr_(line_end_of(in) == '\r'),
      current_(buffer_bytes(in, threads)),
      spare_(current_.size()),
      number_(lines_before) {
  if (batch().starts_with(kByteOrderMark)) batch_.remove_prefix(kByteOrderMark.size());
}

std::optional<std::string_view> Lines::peek_content() {
  for (; !batch().empty(); next()) {
    if (!Words(batch_).at_line_end()) return batch_.substr(0, batch_.find('\n') + 1);
  }
  return std::nullopt;
}

std::optional<std::string_view> Lines::next() {
  if (batch().empty()) return std::nullopt;
  const std::string_view line = batch_.substr(0, batch_.find('\n') + 1);
  batch_.remove_prefix(line.size());
  ++number_;
  return line;
}

std::string_view Lines::batch() {
  if (!batch_.empty()) return batch_;
  read_ahead();
  batch_ = std::exchange(ahead_, std::nullopt).value_or("");
  std::swap(current_, spare_);
  if (batch_.empty() && !unfinished_.empty()) {
    in_.fail(number_ + 1, "the line is longer than the limit of 1 MiB");
  }
  return batch_;
}

void Lines::read_ahead() {
  if (ahead_) return;
  char* const fresh = std::ranges::copy(unfinished_, spare_.begin()).out;
  char* const full = spare_.end() - 1;
  char* end = fresh + in_.read({fresh, full});
  if (ends_lines_with_cr_) std::replace(fresh, end, '\r', '\n');
  if (end != full && end != spare_.begin() && end[-1] != '\n') {
    *end++ = '\n';
    lacks_last_end_ = true;
  }

  const std::string_view text(spare_.begin(), end);
  const std::size_t whole = text.rfind('\n') + 1;  // 0 where no line ends
  ahead_ = text.substr(0, whole);
  unfinished_ = text.substr(whole);
}

void Lines::finish_batch(std::int64_t last_line) {
  batch_ = {};
  number_ = last_line;
}

}  // namespace treadle::detail
