#include <array>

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

struct Case {
  const PlannedTask* task;
  int replicate;
  const TrialResult* row;  // null if it has not run
};

std::vector<Case> cases_of(const Results& results, const Entrant& entrant) {
  std::map<std::pair<std::string, int>, const TrialResult*> ended;
  for (const TrialResult* row : rows_of(results, entrant)) {
    ended[{row->trial.task, row->trial.replicate}] = row;
  }
  const bool not_tested = entrant.agent.not_tested.has_value();
  std::vector<Case> cases;
  for (const PlannedTask& task : results.tasks) {
    if (!entrant.planned.contains(task.id) && !not_tested) continue;
    const int replicates = not_tested ? 1 : entrant.planned.at(task.id);
    for (int replicate = 1; replicate <= replicates; ++replicate) {
      cases.push_back({.task = &task, .replicate = replicate, .row = ended[{task.id, replicate}]});
    }
  }
  return cases;
}

struct Counts {
  std::size_t tests = 0;
  std::size_t failures = 0;
  std::size_t errors = 0;
  std::size_t skipped = 0;

  void add(const std::vector<Case>& cases) {
    tests += cases.size();
    for (const Case& one : cases) {
      if (one.row == nullptr) {
        ++skipped;
      } else if (one.row->trial.reason) {
        ++(one.row->trial.counts() ? failures : errors);
      }
    }
  }

  [[nodiscard]] auto attributes() const {
    return std::array{std::pair("tests", tests), std::pair("failures", failures),
                      std::pair("errors", errors), std::pair("skipped", skipped)};
  }
};

Result<> fill_suite(pugi::xml_node suite, const Results& results, const Entrant& entrant,
                    const std::string& field) {
  set_attribute(suite, "name",
                entrant.section == Section::main
                    ? entrant.name
                    : fmt::format("{}: {}", name_of(entrant.section), entrant.name));
  const std::vector<Case> cases = cases_of(results, entrant);
  for (const auto& [task, replicate, row] : cases) {
    pugi::xml_node test = suite.append_child("testcase");
    set_attribute(test, "classname", entrant.name + "." + join(groups_of(*task, field), "+"));
    set_attribute(test, "name",
                  replicate > 1 ? fmt::format("{} #{}", task->id, replicate) : task->id);
    if (row != nullptr) {
      add_verdict(test, TRY(in_full(results, *row)).trial);
    } else {
      set_attribute(test.append_child("skipped"), "message",
                    entrant.agent.not_tested.value_or("not run yet"));
    }
  }
  Counts counts;
  counts.add(cases);
  for (const auto& [name, count] : counts.attributes()) {
    set_attribute(suite, name, std::to_string(count));
  }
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

// A suite at a time, since the failures of a large run are much text.
Result<> write_junit(const Results& results, const std::string& field, const Sink& sink) {
  Counts counts;
  for (const Entrant& entrant : results.entrants) counts.add(cases_of(results, entrant));
  sink("<?xml version=\"1.0\"?>\n<testsuites name=\"proctor\"");
  for (const auto& [name, count] : counts.attributes()) {
    sink(fmt::format(" {}=\"{}\"", name, count));
  }
  sink(">\n");
  SinkWriter writer(sink);
  for (const Entrant& entrant : results.entrants) {
    pugi::xml_document document;
    const pugi::xml_node suite = document.append_child("testsuite");
    TRY(fill_suite(suite, results, entrant, field));
    suite.print(writer, "  ", pugi::format_default, pugi::encoding_auto, 1);
  }
  sink("</testsuites>\n");
  return {};
}

}  // namespace proctor
