#include "view/board.hpp"

#include "analysis/failures.hpp"
#include "report/formats.hpp"
#include "report/scoreboard.hpp"
#include "report/statements.hpp"

namespace proctor {
namespace {

Json cell_json(const SourceRun& run, std::string id, const TrialSlot& slot,
               const std::string& agent, int replicate) {
  Json cell;
  cell["id"] = std::move(id);
  cell["task"] = run.plan.tasks[slot.task].id;
  cell["agent"] = agent;
  cell["replicate"] = replicate;
  return cell;
}

Json cells_json(const ViewState& state) {
  const Results& results = state.results;
  Json cells = Json::array();
  for (const TrialResult& row : results.trials) {
    const Trial& trial = row.trial;
    Json& cell = cells.emplace_back(cell_json(results.runs[row.run], trial_id(row.run, row.slot),
                                              row.slot, trial.agent, trial.replicate));
    cell["outcome"] = name_of(trial.outcome());
    if (!trial.reason) continue;
    cell["reason"] = trial.reason;
    if (trial.counts()) cell["causes"] = causes_of(trial);
  }
  std::set<std::string> damaged;
  for (const DamagedTrial& trial : state.damaged) damaged.insert(trial_id(trial.run, trial.slot));
  for (const AwaitedTrial& trial : results.awaited) {
    const std::string id = trial_id(trial.run, trial.slot);
    Json& cell = cells.emplace_back(
        cell_json(results.runs[trial.run], id, trial.slot, trial.agent, trial.replicate));
    const char* absent = state.is_first_look && trial.slot.replicate > 1 ? "unread" : "missing";
    cell["outcome"] = damaged.contains(id) ? "damaged" : absent;
  }
  return cells;
}

Json withheld_tasks_json(const ViewState& state) {
  Json tasks = Json::array();
  for (std::size_t run = 0; run < state.results.runs.size(); ++run) {
    for (const PlannedTask& task : state.results.runs[run].plan.tasks) {
      const Json part = state.withheld_of(run, task.id);
      if (!part.is_null()) tasks.push_back({{"task", task.id}, {"part", part}});
    }
  }
  return tasks;
}

Json tokens_by_agent(const Json& report) {
  Json tokens = Json::object();
  for (const char* section : {"agents", "vendor_submitted"}) {
    for (const Json& agent : report.at(section)) {
      const Json& usage = agent.at("usage");
      tokens[text_member(agent, "agent")] =
          usage.is_null() ? Json() : Json(usage.get<Usage>().tokens());
    }
  }
  return tokens;
}

// `part` holds only the rows to show.
Json scorecard_json(const Scoreboard& part) {
  Json json = scoreboard_json(part);
  json["terms"] = Json::array();
  for (const ScoreTerm& term : part.card.terms) {
    json["terms"].push_back({{"name", term.name}, {"most", points_for(part.card, term)}});
  }
  return json;
}

}  // namespace

Json board_document(const ViewState& state, const Results& results) {
  Json board;
  board["title"] = title_of_tasks(results.tasks);
  board["report"] = ranking_json(results);
  board["first_look"] = state.is_first_look;
  board["tokens"] = tokens_by_agent(board["report"]);
  board["cells"] = cells_json(state);
  board["damaged"] = damage_json(state);
  board["withheld"] = withheld_tasks_json(state);
  return board;
}

Json damage_json(const ViewState& state) {
  Json damaged = Json::array();
  for (const DamagedTrial& trial : state.damaged) {
    const SourceRun& run = state.results.runs[trial.run];
    Json& json = damaged.emplace_back(cell_json(run, trial_id(trial.run, trial.slot), trial.slot,
                                                run.plan.agents[trial.slot.agent].name,
                                                trial.slot.replicate));
    json["file"] = trial.file.string();
  }
  return damaged;
}

Strings damage_notes(const ViewState& state) {
  Strings notes;
  for (const DamagedTrial& trial : state.damaged) {
    notes.push_back((state.results.runs[trial.run].path / trial.file).string() +
                    " is damaged. The page says so, and does not count its trial.");
  }
  return notes;
}

Json scorecards_document(const ViewState& state) {
  Json cards = Json::array();
  for (const Scoreboard& board : state.scoreboards()) {
    const Scoreboard agents{.card = board.card, .entrants = board.entrants};
    cards.emplace_back(scorecard_json(agents))["rules"] = scoreboard_page(agents).front().lines;
  }
  return cards;
}

Json scorecards_of_trial(const ViewState& state, const TrialResult& row) {
  Json cards = Json::array();
  // A score may depend on other trials.
  if (state.is_first_look) return cards;
  for (const Scoreboard& board : state.scoreboards()) {
    const auto scored = std::ranges::find(board.trials, &row, &ScoredTrial::row);
    if (scored == board.trials.end()) continue;
    cards.push_back(scorecard_json({.card = board.card, .trials = {*scored}}));
  }
  return cards;
}

}  // namespace proctor
