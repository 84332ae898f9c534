#include "loops/verify/trials.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <iterator>
#include <sstream>

#include "loops/c/parse.hpp"
#include "loops/verify/driver.hpp"
#include "loops/verify/process.hpp"

namespace treadle::loops {
namespace {

/// $CC and $CXX may have options after the program's name.
std::vector<std::string> compiler_command(bool for_cxx) {
  const char* variable = std::getenv(for_cxx ? "CXX" : "CC");
  std::istringstream words(variable ? variable : "");
  std::vector<std::string> command(std::istream_iterator<std::string>(words), {});
  if (command.empty()) command = {for_cxx ? "c++" : "cc"};
  return command;
}

std::string last_line(std::string text) {
  if (text.ends_with('\n')) text.pop_back();
  return text.substr(text.rfind('\n') + 1);
}

std::vector<std::string> command_to_compile(const Request& request, const std::string& file) {
  const bool for_cxx = is_cxx(request.source, request.compiler_flags);
  const std::string home = std::filesystem::absolute(request.source.name).parent_path();
  std::vector<std::string> command = compiler_command(for_cxx);
  if (for_cxx) command.insert(command.end(), {"-xc++", kDefaultCxx});
  command.insert(command.end(), request.compiler_flags.begin(), request.compiler_flags.end());
  command.insert(command.end(), {"-w", "-fopenmp", "-iquote", home, "-c", file, "-o", file + ".o"});
  return command;
}

}  // namespace

std::string compiler_errors_in(const std::string& text, const Request& request) {
  const ScratchFolder folder;
  const Finished compiler = folder.run(command_to_compile(request, folder.write("new.c", text)));
  return compiler.status == 0 ? "" : "the rewritten file does not compile:\n" + compiler.output;
}

Trials::Trials(const Request& request) : request_(request) {
  std::string all;
  for (const Source& file : driver_files()) {
    folder_.write(file.name, file.text);
    if (file.name.ends_with(".c")) all += fmt::format("#include \"{}\"\n", file.name);
  }
  std::vector<std::string> command = compiler_command(false);
  command.insert(command.end(), {"-O1", "-w", "-fopenmp", "-fno-strict-aliasing", "-c",
                                 folder_.write("driver.c", all), "-o", folder_.path("driver.o")});
  const Finished compiler = folder_.run(command);
  if (compiler.status != 0)
    throw Error(fmt::format("{} cannot compile the trials:\n{}", command[0], compiler.output));
}

Verdict Trials::run(const std::string& harness) const {
  const bool for_cxx = is_cxx(request_.source, request_.compiler_flags);
  // Fused multiply-adds would round the versions differently. Unused functions are dropped, with
  // whatever they need from the user's other files.
  std::vector<std::string> compile = command_to_compile(request_, folder_.write("nest.c", harness));
  compile.insert(compile.end(),
                 {"-O2", "-fno-fast-math", "-ffp-contract=off", "-fwrapv", "-fno-strict-aliasing",
                  "-ffunction-sections", "-fdata-sections", "-Dmain=tl_users_main"});
  if (for_cxx) compile.insert(compile.end(), {"-fno-access-control", "-U_GLIBCXX_ASSERTIONS"});
  std::vector<std::string> link = compiler_command(for_cxx);
  link.insert(link.end(), {"-fopenmp", folder_.path("driver.o"), folder_.path("nest.c.o"),
                           "-Wl,--gc-sections", "-lm", "-o", folder_.path("trials")});
  for (const std::vector<std::string>& stage : {compile, link}) {
    const Finished compiler = folder_.run(stage);
    if (compiler.status != 0)
      throw Error(fmt::format("{}: {} cannot compile the trials:\n{}", request_.source.name,
                              stage[0], compiler.output));
  }
  const Finished trials = folder_.run({folder_.path("trials")});
  return {trials.status == 0, last_line(trials.output)};
}

}  // namespace treadle::loops
