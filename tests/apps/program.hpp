// Runs the real `treadle` in a scratch folder.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

namespace treadle::test {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool kSanitized = true;
#elif defined(__has_feature)
inline constexpr bool kSanitized =
    __has_feature(address_sanitizer) || __has_feature(thread_sanitizer);
#else
inline constexpr bool kSanitized = false;
#endif

using Words = std::vector<std::string>;

struct Result {
  int status = -1;  ///< negative if a signal ended the program
  std::string out;
  std::string err;

  // Each reads one key of `out`, and throws unless that is one JSON object that has the key.
  double number(const std::string& key) const;
  std::string text(const std::string& key) const;
  bool flag(const std::string& key) const;
  bool is_null(const std::string& key) const;
};

class Program : public testing::Test {
 protected:
  Program();
  ~Program() override;

  /// `prelude`, if given, is run first by a shell that then becomes the program.
  Result run(const Words& arguments, const std::string& prelude = "") const;

  /// What the program writes to a terminal on standard error, until it ends or has written
  /// `enough`.
  std::string watch_terminal(const Words& arguments, const std::string& enough) const;

  std::string path(const std::string& name) const { return folder_ / name; }
  /// Returns the path.
  std::string write(const std::string& name, const std::string& contents) const;
  std::string read(const std::string& name) const;

  static std::string small_case(const std::string& name) {
    return TREADLE_TEST_DATA "/cases/" + name;
  }

 private:
  int start(Words command, const std::string& stderr_path) const;

  std::filesystem::path folder_;
};

}  // namespace treadle::test
