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
inline constexpr bool kSanitized =  // NOLINTNEXTLINE(*-redundant-expression): both may be 0
    __has_feature(address_sanitizer) || __has_feature(thread_sanitizer);
#else
inline constexpr bool kSanitized = false;
#endif

using Words = std::vector<std::string>;

struct Result {
  int status = -1;  ///< negative if a signal ended the program
  std::string out;
  std::string err;

  // Each reads one key of `out`, such as "reason" or "choices/0/why", and throws unless `out` is
  // one JSON object that has the key.
  double number(const std::string& key) const;
  std::string text(const std::string& key) const;
  bool flag(const std::string& key) const;
  bool is_null(const std::string& key) const;
  std::size_t size(const std::string& key) const;

  bool has(const std::string& key) const;
};

class Program : public testing::Test {
 protected:
  Program();
  ~Program() override;

  /// `prelude`, if given, is run first by a shell that then becomes the program.
  Result run(const Words& arguments, const std::string& prelude = "") const;

  /// With standard error on a terminal, sends SIGINT once `cue` has appeared there.
  Result interrupt_at(const std::string& cue, const Words& arguments) const;
  /// Sends SIGINT as soon as the program has a handler for it. Needs Linux's /proc.
  Result interrupt_at_once(const Words& arguments) const;

#ifdef TREADLE_MPIRUN
  /// Open MPI's launchers race for a shared folder, and may write to a rank that has just ended.
  std::string mpirun(int ranks) const {
    return "env --ignore-signal=PIPE TMPDIR=" + path("") + " " TREADLE_MPIRUN " -n " +
           std::to_string(ranks);
  }
#endif

  std::string path(const std::string& name) const { return folder_ / name; }
  /// Returns the path.
  std::string write(const std::string& name, const std::string& contents) const;
  std::string read(const std::string& name) const;
  /// The names in the folder, hidden ones too, but for the program's standard output and error.
  Words files() const;

  static std::string small_case(const std::string& name) {
    return TREADLE_TEST_DATA "/cases/" + name;
  }

 private:
  int start(Words command, const std::string& stderr_path) const;

  std::filesystem::path folder_;
};

}  // namespace treadle::test
