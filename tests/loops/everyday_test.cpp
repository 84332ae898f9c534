// The files of the folder everyday. Each function that other files may call must get threads.
#include <regex>

#include "support.hpp"

namespace treadle::loops {
namespace {

Request all_of_file(const std::string& path) {
  return {.source = Source::read(path), .takes_all = true};
}

std::set<std::string> with_threads(const std::vector<Remark>& remarks) {
  std::set<std::string> functions;
  for (const Remark& remark : remarks) {
    if (remark.has_threads)
      functions.insert(remark.function.substr(remark.function.rfind(':') + 1));
  }
  return functions;
}

class Everyday : public testing::TestWithParam<std::string> {};

TEST_P(Everyday, GetsThreadsAndVerifies) {
  const Request request = all_of_file(TREADLE_LOOP_TESTS "/everyday/" + GetParam());
  const Verification verification = verify(request);
  EXPECT_THAT(texts_of(verification.failures), IsEmpty());

  Texts offered;
  const std::string& text = request.source.text;
  const std::regex definition(R"(\n *(?:void|int|long) (?:\w+::)?(\w+)\([^;{]*\) \{\n)");
  for (std::sregex_iterator each(text.begin(), text.end(), definition), end; each != end; ++each)
    offered.push_back((*each)[1]);
  EXPECT_GE(offered.size(), 8);
  EXPECT_THAT(with_threads(verification.agreements), testing::IsSupersetOf(offered));
}

TEST_P(Everyday, CompilesWithoutWarnings) {
  const ScratchFolder folder;
  const std::string file = folder.write(
      GetParam(), rewrite(all_of_file(TREADLE_LOOP_TESTS "/everyday/" + GetParam())).text);
  for (const std::string& compiler : c_compilers()) {
    EXPECT_EQ(
        folder
            .run({compiler, file.ends_with(".c") ? "-std=c11" : "-std=c++20", "-Wall", "-Wextra",
                  "-Wpedantic", "-Wno-implicit-fallthrough", "-fopenmp", "-fsyntax-only", file})
            .output,
        "")
        << compiler;
  }
}

INSTANTIATE_TEST_SUITE_P(Loops, Everyday,
                         testing::Values("indices.c", "calls.c", "bodies.c", "selections.c",
                                         "containers.cpp"));

}  // namespace
}  // namespace treadle::loops
