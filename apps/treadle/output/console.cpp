#include "output/console.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "output/summary.hpp"

namespace treadle::cli {
namespace {

constexpr int kBarColumns = 24;

}  // namespace

int terminal_columns() {
  winsize size{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  return size.ws_col > 0 ? size.ws_col : 80;
}

// This also reports a lack of memory, so it must not allocate or throw.
void tell(std::string_view message) {
  std::fprintf(stderr, "treadle: %.*s\n", static_cast<int>(message.size()), message.data());
}

ProgressBar::ProgressBar(std::string_view label)
    : label_(label), on_terminal_(isatty(STDERR_FILENO) == 1) {}

void ProgressBar::draw(double fraction, std::string_view detail) {
  const double done = std::fmin(std::fmax(fraction, 0), 1);
  const std::string filled(static_cast<std::size_t>(done * kBarColumns), '#');
  draw_text(fmt::format("[{:.<{}}] {:3.0f}%  {}", filled, kBarColumns, 100 * done, detail));
}

FileProgress ProgressBar::file_progress() {
  return [this](std::int64_t done, std::int64_t total) {
    if (!is_due()) return;
    if (total == 0) {
      draw_text(bytes_text(done));
    } else {
      draw(static_cast<double>(done) / static_cast<double>(total));
    }
  };
}

void ProgressBar::draw_text(std::string_view text) {
  // A line that wraps cannot be drawn over.
  const int room = terminal_columns() - 1;
  const std::string line = fmt::format("{} {}", label_, text);
  drawn_ = std::min(room, std::max(drawn_, static_cast<int>(line.size())));
  std::fprintf(stderr, "\r%-*.*s", drawn_, drawn_, line.c_str());
  next_draw_ = age_.seconds() + kSecondsBetween;
}

void ProgressBar::erase() {
  if (drawn_ > 0) std::fprintf(stderr, "\r%*s\r", drawn_, "");
  drawn_ = 0;
}

}  // namespace treadle::cli
