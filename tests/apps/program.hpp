// Runs the real `treadle` in a scratch folder.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

namespace treadle::test {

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

  /// `limit`, if given, is an option of the shell's ulimit.
  Result run(const Words& arguments, const std::string& limit = "") const;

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
