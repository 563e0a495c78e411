#include "base/text.hpp"

#include <rapidcheck.h>

#include "base/capped_log.hpp"
#include "base/glob.hpp"
#include "base/json.hpp"
#include "base/lines.hpp"
#include "base/time.hpp"
#include "base/toml.hpp"
#include "base/unicode.hpp"
#include "support.hpp"

namespace proctor {
namespace {

TEST(Glob, AStarStaysWithinAPartAndTwoCrossParts) {
  EXPECT_TRUE(glob_matches("src/*.py", "src/a.py"));
  EXPECT_FALSE(glob_matches("src/*.py", "src/x/a.py"));
  EXPECT_TRUE(glob_matches("**/*.py", "a.py"));
  EXPECT_TRUE(glob_matches("src/**/test_*.py", "src/x/y/test_a.py"));
  EXPECT_FALSE(glob_matches("tests/**", "testsuite/a"));
  EXPECT_TRUE(glob_reaches_into("dist/js/*.js", "dist"));
  EXPECT_FALSE(glob_reaches_into("dist/*.js", "build"));
}

TEST(Duration, NeedsAUnitAndAPositiveAmount) {
  EXPECT_EQ(parse_duration("1h 30m"), std::chrono::minutes(90));
  EXPECT_EQ(parse_duration("1.5s"), Duration(1500));
  EXPECT_EQ(parse_duration("250ms"), Duration(250));
  for (const char* text : {"", "10", "0s", "-1m", "ten minutes", "nans", "infs", "99999999999h"}) {
    EXPECT_EQ(parse_duration(text), std::nullopt) << text;
  }
}

TEST(Moments, AreReadInAnyZone) {
  EXPECT_EQ(parse_moment("1970-01-02T00:00:01.25Z"), Moment(Duration(86'401'250)));
  EXPECT_EQ(parse_moment("2028-03-01T01:30:00+02:00"), parse_moment("2028-02-29t23:00:00-00:30"));
  for (const char* text :
       {"", "2028-03-01", "2028-03-01T01:30:00", "2027-02-29T00:00:00Z", "2028-03-01T24:00:00Z",
        "2028-03-01T01:30:00.Z", "2028-03-01T01:30:00+2"})
    EXPECT_EQ(parse_moment(text), std::nullopt) << text;
}

TEST(Moments, AreWrittenInUtc) {
  EXPECT_EQ(format_moment(Moment(Duration(86'401'750)), "%a %F %T"), "Fri 1970-01-02 00:00:01");
}

TEST(Unicode, Utf16BecomesUtf8) {
  using namespace std::string_literals;
  EXPECT_EQ(without_byte_order_mark("\xFF\xFE\xE9\x00\xE5\x65\x3D\xD8\x00\xDE"s), "é日😀");
  EXPECT_EQ(without_byte_order_mark("\xFE\xFF\x00\x61"s), "a");
}

TEST(Unicode, ATerminalGetsNoControlCharacter) {
  EXPECT_EQ(printable("é\x1b[0m\r\n\xc2\x9b\xff"), "é\\x1b[0m\\x0d\n\\xc2\\x9b\\xff");
  EXPECT_EQ(first_invalid_utf8("ab\xed\xa0\x80"), 2U);
}

TEST(Unicode, AnyBytesCanBeMadeIntoJson) {
  EXPECT_TRUE(rc::check([](const std::string& bytes) {
    const std::string text = valid_utf8(bytes);
    RC_ASSERT(text_member(must(parse_json(json_line({{"key", text}}))), "key") == text);
  }));
}

TEST(Text, FileNamesAreSafeAndDistinct) {
  EXPECT_EQ(file_name_for("DBG-01"), "DBG-01");
  EXPECT_NE(file_name_for("a/b"), file_name_for("a:b"));
  EXPECT_TRUE(rc::check([](const std::string& text) {
    const std::string name = file_name_for(text);
    RC_ASSERT(is_plain_relative(name) && !name.contains('/') && name.size() < 100U);
  }));
}

TEST(Lines, WhereAStreamIsCutDoesNotMatter) {
  EXPECT_TRUE(rc::check([] {
    const auto text = *rc::gen::container<std::string>(rc::gen::element('a', 'b', '\r', '\n'));
    const auto read = [&](std::size_t cut) {
      Strings lines;
      LineSplitter splitter(5, [&](std::string_view line) { lines.emplace_back(line); });
      splitter.feed(text.substr(0, cut));
      splitter.feed(text.substr(cut));
      splitter.finish();
      return lines;
    };
    RC_ASSERT(read(*rc::gen::inRange<std::size_t>(0, text.size() + 1)) == read(0));
  }));
}

TEST(CappedLog, KeepsAllThatFitsAndOtherwiseBothEnds) {
  const TempFolder folder = temp_folder();
  constexpr std::size_t cap = 400;
  for (std::size_t size = 0; size < 3 * cap; size += 7) {
    std::string text;
    while (text.size() < size) text += std::to_string(text.size()) + " ";
    CappedLog log = must(CappedLog::create(folder.path() / "log", cap));
    for (std::size_t at = 0; at < text.size(); at += 13) log.write(text.substr(at, 13));
    must(log.close());
    const std::string stored = must(read_file(folder.path() / "log"));
    ASSERT_LE(stored.size(), cap);
    ASSERT_EQ(log.was_cut(), stored != text);
    if (!log.was_cut()) continue;
    EXPECT_TRUE(stored.starts_with(text.substr(0, 200)));
    EXPECT_TRUE(stored.ends_with(text.substr(text.size() - 100)));
  }
}

TEST(Json, RefusesEndlessNestingAndNamesTheLine) {
  EXPECT_TRUE(error_of(parse_json(std::string(100'000, '['))).contains("nested"));
  EXPECT_TRUE(parse_json("\"" + std::string(100'000, '[') + "\""));
  EXPECT_EQ(parse_json("{\n\n oops").error().place.line, 3);
}

TEST(Json, ANulByteDoesNotEndTheText) {
  EXPECT_TRUE(error_of(parse_json(std::string("{}") + '\0' + "more")).contains("NUL"));
}

TEST(Json, AMemberCanBeHadAsItWasWritten) {
  EXPECT_EQ(
      member_as_written(R"({"a": {"in": 0}, "x": "\",:}", "in" : {"z": 1.50, "a": [1]} })", "in"),
      R"({"z": 1.50, "a": [1]})");
}

TEST(Toml, WhatIsWrittenReadsBackTheSame) {
  const TempFolder folder = temp_folder();
  const Json values = must(parse_json(R"({"a b": "'''\"\\\n\t\u0001 é\u00a0", "n": -3, "x": 1e-9,
      "y": 0.1, "none": [], "check": [{"on": true, "list": ["a", ["b"]]}], "table": {}})"));
  must(write_file(folder.path() / "a.toml", toml_text(values)));
  EXPECT_EQ(must(read_toml_file(folder.path() / "a.toml")).values, values);
}

}  // namespace
}  // namespace proctor
