#pragma once

namespace treadle {

/// Messages count the rows, columns and vectors of a system from 0, and say so. While this lives,
/// those of the calls that this thread makes count from `first`, as its user's language does.
class MessageNumbering {
 public:
  explicit MessageNumbering(int first);
  MessageNumbering(const MessageNumbering&) = delete;
  MessageNumbering& operator=(const MessageNumbering&) = delete;
  ~MessageNumbering();

  /// The number of the first row on this thread.
  static int first();

 private:
  int outer_;
};

}  // namespace treadle
