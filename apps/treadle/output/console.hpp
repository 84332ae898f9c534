// Standard error: messages, and a progress bar.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include <treadle/io/files.hpp>

namespace treadle::cli {

/// Prints a line that starts with the name of the program.
void tell(std::string_view message);

/// 80 if there is no terminal.
int terminal_columns();

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// Appears only on a terminal and once the work has proved long, and is gone when destroyed.
class ProgressBar {
 public:
  explicit ProgressBar(std::string_view label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { erase(); }

  /// Whether it is time to call `draw`. Cheap enough to ask at every step.
  bool is_due() const { return on_terminal_ && age_.seconds() >= next_draw_; }

  void draw(double fraction, std::string_view detail = {});
  void erase();
  /// Draws the progress of reading or writing, while this bar lives.
  FileProgress file_progress();

 private:
  void draw_text(std::string_view text);

  static constexpr double kSecondsBeforeFirst = 0.3;
  static constexpr double kSecondsBetween = 0.1;

  std::string label_;
  bool on_terminal_;
  Stopwatch age_;
  double next_draw_ = kSecondsBeforeFirst;
  int drawn_ = 0;  // columns
};

}  // namespace treadle::cli
