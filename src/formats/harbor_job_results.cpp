#include "formats/harbor_job_results.hpp"

#include <cmath>

#include <fmt/format.h>

#include "analysis/statistics.hpp"
#include "base/time.hpp"
#include "formats/derived_uuid.hpp"

namespace proctor {
namespace {

std::string time_after(const std::string& start, double seconds) {
  const Duration elapsed(std::llround(seconds * 1000));
  const Moment then = parse_moment(start).value_or(Moment()) + elapsed;
  return fmt::format("{}.{:03}Z", format_moment(then, "%Y-%m-%dT%H:%M:%S"), elapsed.count() % 1000);
}

// Harbor's own name where it has one, since its tools go by them. A failed check is no exception.
std::optional<std::string> harbor_exception_for(std::optional<Reason> reason) {
  static const std::map<std::optional<Reason>, std::string> names{
      {Reason::infrastructure, "InfrastructureError"},
      {Reason::provider, "ApiError"},
      {Reason::judge, "JudgeError"},
      {Reason::invalid, "StruckTrialError"},
      {Reason::intervention, "InterventionError"},
      {Reason::resource_limit, "ResourceLimitError"},
      {Reason::budget, "AgentBudgetError"},
      {Reason::timeout, "AgentTimeoutError"},
      {Reason::refusal, "AgentSafetyRefusalError"},
      {Reason::agent_error, "NonZeroAgentExitCodeError"}};
  return names.contains(reason) ? std::optional(names.at(reason)) : std::nullopt;
}

Json harbor_agent_info(const Trial& trial) {
  Json info{{"name", trial.agent}, {"version", trial.agent_version.value_or("unknown")}};
  if (!trial.model) return info;
  const std::size_t slash = trial.model->find('/');
  info["model_info"] = {{"name", trial.model->substr(slash + 1)}};
  if (slash != std::string::npos) info["model_info"]["provider"] = trial.model->substr(0, slash);
  return info;
}

// Harbor counts cached tokens within the input.
Json harbor_agent_result(const Trial& trial) {
  const Json own{{"outcome", name_of(trial.outcome())}, {"reason", trial.reason},
                 {"strength", trial.strength},          {"replicate", trial.replicate},
                 {"provenance", trial.provenance},      {"cost_basis", trial.cost.basis}};
  Json result{{"cost_usd", trial.cost.usd}, {"metadata", {{"proctor", own}}}};
  if (!trial.usage) return result;
  result.update({{"n_input_tokens", trial.usage->prompt_tokens()},
                 {"n_cache_tokens", trial.usage->cache_read},
                 {"n_output_tokens", trial.usage->output}});
  return result;
}

// proctor keeps the length of each phase, so they are laid end to end.
void add_harbor_times(const Trial& trial, Json& result) {
  double elapsed = 0;
  for (const auto& [phase, seconds] : {std::pair("environment_setup", trial.seconds.setup),
                                       {"agent_execution", trial.seconds.agent},
                                       {"verifier", trial.seconds.grading}}) {
    result[phase] = {{"started_at", time_after(trial.started, elapsed)},
                     {"finished_at", time_after(trial.started, elapsed + seconds)}};
    elapsed += seconds;
  }
  if (!trial.seconds.agent_known) result.erase("agent_execution");
  result.update({{"started_at", time_after(trial.started, 0)},
                 {"finished_at", time_after(trial.started, elapsed)}});
}

// A Harbor task's own, which work that is incomplete forfeits. For any other task, the outcome.
Json harbor_rewards(const Trial& trial) {
  const auto is_harbors = [](const CheckResult& check) {
    const std::optional<VerifierRecord>& verifier = check.evidence.verifier;
    return check.required && verifier && verifier->mode != "fresh" && !verifier->rewards.empty();
  };
  const auto deciding = std::ranges::find_if(trial.checks, is_harbors);
  if (deciding == trial.checks.end()) return {{"reward", trial.reason ? 0 : 1}};
  Json rewards = deciding->evidence.verifier.value_or(VerifierRecord()).rewards;
  if (trial.reason && trial.reason != Reason::checks) {
    for (Json& reward : rewards) reward = 0;
  }
  return rewards;
}

Json harbor_task_path(const std::string& id) { return {{"path", file_name_for(id)}}; }

std::string harbor_evals_key(const Json& trial) {
  const std::string model = text_member(member(trial["agent_info"], "model_info"), "name");
  const std::string source = text_member(trial, "source");
  return fmt::format("{}__{}{}", text_member(trial["agent_info"], "name"),
                     model.empty() ? "" : model + "__", source.empty() ? "adhoc" : source);
}

// The chance that k of a task's rewards hold a 1, averaged over the tasks, for Harbor's own k's.
Json harbor_pass_at_k(const std::map<std::string, std::vector<int>>& rewards) {
  Json rates = Json::object();
  std::size_t fewest = rewards.empty() ? 0 : SIZE_MAX;
  for (const auto& [task, each] : rewards) fewest = std::min(fewest, each.size());
  for (std::size_t k = 2; k <= fewest; ++k) {
    if (!std::has_single_bit(k) && k % 5 != 0) continue;
    double sum = 0;
    for (const auto& [task, each] : rewards) {
      sum += pass_at_k(static_cast<int>(each.size()), static_cast<int>(std::ranges::count(each, 1)),
                       static_cast<int>(k));
    }
    rates[std::to_string(k)] = sum / static_cast<double>(rewards.size());
  }
  return rates;
}

// A key that a trial lacks counts as 0. The mean of a sole key is called "mean".
Json harbor_means(const std::vector<Json>& all) {
  std::map<std::string, double> means;
  for (const Json& rewards : all) {
    for (const auto& [key, value] : rewards.items())
      means[key] += value.get<double>() / static_cast<double>(all.size());
  }
  if (means.empty()) return Json::array();
  return Json::array({means.size() == 1 ? Json{{"mean", means.begin()->second}} : Json(means)});
}

Json harbor_eval_stats(const std::vector<const Json*>& trials) {
  Json stats{{"reward_stats", Json::object()}, {"exception_stats", Json::object()}};
  std::vector<Json> all;
  std::map<std::string, std::vector<int>> by_task;
  bool are_all_binary = true;
  int errors = 0;
  for (const Json* trial : trials) {
    const Json& name = trial->at("trial_name");
    if (trial->contains("exception_info")) {
      ++errors;
      stats["exception_stats"][text_member(trial->at("exception_info"), "exception_type")]
          .push_back(name);
    }
    if (!trial->contains("verifier_result")) continue;
    const Json& rewards = all.emplace_back(trial->at("verifier_result")["rewards"]);
    for (const auto& [key, value] : rewards.items())
      stats["reward_stats"][key][json_line(value.get<double>())].push_back(name);
    are_all_binary =
        are_all_binary && rewards.size() == 1 && (rewards.front() == 0 || rewards.front() == 1);
    by_task[text_member(*trial, "task_name")].push_back(rewards.front() == 1 ? 1 : 0);
  }
  stats.update({{"n_trials", all.size()},
                {"n_errors", errors},
                {"metrics", harbor_means(all)},
                {"pass_at_k", are_all_binary ? harbor_pass_at_k(by_task) : Json::object()}});
  return stats;
}

// Each is null unless some trial has it.
void add_harbor_totals(const Json& spent, Json& stats) {
  for (const char* name : {"n_input_tokens", "n_cache_tokens", "n_output_tokens"}) {
    if (spent.contains(name))
      stats[name] = integer_member(stats, name) + integer_member(spent, name);
  }
  if (spent["cost_usd"].is_number())
    stats["cost_usd"] = stats.value("cost_usd", 0.0) + spent["cost_usd"].get<double>();
}

}  // namespace

Json harbor_trial_result(const Results& results, const TrialResult& row, const fs::path& job) {
  const Trial& trial = row.trial;
  const SourceRun& run = results.runs[0];
  const std::string key = json_line({run.digest, trial.task, trial.agent, trial.replicate});
  const std::string name =
      fmt::format("{}__{}", file_name_for(trial.task), sha256(key).substr(0, 7));
  const std::string& pack = run.plan.tasks[row.slot.task].pack;
  const Json source = pack.empty() ? Json() : Json(pack);
  Json task = harbor_task_path(trial.task);
  task["source"] = source;
  Json result{{"id", derived_uuid(key)},
              {"task_name", trial.task},
              {"trial_name", name},
              {"trial_uri",
               "file://" + replace_all(replace_all((job / name).string(), "%", "%25"), " ", "%20")},
              {"task_id", harbor_task_path(trial.task)},
              {"source", source},
              {"task_checksum", trial.task_digest},
              {"config",
               {{"task", task},
                {"trial_name", name},
                {"trials_dir", job.string()},
                {"agent", {{"name", trial.agent}, {"model_name", trial.model}}},
                {"job_id", derived_uuid(run.digest)}}},
              {"agent_info", harbor_agent_info(trial)},
              {"agent_result", harbor_agent_result(trial)}};
  add_harbor_times(trial, result);
  if (trial.counts()) result["verifier_result"] = {{"rewards", harbor_rewards(trial)}};
  if (const auto exception = harbor_exception_for(trial.reason)) {
    result["exception_info"] = {{"exception_type", *exception},
                                {"exception_message", trial.detail},
                                {"exception_traceback", ""},
                                {"occurred_at", result["finished_at"]}};
  }
  return result;
}

Json harbor_job_config(const Results& results, const fs::path& job) {
  Json config{{"job_name", job.filename().string()}, {"jobs_dir", job.parent_path().string()}};
  int attempts = 1;
  for (const Entrant& entrant : results.entrants) {
    config["agents"].push_back({{"name", entrant.name}, {"model_name", entrant.agent.model}});
    attempts = std::max(attempts, entrant.replicates());
  }
  config["n_attempts"] = attempts;
  for (const PlannedTask& task : results.tasks)
    config["tasks"].push_back(harbor_task_path(task.id));
  return config;
}

Json harbor_job_result(const Results& results, const std::vector<Json>& trials) {
  const SourceRun& run = results.runs[0];
  // Work from elsewhere is not awaited.
  const std::size_t pending = run.plan.kind == "outside" ? 0 : results.awaited.size();
  std::size_t retries = 0;
  for (const TrialResult& row : results.trials) retries += row.earlier.size();
  Json stats{{"n_completed_trials", trials.size()},
             {"n_errored_trials",
              std::ranges::count_if(
                  trials, [](const Json& trial) { return trial.contains("exception_info"); })},
             {"n_pending_trials", pending},
             {"n_retries", retries},
             {"evals", Json::object()}};
  std::map<std::string, std::vector<const Json*>> evals;
  std::string ended = time_after(run.plan.created, 0);
  for (const Json& trial : trials) {
    evals[harbor_evals_key(trial)].push_back(&trial);
    add_harbor_totals(trial["agent_result"], stats);
    ended = std::max(ended, text_member(trial, "finished_at"));
  }
  for (const auto& [key, group] : evals) stats["evals"][key] = harbor_eval_stats(group);
  return {{"id", derived_uuid(run.digest)},
          {"started_at", run.plan.created},
          {"updated_at", ended},
          {"finished_at", pending == 0 ? Json(ended) : Json()},
          {"n_total_trials", trials.size() + pending},
          {"stats", stats}};
}

}  // namespace proctor
