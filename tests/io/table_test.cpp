// Numbers in plain text, as people save them.
#include <treadle/io/load.hpp>

#include "io/files.hpp"

namespace treadle {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using TextTable = FileTest;

TEST_F(TextTable, GivesTheSameVectorHoweverItIsSaved) {
  for (const std::string text : {"1.5 -2 300",
                                 "1.5\t-2\t300\r\n",
                                 "1.5,-2,300\n",
                                 "1.5, -2, 300,\n",
                                 "1.5;-2;3e2",
                                 "[1.5, -2, 300]",
                                 "[1.5,\n -2,\n 300]\n",
                                 "[\n1.5\n-2\n300\n]",
                                 "\"1.5\",\"-2\",\"300\"\n",
                                 "load\n1.5\n-2\n300\n",
                                 "\xef\xbb\xbf\"load (kN)\"\r\n1.5\r\n-2\r\n300\r\n",
                                 "Run 7, bridge deck\r\rx1\r1.5\r-2\r300",
                                 "a,b,c\n1.5,-2,300 # measured\n",
                                 "Loads,,\n1.5,,\n-2,,\n300,,\n,,\n",
                                 "x =\n\n 1.5\n -2\n 300\n\n",
                                 "# a\n\n1.5\n\n# b\n\n-2\n300",
                                 "Run 7\nI\n1.5\n-2\n300",
                                 "PM2.5\n1.5\n-2\n300",
                                 "\t0\n0\t1.5\n1\t-2\n2\t300\n",
                                 "\tload\r\n4\t1.5\r\n9\t-2\r\n7\t300\r\n",
                                 "\tload\n\t1.5\n\t-2\n\t300\n",
                                 "load\t\n1.5\t\n-2\t\n300\t\n",
                                 "load\n1.5\t\n-2\t\n300\t\n",
                                 "sep=;\n1.5;\n-2;\n300;\n",
                                 "f\n-----\n1.5\n-2\n300",
                                 "*** Results ***\n=====\n1.5\n-2\n300",
                                 "Report\n\"\"\nload\n1.5\n-2\n300",
                                 "load\n[\n1.5\n-2\n300\n]\n",
                                 "  # load\n  #\n1.5\n-2\n300",
                                 ",%\n0,1.5\n1,-2\n2,300\n",
                                 ",0\n0,1.5\n1,-2\n2,300\n",
                                 "\"\",\"x\"\n\"a, b\",1.5\n\"c\",-2\n\"d\",300\n",
                                 "Vec Object: 1 MPI process\n  type: seq\n1.5\n-2.\n300.\n",
                                 "\t1.5\t\t-2\t\t300\n",
                                 "[[1.5], [-2], [300]]",
                                 "[1.5 -2 300];",
                                 "1.5,\n-2,\n300,\n",
                                 "MATLAB run\nnotes\npre load\n1.5\n-2\n300",
                                 "\xe8\x8d\xb7\xe9\x87\x8d-1\n1.5\n-2\n300",
                                 "\xce\x94\n1.5\n-2\n300"}) {
    EXPECT_THAT(read_vector<double>(file(text)), ElementsAre(1.5, -2, 300)) << text;
  }
}

TEST_F(TextTable, SaysWhatItTakesForAHeader) {
  std::string warning;
  read_vector<double>(file("Title\n\nphi\n1\n"), {.warn = [&](auto text) { warning = text; }});
  EXPECT_THAT(warning,
              HasSubstr("'phi' is taken for a header, and the numbers to start on line 4"));
}

TEST_F(TextTable, HasAtMostTwentyTitles) {
  std::string titles;
  for (int line = 0; line < 20; ++line) titles += "note\n";
  EXPECT_THAT(read_vector<double>(file(titles + "1\n5\n")), ElementsAre(1, 5));
  EXPECT_THAT(vector_error(file(titles + "load\n1\n5\n")),
              HasSubstr("line 1: 'note' is not a number"));
}

TEST_F(TextTable, RefusesWhatIsAmbiguousOrMissing) {
  for (const auto& [text, message] :
       Members{{"1,5\n2,25\n",
                "line 1: '1,5' is not a number: write a decimal point rather than a decimal comma"},
               {"load\n1\n-2,5e3\n", "line 3: '-2,5e3' is not a number"},
               {"1,234.5\n2,000\n", "line 1: '1,234.5' is not a number"},
               {"1.234,5\n", "line 1: '1.234,5' is not a number"},
               {"1,5 2,5 3,5\n", "line 1, value 1: '1,5' is not a number"},
               {"x\n1;2,5;3\n", "line 2, value 2: '2,5' is not a number"},
               {"\"1,5\",\"2,5\"\n", "'1,5'"},
               {"1.5,,3\n", "line 1: a cell is empty"},
               {",b\n0,1\n1,\n2,3\n", "line 3: a cell is empty"},
               {",b\n0,1\n1,", "line 3: a cell is empty"},
               {"\"b\"\n1\n\"\"\n3\n", "line 3: a cell is empty"},
               {"1\t2\t\t4\n", "line 1: a cell is empty"},
               {"x,y,z\n1.5,2.5,", "line 2: a cell is empty"},
               {"x\ty\tz\n1.5\t2.5\t\n", "line 2: a cell is empty"},
               {"a\tb\n1\t\n3\t\n", "line 2: a cell is empty"},
               {"a\tb\n\t1\n\t3\n", "line 2: a cell is empty"},
               {"\"\"\n1 2\n", "line 1: a cell is empty"},
               {"--\n1\n", "line 1: '--' is not a number"},
               {"$ 5\n1\n", "line 1: '$' is not a number"},
               {"u(x,t)\n7,5\n2,25\n", "line 2: '7,5' is not a number"},
               {"at 3,5 V\n7,5\n2,25\n", "line 2: '7,5' is not a number"},
               {"\"F,G\"\n7,5\n2,25\n", "line 2: '7,5' is not a number"},
               {"7,5,\n2,25,\n", "line 1: '7,5,' is not a number"},
               {"[1] 5 7\n", "line 1: a number follows a ']'"},
               {"[0.5 1.5; 2.5 3.5]", "line 1: the line seems to hold several rows"},
               {"[[1, 2], [3, 4]]", "line 1: the line seems to hold several rows"},
               {"-nan(ind)x\n1\n", "line 1: '-nan(ind)x' is not a number"},
               {"*******\n1\n", "line 1: '*******' is not a number"},
               {"Err:502\n1\n", "line 1: 'Err:502' is not a number"},
               {"\xef\xbc\x91\n1\n", "line 1"},
               {"1.5,#N/A,3\n", "'#N/A' is not a number"},
               {"#N/A\n1\n", "line 1: '#N/A' is not a number"},
               {",1.5\n2,3.5\n", "line 1: a cell is empty"},
               {"NA\n1\n", "line 1: 'NA' is not a number"},
               {"x\n#DIV/0!\n1\n", "line 2: '#DIV/0!' is not a number"},
               {"-\n1\n", "line 1: '-' is not a number"},
               {"1.2.3\n1\n", "line 1: '1.2.3' is not a number"},
               {"\xe2\x88\x92"
                "1\n1\n",
                "line 1"},
               {"$5\n1\n", "line 1: '$5' is not a number"},
               {"1\ntotal\n1\n", "line 2: 'total' is not a number"},
               {"0,1.5,2\n1,2.5,3\n", "line 1: '1.5' is one word too many"}}) {
    EXPECT_THAT(vector_error(file(text)), HasSubstr(message)) << text;
  }
}

TEST_F(TextTable, RefusesWhatCouldBeValuesOrNot) {
  for (const auto& [text, message] : Members{
           {"O.5\n2\n", "line 1: 'O.5' could be a header"},
           {"load\nl0\n2\n", "line 2: 'l0' could be a header"},
           {"q1.5\n2\n", "line 1: 'q1.5' could be a header"},
           {"1O\n2\n", "line 1: '1O' is not a number"},
           {"a,b\nfive,2.5\n3.5,4\n", "line 2: 'five,2.5' could be a header"},
           {"x 1 2\n3 4\n", "line 1: 'x 1 2' could be a header"},
           {"0,1\n0.5,2.5\n", "line 1: the line could be values, or the numbers of the columns"},
           {",b\n0,1\n0.5,2\n", "line 3: 0.5 could be a label or a value"},
           {"\"x\"\n\"1\" 0.5\n\"2\" 7\n", "first column could be row numbers"}}) {
    EXPECT_THAT(error_of([&] { load_any(file(text, "a.txt")); }), HasSubstr(message)) << text;
  }
}

TEST_F(TextTable, KeepsAFirstColumnThatIsSurelyValues) {
  const DenseColumns<double> table{std::vector<double>{1, 2, 0.5, 7}, 2};
  save_any(path("written.txt"), table, {});
  EXPECT_EQ(std::get<DenseColumns<double>>(load_any(path("written.txt"))), table);
  for (const std::string text :
       {"1.0 0.5\n\n2 7\n", "I1,I2\n1,0.5\n2,7\n", "\tt\tu\n0\t1.0\t0.5\n1\t2\t7\n"}) {
    EXPECT_EQ(std::get<DenseColumns<double>>(load_any(file(text, "a.txt"))), table) << text;
  }
}

TEST_F(TextTable, ABlankLineMayBeAnEmptyCell) {
  for (const char* text : {"1\n\n3\n", "1\r\n \r\n\r\n3", "1\r\r3", "load\n\n3\n4\n", "1,\n,\n3,\n",
                           "5;2\n;\n3;4\n"}) {
    EXPECT_THAT(error_of([&] { load_any(file(text, "a.txt")); }),
                HasSubstr("line 2: the line is blank"))
        << text;
  }
  EXPECT_THAT(vector_error(file("\n3\n4\n")), HasSubstr("line 1: the line is blank"));
  // Around the end of a thread's piece.
  std::string column;
  for (int line = 1; line < 16'388; ++line, column += "1\n") {
    if (line < 16'382) continue;
    EXPECT_THAT(vector_error(file(column + "\n5\n")),
                HasSubstr(fmt::format("line {}: the line is blank", line)));
  }
  EXPECT_EQ(load_vectors(file("\n1\n\n3\n"), {.length = 2}).length(), 2);
}

TEST_F(TextTable, RefusesCellsThatLookLikeComments) {
  for (const std::string cell :
       {"#", "##", "########", "\"####\"", "#N/A", "#n/a", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?",
        "#NV", "#Num!", "#¡DIV/0!", "#¿NOMBRE?", "#Н/Д", "#ЗНАЧ!", "%50"}) {
    for (const auto& [layout, line] : Members{{"{}\n1\n5\n", "line 1"},
                                              {"1\n{}\n5\n", "line 2"},
                                              {"1\r5\r{}", "line 3"},
                                              {"Title\nload\n{}\n5\n", "line 3"},
                                              {"1 5 {}\n", "line 1"},
                                              {"1;{};5\n", "line 1"},
                                              {"1.5,2\n{0},{0}\n3,4\n", "line 2"},
                                              {",b\n0,1\n1,{}\n2,3\n", "line 3"}}) {
      const std::string text = fmt::format(fmt::runtime(layout), cell);
      EXPECT_THAT(error_of([&] { load_any(file(text, "a.txt")); }),
                  testing::AllOf(HasSubstr(line), HasSubstr("' is not a number")))
          << text;
    }
  }
  EXPECT_THAT(vector_error(file("# load\n####\n5\n")), HasSubstr("line 2: '####'"));
  EXPECT_THAT(vector_error(file("1 #### 5\n")), HasSubstr("line 1, value 2: '####'"));
  for (const char* text : {"1\n50 %\n", "50 %;60 %\n", "1;50 %;3\n"})
    EXPECT_THAT(vector_error(file(text)), HasSubstr("looks like a percentage")) << text;
  EXPECT_THAT(vector_error(file("b\n\"\"\n3\n")), HasSubstr("line 2"));
  std::string long_column;
  for (int i = 0; i < 600'000; ++i) long_column += "1\n";
  EXPECT_THAT(vector_error(file(long_column + "####\n5\n")), HasSubstr("line 600001: '####'"));
}

TEST_F(TextTable, SkipsComments) {
  for (const std::string comment :
       {"# note", "#note", "## note", "### note ###", "# 5", "#5", "# ####", "# N/A", "% note",
        "%%%%", "%", "#why?", "#заметка"}) {
    for (const char* layout : {"{}\n1\n5\n", "1\n{}\n5\n", "1\n5\n{}", "Share %\n{}\n1\n5\n"}) {
      const std::string text = fmt::format(fmt::runtime(layout), comment);
      EXPECT_THAT(read_vector<double>(file(text)), ElementsAre(1, 5)) << text;
    }
  }
  for (const std::string frame : {"#\n# note\n#\n", "\n####\n# a\n#\n# b\n####\n", "##\n# a\nx\n"})
    EXPECT_THAT(read_vector<double>(file(frame + "1\n5\n")), ElementsAre(1, 5)) << frame;
  EXPECT_THAT(read_vector<double>(file("1 % 2\n5 #OK\n")), ElementsAre(1, 5));
  EXPECT_THAT(read_vector<double>(file(",b\n0,1\nroom #2,5\n")), ElementsAre(1, 5));
}

TEST_F(TextTable, TakesCommasForSeparatorsWhereSomethingShowsIt) {
  const auto load = [&](const std::string& text, std::int64_t length) {
    return load_vectors(file(text), {.length = length, .several_columns = true});
  };
  const DenseColumns<double> two{std::vector<double>{5, 3, 2, -4}, 2};
  EXPECT_EQ(load("p,q\n5,2\n3,-4\n", 2), two);
  EXPECT_EQ(load("5,2\n3,-4\n", 2), two);
  EXPECT_EQ(load("5;2\n3;-4\n", 2), two);
  EXPECT_EQ(load("100,200,300\n", 3), (DenseColumns<double>{std::vector<double>{100, 200, 300}}));
}

TEST_F(TextTable, ARowMayHaveAnyLength) {
  std::string row = "title\n";
  for (int i = 0; i < 400'000; ++i) row += std::to_string(i) + ".5,";
  const std::vector<double> values = read_vector<double>(file(row));
  ASSERT_EQ(values.size(), 400'000);
  EXPECT_EQ(values.back(), 399'999.5);
  EXPECT_THAT(vector_error(file(row + "x")),
              HasSubstr("line 2, value 400001: 'x' is not a number"));
  EXPECT_THAT(vector_error(file(row + "\n1")), HasSubstr("line 2: the line is longer than 1 MiB"));
}

}  // namespace
}  // namespace treadle
