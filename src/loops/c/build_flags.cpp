#include "loops/c/build_flags.hpp"

#include <clang-c/CXCompilationDatabase.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>

#include <treadle/core/error.hpp>

#include "loops/c/clang.hpp"

namespace treadle::loops {
namespace {

// Each has a value, in the same word or the next.
constexpr std::array kWithFolder{"-I",         "-isystem",   "-iquote",
                                 "-idirafter", "--sysroot=", "-isysroot"};
constexpr std::array kWithFile{"-include", "-imacros"};
constexpr std::array kWithWord{"-D", "-U", "-x"};
/// Their values look like options, and are none.
constexpr std::array kSkippedWithValue{"-Xclang", "-Xlinker", "-Xassembler", "-mllvm",
                                       "-o",      "-MF",      "-MT",         "-MQ"};
/// They change types, or define macros that headers ask about.
constexpr std::array kPlainBeginnings{"-std=",
                                      "-ansi",
                                      "-nostdinc",
                                      "-nobuiltininc",
                                      "-pthread",
                                      "-O",
                                      "-march=",
                                      "-mcpu=",
                                      "-m32",
                                      "-m64",
                                      "-msse",
                                      "-mavx",
                                      "-mfma",
                                      "-ffast-math",
                                      "-fsigned-char",
                                      "-funsigned-char",
                                      "-fshort-enums",
                                      "-fshort-wchar",
                                      "-fms-extensions",
                                      "-fno-exceptions"};

std::string prefix_of(const std::string& argument, const auto& options) {
  const auto found = std::ranges::find_if(
      options, [&](const char* option) { return argument.starts_with(option); });
  return found == options.end() ? "" : *found;
}

}  // namespace

std::vector<std::string> flags_among(const std::vector<std::string>& arguments,
                                     const std::filesystem::path& folder) {
  std::vector<std::string> flags;
  for (auto next = arguments.begin(); next != arguments.end();) {
    const std::string& argument = *next++;
    const std::string with_folder = prefix_of(argument, kWithFolder);
    const std::string with_file = prefix_of(argument, kWithFile);
    const std::string option = with_folder + with_file + prefix_of(argument, kWithWord);
    if (!prefix_of(argument, kPlainBeginnings).empty()) flags.push_back(argument);
    if (std::ranges::count(kSkippedWithValue, argument) > 0 && next != arguments.end()) ++next;
    if (option.empty()) continue;
    std::string value = argument.substr(option.size());
    if (value.empty() && next == arguments.end()) throw Error(option + " needs a value");
    if (value.empty()) value = *next++;
    if (!with_folder.empty() || (!with_file.empty() && std::filesystem::exists(folder / value)))
      value = folder / value;
    flags.push_back(option + value);
  }
  return flags;
}

std::vector<std::string> flags_in_database(const std::filesystem::path& database,
                                           const std::filesystem::path& source) {
  constexpr const char* kName = "compile_commands.json";
  const std::filesystem::path file =
      std::filesystem::is_directory(database) ? database / kName : database;
  Source::read(file);  // for its message, if it cannot
  if (file.filename() != kName)
    throw Error(fmt::format("{}: its name must be {}", file.string(), kName));
  const std::filesystem::path home = std::filesystem::absolute(file).parent_path();
  const std::unique_ptr<void, void (*)(CXCompilationDatabase)> opened(
      clang_CompilationDatabase_fromDirectory(home.c_str(), nullptr),
      clang_CompilationDatabase_dispose);
  if (!opened) throw Error(fmt::format("{}: it is no list of compile commands", file.string()));
  const std::unique_ptr<void, void (*)(CXCompileCommands)> all(
      clang_CompilationDatabase_getAllCompileCommands(opened.get()), clang_CompileCommands_dispose);
  for (unsigned k = 0; k < clang_CompileCommands_getSize(all.get()); ++k) {
    CXCompileCommand command = clang_CompileCommands_getCommand(all.get(), k);
    const std::filesystem::path folder = home / taken(clang_CompileCommand_getDirectory(command));
    std::error_code absent;
    if (!std::filesystem::equivalent(folder / taken(clang_CompileCommand_getFilename(command)),
                                     source, absent))
      continue;
    std::vector<std::string> arguments(clang_CompileCommand_getNumArgs(command));
    for (unsigned word = 0; word < arguments.size(); ++word)
      arguments[word] = taken(clang_CompileCommand_getArg(command, word));
    // Such a compiler takes a .c file for C++ too.
    if (std::ranges::count(arguments, "--driver-mode=g++") > 0)
      arguments.insert(arguments.begin(), "-xc++");
    return flags_among(arguments, folder);
  }
  throw Error(fmt::format("{}: it has no command for {}; give that file's flags after --",
                          file.string(), source.string()));
}

}  // namespace treadle::loops
