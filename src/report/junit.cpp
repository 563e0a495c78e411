#include <sstream>

#include <fmt/format.h>
#include <pugixml.hpp>

#include "base/unicode.hpp"
#include "report/sheets.hpp"
#include "report/verdict_text.hpp"

namespace proctor {
namespace {

void set_attribute(pugi::xml_node node, const char* name, std::string_view value) {
  node.append_attribute(name) = xml_safe(value).c_str();
}

void add_verdict(pugi::xml_node test, const Trial& trial) {
  set_attribute(test, "time", fmt::format("{:.3f}", trial.seconds.agent));
  if (!trial.reason) return;
  const pugi::xml_node problem = test.append_child(trial.counts() ? "failure" : "error");
  set_attribute(problem, "type", name_of(*trial.reason));
  set_attribute(problem, "message", outcome_text(trial) + ": " + trial.detail);
  problem.text() = xml_safe(verdict_text(trial)).c_str();
}

void add_counts(pugi::xml_node node) {
  for (const auto& [name, path] :
       {std::pair("tests", ".//testcase"), std::pair("failures", ".//failure"),
        std::pair("errors", ".//error"), std::pair("skipped", ".//skipped")}) {
    set_attribute(node, name, std::to_string(node.select_nodes(path).size()));
  }
}

void add_suite(pugi::xml_node suite, const Results& results, const Entrant& entrant,
               const std::string& field) {
  set_attribute(suite, "name",
                entrant.section == Section::main
                    ? entrant.name
                    : fmt::format("{}: {}", name_of(entrant.section), entrant.name));
  std::map<std::pair<std::string, int>, const Trial*> ended;
  for (const TrialResult* row : rows_of(results, entrant)) {
    ended[{row->trial.task, row->trial.replicate}] = &row->trial;
  }
  const std::optional<std::string>& not_tested = entrant.agent.not_tested;
  for (const PlannedTask& task : results.tasks) {
    if (!entrant.planned.contains(task.id) && !not_tested) continue;
    const int replicates = not_tested ? 1 : entrant.planned.at(task.id);
    for (int replicate = 1; replicate <= replicates; ++replicate) {
      pugi::xml_node test = suite.append_child("testcase");
      set_attribute(test, "classname", entrant.name + "." + join(groups_of(task, field), "+"));
      set_attribute(test, "name",
                    replicate > 1 ? fmt::format("{} #{}", task.id, replicate) : task.id);
      if (const Trial* trial = ended[{task.id, replicate}]) {
        add_verdict(test, *trial);
      } else {
        set_attribute(test.append_child("skipped"), "message", not_tested.value_or("not run yet"));
      }
    }
  }
  add_counts(suite);
}

}  // namespace

std::string xml_safe(std::string_view text) {
  return replace_all(replace_all(printable(text), "\uFFFE", "\uFFFD"), "\uFFFF", "\uFFFD");
}

std::string junit_text(const Results& results, const std::string& field) {
  pugi::xml_document document;
  pugi::xml_node suites = document.append_child("testsuites");
  set_attribute(suites, "name", "proctor");
  for (const Entrant& entrant : results.entrants) {
    add_suite(suites.append_child("testsuite"), results, entrant, field);
  }
  add_counts(suites);
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace proctor
