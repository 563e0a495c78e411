#include <cstring>

#include <pugixml.hpp>

#include "runner/readers.hpp"

namespace proctor {
namespace {

std::string_view attribute(const pugi::xml_node& node, const char* name) {
  return node.attribute(name).value();
}

std::string id_of(const pugi::xml_node& test) {
  const std::string_view name = attribute(test, "name");
  const std::string_view group = attribute(test, "classname");
  if (group == name) return std::string(name);
  // node:test calls every class "test", and says the rest by nesting suites.
  if (!group.empty() && group != "test") return qualified(group, name);
  std::string id(name);
  pugi::xml_node suite = test.parent();
  for (int depth = 0; depth < 20 && std::string_view(suite.name()) == "testsuite"; ++depth) {
    const char* const title = suite.attribute("name").value();
    id = qualified({title, strnlen(title, longest_group_name)}, id);
    suite = suite.parent();
  }
  return id;
}

TestStatus status_of(const pugi::xml_node& test) {
  const std::string_view status = attribute(test, "status");
  if (!test.child("failure").empty() || !test.child("error").empty() ||
      status.starts_with("fail")) {
    return TestStatus::failed;
  }
  const bool skipped = !test.child("skipped").empty() || status == "notrun" ||
                       status == "disabled" || status == "skipped" ||
                       attribute(test, "result") == "skipped";
  return skipped ? TestStatus::skipped : TestStatus::passed;
}

std::string output_of(const pugi::xml_node& test) {
  std::string output;
  for (const pugi::xml_node& part : test.children()) {
    const std::string_view text = trim(part.text().get());
    const std::string_view said = text.empty() ? attribute(part, "message") : text;
    if (said.empty()) continue;
    add_output(output, said);
    add_output(output, "\n");
  }
  return output;
}

}  // namespace

Result<TestResults> read_junit(const ByteSource& source) {
  std::string text = TRY(whole_report(source));
  pugi::xml_document document;
  // White space within a name is part of it.
  const unsigned options = pugi::parse_default & ~pugi::parse_wconv_attribute;
  const auto parsed = document.load_buffer_inplace(text.data(), text.size(), options);
  if (!parsed) return failure(std::string("the report is not XML: ") + parsed.description());

  TestResults results;
  for (const pugi::xpath_node& found : document.select_nodes("/descendant::testcase")) {
    const pugi::xml_node test = found.node();
    // pytest writes a test that was cut short with no name and no result.
    if (attribute(test, "name").empty()) continue;
    results.push_back({.id = id_of(test),
                       .status = status_of(test),
                       .output = output_of(test),
                       .seconds = test.attribute("time").as_double()});
  }
  return results;
}

}  // namespace proctor
