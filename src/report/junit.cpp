#include <fmt/format.h>
#include <pugixml.hpp>

#include "base/unicode.hpp"
#include "report/results.hpp"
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

Result<> add_suite(pugi::xml_node suite, const Results& results, const Entrant& entrant,
                   const std::string& field) {
  set_attribute(suite, "name",
                entrant.section == Section::main
                    ? entrant.name
                    : fmt::format("{}: {}", name_of(entrant.section), entrant.name));
  std::map<std::pair<std::string, int>, const TrialResult*> ended;
  for (const TrialResult* row : rows_of(results, entrant)) {
    ended[{row->trial.task, row->trial.replicate}] = row;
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
      if (const TrialResult* row = ended[{task.id, replicate}]) {
        add_verdict(test, TRY(in_full(results, *row)).trial);
      } else {
        set_attribute(test.append_child("skipped"), "message", not_tested.value_or("not run yet"));
      }
    }
  }
  add_counts(suite);
  return {};
}

class SinkWriter final : public pugi::xml_writer {
 public:
  explicit SinkWriter(Sink sink) : sink_(std::move(sink)) {}
  void write(const void* data, std::size_t size) override {
    sink_({static_cast<const char*>(data), size});
  }

 private:
  Sink sink_;
};

}  // namespace

std::string xml_safe(std::string_view text) {
  return replace_all(replace_all(printable(text), "\uFFFE", "\uFFFD"), "\uFFFF", "\uFFFD");
}

Result<> write_junit(const Results& results, const std::string& field, const Sink& sink) {
  pugi::xml_document document;
  pugi::xml_node suites = document.append_child("testsuites");
  set_attribute(suites, "name", "proctor");
  for (const Entrant& entrant : results.entrants) {
    TRY(add_suite(suites.append_child("testsuite"), results, entrant, field));
  }
  add_counts(suites);
  SinkWriter writer(sink);
  document.save(writer, "  ");
  return {};
}

}  // namespace proctor
