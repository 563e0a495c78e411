#include "analysis/failures.hpp"
#include "analysis/trends.hpp"
#include "report/disclosures.hpp"
#include "report/formats.hpp"
#include "report/metrics_json.hpp"
#include "report/sheets.hpp"
#include "report/statements.hpp"

namespace proctor {
namespace {

Json failures_json(const Failures& failures) {
  Json commands = Json::object();
  for (const auto& [name, use] : failures.commands) {
    commands[name] = {{"commands", use.commands},
                      {"with", use.with},
                      {"without", use.without},
                      {"mean_when_passed", use.mean_when_passed},
                      {"mean_when_not", use.mean_when_not}};
  }
  return {{"not_passed", failures.not_passed},
          {"reasons", failures.reasons},
          {"causes", failures.causes},
          {"integrity_rules", failures.integrity_rules},
          {"recall_when_passed", failures.recall_when_passed},
          {"recall_when_not", failures.recall_when_not},
          {"trajectories", failures.trajectories},
          {"commands", commands}};
}

Json agent_json(const Results& results, const AgentSummary& agent) {
  const Entrant& entrant = *agent.entrant;
  const Identity identity = identity_of(results, entrant);
  const Robustness& robustness = agent.robustness;
  Json json{{"agent", entrant.name},
            {"agent_version", identity.versions.empty() ? Json() : Json(identity.versions[0])},
            {"model", entrant.agent.model},
            {"served_models", identity.served_models},
            {"first_date", identity.first_date},
            {"last_date", identity.last_date},
            {"provenance", identity.provenances},
            {"status", agent.status},
            {"not_tested", entrant.agent.not_tested},
            {"unverified", entrant.agent.unverified},
            {"planned", agent.planned},
            {"replicates", entrant.replicates()},
            {"categories", Json::object()},
            {"robustness", robustness.tasks},
            {"pass_at_k", robustness.pass_at_k},
            {"pass_all_k", robustness.pass_all_k},
            {"mean_rate", robustness.mean_rate},
            {"mean_interval", robustness.interval},
            {"all_replicates", agent.all},
            {"failures", failures_json(failures_of(rows_of(results, entrant)))}};
  json.update(Json(agent.first));
  return json;
}

Json agents_json(const Results& results, const Standings& standings, Section section) {
  Json agents = Json::array();
  for (const AgentSummary& agent : standings.agents) agents.push_back(agent_json(results, agent));
  for (const auto& [name, group] : standings_by(results, "category", section)) {
    for (std::size_t i = 0; i < group.agents.size(); ++i) {
      agents[i]["categories"][name] = group.agents[i].first.passes;
    }
  }
  return agents;
}

Json agents_json(const Results& results, Section section) {
  return agents_json(results, standings_of(results, section), section);
}

// `pairs`, `leader` and `lead`.
Json contest_json(const Results& results, const Standings& standings, const std::string& group) {
  Json pairs = Json::array();
  for (const PairSummary& pair : standings.pairs) {
    Json json = pair.first;
    json.update({{"a", pair.a},
                 {"b", pair.b},
                 {"p", pair.p},
                 {"p_adjusted", pair.p_adjusted},
                 {"all_replicates", pair.all}});
    json["all_replicates"]["p_adjusted"] = pair.all_p_adjusted;
    pairs.push_back(std::move(json));
  }
  const Lead& lead = standings.lead;
  return {{"pairs", pairs},
          {"leader", lead.leader},
          {"lead",
           {{"statement", leader_statement(results, standings, group)},
            {"why_none", lead.leader ? Json() : Json(lead.why_none)},
            {"margin", lead.leader ? Json(lead.margin) : Json()},
            {"p", lead.leader ? Json(lead.p) : Json()},
            {"beyond_chance", lead.beyond_chance()},
            {"smallest_difference", lead.smallest_difference}}}};
}

Json groups_json(const Results& results, const std::string& field) {
  Json groups = Json::object();
  for (const auto& [name, standings] : standings_by(results, field)) {
    Json& group = groups[name] = contest_json(results, standings, name);
    group["tasks"] = standings.tasks;
    group["agents"] = Json::array();
    for (const AgentSummary& agent : standings.agents) {
      group["agents"].push_back(object_of(group_row(agent)));
    }
  }
  return groups;
}

Json runs_json(const Results& results) {
  Json runs = Json::array();
  for (const SourceRun& run : results.runs) {
    const Json plan = run.plan;
    Json json{{"plan_digest", run.digest},
              {"preregistered", run.plan.preregistered()},
              {"reused", run.plan.reused.size()}};
    for (const char* key : {"kind", "created", "operator", "proctor_version", "sandbox", "judges",
                            "prices", "sample", "regraded_from"}) {
      json[key] = plan.at(key);
    }
    if (run.plan.shard) json["shard"] = plan.at("shard");
    runs.push_back(std::move(json));
  }
  return runs;
}

Json tasks_json(const Results& results) {
  Json tasks = Json(Plan{.tasks = results.tasks}).at("tasks");
  std::map<std::string, Json> agents;
  for (const Entrant& entrant : results.entrants) {
    for (const auto& [task, passes] : passes_by_task(rows_of(results, entrant))) {
      agents[task][entrant.name] = passes;
    }
  }
  for (Json& task : tasks) {
    task["agents"] = agents.try_emplace(text_member(task, "id"), Json::object()).first->second;
  }
  return tasks;
}

Json strikes_json(const Results& results) {
  Json strikes = Json::array();
  for (const TrialResult& row : results.trials) {
    for (const Strike& strike : row.strikes) {
      strikes.push_back(
          {{"task", row.trial.task},
           {"agent", row.trial.agent},
           {"replicate", row.trial.replicate},
           {"attempt", strike.attempt},
           {"was", {{"outcome", name_of(outcome_of(strike.was))}, {"reason", strike.was}}},
           {"reason", strike.reason},
           {"operator", strike.operator_name},
           {"at", strike.at}});
    }
  }
  return strikes;
}

Json trends_json(const Results& results) {
  Json trends = Json::object();
  for (const auto& [name, points] : trends_of(results)) {
    for (const TrendPoint& point : points) {
      const Metrics& metrics = point.metrics;
      trends[name].push_back({{"agent", point.entrant->name},
                              {"agent_version", point.entrant->agent.version},
                              {"model", point.entrant->agent.model},
                              {"plan_digest", point.run->digest},
                              {"created", point.run->plan.created},
                              {"tasks", point.tasks},
                              {"mean_rate", point.robustness.mean_rate},
                              {"mean_interval", point.robustness.interval},
                              {"all_replicates", metrics}});
    }
  }
  return trends;
}

}  // namespace

Json ranking_json(const Results& results) {
  const Standings standings = standings_of(results);
  const Extremes extremes = extremes_of(results);
  Json json{{"format", record_format},
            {"plan_digest", results.runs.at(0).digest},
            {"runs", runs_json(results)},
            {"open_trials", results.open_trials},
            {"agents", agents_json(results, standings, Section::main)},
            {"vendor_submitted", agents_json(results, Section::vendor)},
            {"attended", agents_json(results, Section::attended)},
            {"tasks", tasks_json(results)},
            {"all_pass", extremes.all_pass},
            {"none_pass", extremes.none_pass},
            {"trends", trends_json(results)},
            {"strikes", strikes_json(results)},
            {"mismatches", results.mismatches},
            {"limits", limits_of(results, standings)},
            {"disclosures", Json::array()}};
  json.update(contest_json(results, standings, ""));
  for (const std::string& field : grouping_fields())
    json["by"][field] = groups_json(results, field);
  for (const Disclosure& disclosure : disclosures_of(results, standings)) {
    json["disclosures"].push_back(
        {{"kind", disclosure.kind}, {"agent", disclosure.agent}, {"text", disclosure.text}});
  }
  return json;
}

Json report_json(const Results& results) {
  Json json = ranking_json(results);
  json["trials"] = Json::array();
  for_each_trial_row(results,
                     [&](const SheetRow& row) { json["trials"].push_back(object_of(row)); });
  return json;
}

// The very bytes that the whole document would have.
void write_json_with_trials(Json head, const Results& results, const Sink& sink) {
  constexpr std::string_view opening = "\n  \"trials\": [";
  head["trials"] = Json::array();
  const std::string document = json_document(std::exchange(head, {}));
  const std::size_t middle = document.find(opening) + opening.size();
  sink(std::string_view(document).substr(0, middle));
  bool is_first = true;
  for_each_trial_row(results, [&](const SheetRow& row) {
    sink(std::exchange(is_first, false) ? "\n    " : ",\n    ");
    sink(replace_all(trim(json_document(object_of(row))), "\n", "\n    "));
  });
  if (!is_first) sink("\n  ");
  sink(std::string_view(document).substr(middle));
}

}  // namespace proctor
