#include "formats/yaml.hpp"

#include "support.hpp"

namespace proctor {
namespace {

std::string yaml_as_json(std::string_view text) {
  return must(parse_yaml(text, "a.yaml")).values.dump();
}

TEST(Yaml, TypesOnlyPlainScalars) {
  EXPECT_EQ(
      yaml_as_json("a: [1, '1', +2, 0x10, -1.5e1, true, \"true\", no, ~, .inf, !!str 3, 1.2.3]"),
      R"({"a":[1,"1",2,16,-15.0,true,"true","no",null,".inf","3","1.2.3"]})");
  EXPECT_EQ(yaml_as_json("1: |\n  2\nb: >-\n  x\n  y\nc:"), R"({"1":"2\n","b":"x y","c":null})");
}

TEST(Yaml, ExpandsAliasesAndMerges) {
  EXPECT_EQ(yaml_as_json("a: &x {p: 1, q: 2}\nb: {q: 3, <<: *x}\nc: [*x]"),
            R"({"a":{"p":1,"q":2},"b":{"p":1,"q":3},"c":[{"p":1,"q":2}]})");
}

TEST(Yaml, KnowsTheLineOfEachValue) {
  const Settings settings(must(parse_yaml("a: 1\nb:\n  - c: 1\n  - d: 2\n    c: x\n", "a.yaml")));
  std::ignore = settings.tables("b").at(1).flag("c", false);
  const std::string error = error_of(yaml_verdict(settings));
  EXPECT_TRUE(error.starts_with("a.yaml:5: ") && error.ends_with("c: true")) << error;
}

TEST(Yaml, RefusesWhatIsAmbiguousOrUnbounded) {
  std::string laughs = "a0: &a0 [x, x, x, x, x, x, x, x]\n";
  std::string tower = "a0: &a0 []\n";
  for (int i = 1; i < 70; ++i) {
    laughs += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}]\n", i, i - 1);
    tower += fmt::format("a{0}: &a{0} [*a{1}]\n", i, i - 1);
  }
  const std::map<std::string, std::string> mistakes{
      {"a: 1\nb: 2\n'a': 3", R"(a.yaml:3: this YAML cannot be read: the key "a" is given twice)"},
      {"a: 1\n---\nb: 2", "more than one document"},
      {"- 1", "not a mapping"},
      {"[1]: 2", "a key is not text"},
      {"a: &x [*x]", "within what it names"},
      {"a: {<<: 1}", "takes a mapping"},
      {"a: !!python/object x", "has the tag"},
      {"a: [1", "cannot be read"},
      {"a: " + std::string(5000, '[') + std::string(5000, ']'), "nested too deep"},
      {tower, "nested too deep"},
      {laughs, "once its aliases are expanded"},
      {std::string(17 * mebibyte, ' '), "is over 16 MiB"}};
  for (const auto& [text, why] : mistakes) {
    const std::string error = error_of(parse_yaml(text, "a.yaml"));
    EXPECT_TRUE(error.contains(why)) << error;
  }
}

}  // namespace
}  // namespace proctor
