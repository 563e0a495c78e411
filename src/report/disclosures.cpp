#include "report/disclosures.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "report/figures.hpp"
#include "report/verdict_text.hpp"

namespace proctor {
namespace {

std::string count_of(int count, std::string_view noun) {
  return counted(static_cast<std::size_t>(count), noun);
}

// The limits that the plan set on the agent's sandbox.
Strings resources_limited(const PlannedLimits& limits) {
  Strings names;
  if (limits.cpus) names.emplace_back("cpus");
  if (limits.memory) names.emplace_back("memory");
  if (limits.processes) names.emplace_back("processes");
  if (limits.disk) names.emplace_back("disk");
  return names;
}

class Discloser {
 public:
  explicit Discloser(const Results& results) : results_(results) {}

  void participation(const AgentSummary& agent) {
    const Entrant& entrant = *agent.entrant;
    const Metrics& first = agent.first;
    if (entrant.agent.not_tested) {
      about(entrant, "not_tested", "was not tested: " + *entrant.agent.not_tested);
    } else if (agent.status == "not_tested") {
      about(entrant, "not_tested", "was not tested: none of its trials has a counted outcome.");
    } else if (agent.status == "partial") {
      about(entrant, "partial",
            fmt::format("has a counted first trial on {} of {}.", first.passes.attempted,
                        count_of(agent.planned, "task")));
    }
    if (const auto range = first.void_range(); range && first.passes.attempted > 0) {
      about(entrant, "void_range",
            fmt::format("would stand between {} and {}, had its {} counted.",
                        figure::percent((*range)[0]), figure::percent((*range)[1]),
                        count_of(first.voided, "void trial")));
    }
  }

  void conduct(const Entrant& entrant) {
    const Rows rows = rows_of(results_, entrant);
    const Metrics all = measure(rows);
    if (entrant.agent.unverified) {
      about(entrant, "unverified", "has an unverified definition: " + *entrant.agent.unverified);
    }
    if (!entrant.agent.hosts.empty()) {
      about(entrant, "hosts",
            fmt::format("could reach hosts of its own: {}.", join(entrant.agent.hosts, ", ")));
    }
    if (all.refusals > 0) {
      about(entrant, "refusal",
            fmt::format("refused in {}, counted as incomplete.", count_of(all.refusals, "trial")));
    }
    std::map<std::string, int> causes;
    int retried = 0;
    for (const TrialResult* row : rows) {
      const Trial& trial = row->trial;
      retried += static_cast<int>(row->earlier.size());
      strikes(entrant, *row);
      if (trial.counts() || was_struck(*row)) continue;
      ++causes[fmt::format("{}: {}", outcome_text(trial), trial.detail)];
    }
    for (const auto& [cause, count] : causes) {
      about(entrant, "void", fmt::format("has {} {}", count_of(count, "trial"), cause));
    }
    if (retried > 0 || all.void_cost.usd) {
      about(entrant, "void_attempts",
            fmt::format("was tried again after {}. The cost of void attempts is in no total: {}.",
                        count_of(retried, "void attempt"), figure::cost(all.void_cost)));
    }
  }

  void merging() {
    std::map<Strings, Strings> tasks;
    for (const Mismatch& mismatch : results_.mismatches)
      tasks[mismatch.in].push_back(mismatch.task);
    for (const auto& [in, ids] : tasks) {
      add("mismatch", fmt::format("These runs are not alike. The {} of {} differ between them: {}.",
                                  join(in, " and "), counted(ids.size(), "task"),
                                  abridge(join(ids, ", "), 300)));
    }
    for (const std::string& missing : results_.missing_shards) {
      add("missing_shards", fmt::format("This is only part of a plan: {}.", missing));
    }
    if (results_.open_trials > 0) {
      add("open",
          fmt::format("No counted outcome yet for {}.", counted(results_.open_trials, "trial")));
    }
  }

  void origin(const SourceRun& run) {
    const Plan& plan = run.plan;
    const std::string name = "Plan " + run.digest.substr(0, 12);
    if (plan.sample) {
      add("sample", fmt::format("{} is a sample of {} of {} tasks, with seed {}.", name,
                                plan.sample->size, plan.sample->of, plan.sample->seed));
    }
    for (const RefusedTask& refused : plan.refused) {
      add("refused", fmt::format("{} leaves out {}: {}.", name, refused.task, refused.reason));
    }
    if (plan.preregistered() || plan.kind == "attended") return;
    Strings why;
    if (plan.kind == "outside") {
      why.emplace_back("its work was done elsewhere, under no limit that proctor enforced");
    }
    if (!plan.reused.empty()) why.push_back("it reuses " + counted(plan.reused.size(), "trial"));
    if (plan.regraded_from) {
      why.push_back(
          fmt::format("it grades plan {}'s work again", plan.regraded_from->substr(0, 12)));
    }
    add("not_preregistered",
        fmt::format("{} was not fixed before its results were known: {}.", name, join(why, "; ")));
  }

  void environments() {
    std::set<std::string> unpinned;
    for (const SourceRun& run : results_.runs) {
      for (const PlannedTask& task : run.plan.tasks) {
        if (!task.environment.pinned) unpinned.insert(task.id);
      }
    }
    if (unpinned.empty()) return;
    add("unpinned", fmt::format("{} ran on the host's own tools, which are not pinned.",
                                counted(unpinned.size(), "task")));
  }

  void enforcement() {
    std::map<std::pair<std::string, std::string>, int> trials;
    for (const TrialResult& row : results_.trials) {
      const Plan& plan = results_.runs[row.run].plan;
      const Enforcement& used = row.trial.enforcement;
      if (!row.trial.counts() || plan.agents[row.slot.agent].control || plan.kind == "outside") {
        continue;
      }
      for (const std::string& limit : resources_limited(plan.tasks[row.slot.task].limits)) {
        ++trials[{limit, used.contains(limit) ? used.at(limit) : "none"}];
      }
      // These are recorded only where they are set, and the agent calls a model.
      for (const char* limit : {"turns", "tokens", "cost"}) {
        if (used.contains(limit)) ++trials[{limit, used.at(limit)}];
      }
    }
    for (const auto& [how, count] : trials) {
      const auto& [limit, method] = how;
      if (method == "none") {
        add("unenforced", fmt::format("The limit on {} was not enforced in {}.", limit,
                                      count_of(count, "trial")));
      } else if (method == "watched" || method == "affinity") {
        add("loosely_enforced", fmt::format("The limit on {} was held only loosely ({}) in {}.",
                                            limit, method, count_of(count, "trial")));
      }
    }
  }

  std::vector<Disclosure> all() && { return std::move(found_); }

 private:
  static bool was_struck(const TrialResult& row) {
    return !row.strikes.empty() && row.strikes.back().attempt == row.trial.attempt;
  }

  void strikes(const Entrant& entrant, const TrialResult& row) {
    // A reused trial brings its attempts, but not the amendments of its run.
    for (const Trial& attempt : row.earlier) {
      if (attempt.reason != Reason::invalid ||
          std::ranges::count(row.strikes, attempt.attempt, &Strike::attempt) > 0) {
        continue;
      }
      about(entrant, "struck",
            fmt::format("had an attempt on {} struck in an earlier run: {}", row.trial.task,
                        attempt.detail));
    }
    for (const Strike& strike : row.strikes) {
      about(entrant, "struck",
            fmt::format("had its {} on {} (replicate {}) struck by {} on {}{}: {}",
                        outcome_text(Trial{.reason = strike.was}), row.trial.task,
                        row.trial.replicate, strike.operator_name, strike.at.substr(0, 10),
                        strike.attempt == row.trial.attempt ? "" : ", and tried again",
                        strike.reason));
    }
  }

  void add(std::string kind, std::string text) {
    found_.push_back({.kind = std::move(kind), .text = std::move(text)});
  }

  void about(const Entrant& entrant, std::string kind, const std::string& text) {
    found_.push_back(
        {.kind = std::move(kind), .agent = entrant.name, .text = entrant.name + " " + text});
  }

  const Results& results_;
  std::vector<Disclosure> found_;
};

}  // namespace

std::vector<Disclosure> disclosures_of(const Results& results, const Standings& main) {
  Discloser discloser(results);
  discloser.merging();
  for (const AgentSummary& agent : main.agents) discloser.participation(agent);
  for (const Entrant& entrant : results.entrants) discloser.conduct(entrant);
  for (const SourceRun& run : results.runs) discloser.origin(run);
  discloser.environments();
  discloser.enforcement();
  return std::move(discloser).all();
}

}  // namespace proctor
