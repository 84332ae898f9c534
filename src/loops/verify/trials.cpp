#include "loops/verify/trials.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <iterator>
#include <sstream>

#include "loops/verify/driver.hpp"
#include "loops/verify/process.hpp"

namespace treadle::loops {
namespace {

/// $CC may have options after the program's name.
std::vector<std::string> compiler_command() {
  const char* variable = std::getenv("CC");
  std::istringstream words(variable ? variable : "");
  std::vector<std::string> command(std::istream_iterator<std::string>(words), {});
  if (command.empty()) command = {"cc"};
  return command;
}

std::string last_line(std::string text) {
  if (text.ends_with('\n')) text.pop_back();
  return text.substr(text.rfind('\n') + 1);
}

std::vector<std::string> command_to_compile(std::vector<std::string> command,
                                            const Request& request, const std::string& file) {
  const std::string home = std::filesystem::absolute(request.source.name).parent_path();
  command.insert(command.end(), request.compiler_flags.begin(), request.compiler_flags.end());
  command.insert(command.end(), {"-w", "-fopenmp", "-iquote", home, "-c", file, "-o", file + ".o"});
  return command;
}

}  // namespace

std::string compiler_errors_in(const std::string& text, const Request& request) {
  const ScratchFolder folder;
  const Finished compiler =
      folder.run(command_to_compile(compiler_command(), request, folder.write("new.c", text)));
  return compiler.status == 0 ? "" : "the rewritten file does not compile:\n" + compiler.output;
}

Verdict run_trials(const std::string& harness, const Request& request) {
  const ScratchFolder folder;
  const std::string program = folder.path("trials");
  // Fused multiply-adds would round the versions differently. Unused functions are dropped, with
  // whatever they need from the user's other files.
  std::vector<std::string> command = compiler_command();
  command.insert(command.end(), {"-O2", "-w", "-fopenmp", "-ffp-contract=off", "-fwrapv",
                                 "-fno-strict-aliasing", "-ffunction-sections", "-fdata-sections"});
  std::vector<std::string> compile =
      command_to_compile(command, request, folder.write("nest.c", harness));
  compile.emplace_back("-Dmain=tl_users_main");
  command.insert(command.end(), {folder.write("driver.c", driver_source()), folder.path("nest.c.o"),
                                 "-Wl,--gc-sections", "-lm", "-o", program});
  for (const std::vector<std::string>& stage : {compile, command}) {
    const Finished compiler = folder.run(stage);
    if (compiler.status != 0)
      throw Error(fmt::format("{}: {} cannot compile the trials:\n{}", request.source.name,
                              stage[0], compiler.output));
  }
  const Finished trials = folder.run({program});
  return {trials.status == 0, last_line(trials.output)};
}

}  // namespace treadle::loops
