#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

#include "loops/loops.hpp"
#include "loops/verify/process.hpp"

namespace treadle::loops {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using Texts = std::vector<std::string>;

/// The body begins on line 3.
inline Request marked(const std::string& parameters, const std::string& body) {
  return {.source = {"nest.c", fmt::format("void f({}) {{\n#pragma scop\n{}\n#pragma endscop\n}}\n",
                                           parameters, body)}};
}

/// For a file with a function f.
inline Request whole(const std::string& text) {
  return {.source = {"nest.c", text}, .function = "f"};
}

inline Request with_steps(Request request, const std::string& steps) {
  request.steps = steps;
  return request;
}

inline Texts texts_of(const std::vector<Remark>& remarks) {
  Texts texts;
  for (const Remark& remark : remarks)
    texts.push_back(fmt::format("{}:{}: {}", remark.place.line, remark.place.column, remark.text));
  return texts;
}

/// Such as "flow S1 S2 (1,0)".
inline Texts dependences_of(const NestNote& nest) {
  Texts texts;
  for (const DependenceNote& d : nest.dependences)
    texts.push_back(
        fmt::format("{} {} {} ({})", d.kind, d.source, d.sink, fmt::join(d.distance, ",")));
  return texts;
}

/// Such as "a: r = c; b: s = c + 1", with the arrays in alphabetical order.
inline Texts splits_of(const NestNote& nest) {
  Texts texts;
  for (const Partition& partition : nest.partitions) {
    for (const Split& split : partition.splits) {
      Texts parts;
      for (const Equation& e : split.elements.empty() ? split.iterations : split.elements)
        parts.push_back(e.subject + ": " + e.text);
      std::ranges::sort(parts);
      texts.push_back(fmt::format("{}", fmt::join(parts, "; ")));
    }
  }
  return texts;
}

/// Expects every nest to be rewritten with the same results.
inline void expect_verified(const Request& request) {
  const Verification verification = verify(request);
  EXPECT_THAT(texts_of(verification.refusals), IsEmpty()) << request.source.text;
  EXPECT_THAT(texts_of(verification.failures), IsEmpty()) << request.steps << '\n'
                                                          << rewrite(request).text;
  EXPECT_THAT(texts_of(verification.agreements), testing::Contains(HasSubstr("the same results")))
      << request.source.text;
}

inline std::string complaint_about(const Request& request) try {
  rewrite(request);
  return "none";
} catch (const Error& error) {
  return error.what();
}

/// With Clang if it has its OpenMP library, which is a package of its own.
inline Texts c_compilers() {
  const bool has_clang = !std::string_view(TREADLE_CLANG).empty() &&
                         ScratchFolder()
                             .run({TREADLE_CLANG, "-fopenmp", "-print-file-name=include/omp.h"})
                             .output.starts_with('/');
  return has_clang ? Texts{"cc", TREADLE_CLANG} : Texts{"cc"};
}

/// What a C program prints on three threads, or else what the compiler says against it.
inline std::string output_of(const std::string& compiler, const std::string& program, Texts flags) {
  const ScratchFolder folder;
  flags.insert(flags.begin(), {compiler, "-w", "-fopenmp", folder.write("a.c", program), "-lm",
                               "-o", folder.path("a")});
  const Finished build = folder.run(flags);
  return build.status != 0
             ? build.output
             : folder.run({"env", "OMP_NUM_THREADS=3", "OMP_WAIT_POLICY=passive", folder.path("a")})
                   .output;
}

/// Set TREADLE_FIRST_SEED for other random nests.
inline unsigned seed_of(int index) {
  const char* first = std::getenv("TREADLE_FIRST_SEED");
  return index + (first ? std::stoi(first) : 0);
}

/// Names a case of a parameterised test.
inline constexpr auto kCaseName = [](const auto& info) { return std::string(info.param.name); };

}  // namespace treadle::loops
