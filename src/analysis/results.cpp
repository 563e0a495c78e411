#include "analysis/results.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "record/shards.hpp"

namespace proctor {
namespace {

using SlotKey = std::tuple<std::size_t, std::size_t, int>;
SlotKey key_of(const TrialSlot& slot) { return {slot.task, slot.agent, slot.replicate}; }

// Two plans that were locked in the same second may be equal, but their trials' times are not.
bool is_copy(const LoadedRun& one, const LoadedRun& other) {
  if (one.source.digest != other.source.digest) return false;
  std::map<SlotKey, const Trial*> trials;
  for (const TrialResult& row : one.trials) trials[key_of(row.slot)] = &row.trial;
  std::size_t alike = 0;
  std::size_t shared = 0;
  for (const TrialResult& row : other.trials) {
    const Trial* same = trials[key_of(row.slot)];
    if (same == nullptr) continue;
    ++shared;
    if (same->started == row.trial.started && same->seconds.setup == row.trial.seconds.setup &&
        same->seconds.agent == row.trial.seconds.agent &&
        same->seconds.grading == row.trial.seconds.grading) {
      ++alike;
    }
  }
  // Either may have been resumed since it was copied.
  return shared > 0 ? 2 * alike > shared : one.source.path == other.source.path;
}

Result<> expect_separate_work(const std::vector<LoadedRun>& runs) {
  for (const LoadedRun& one : runs) {
    for (const LoadedRun& other : runs) {
      if (&one == &other) continue;
      const Place place{.file = one.source.path};
      const std::optional<std::string>& origin = one.source.plan.regraded_from;
      if (is_copy(one, other)) {
        return bad_input(place, "this is the same run as " + other.source.path.string(),
                         "name each run once");
      }
      if (origin && (origin == other.source.digest || origin == other.source.plan.regraded_from)) {
        return bad_input(place, "this run grades the same work as " + other.source.path.string(),
                         "report one of them, or set them side by side with `proctor compare`");
      }
    }
  }
  return {};
}

void add_tasks(const Plan& plan, Results& results) {
  std::map<std::string, std::size_t> places;
  for (const PlannedTask& task : results.tasks) places.emplace(task.id, places.size());
  for (const PlannedTask& task : plan.tasks) {
    const auto [place, is_new] = places.emplace(task.id, places.size());
    if (is_new) {
      results.tasks.push_back(task);
      continue;
    }
    PlannedTask* known = &results.tasks[place->second];
    known->must_pass |= task.must_pass;
    Strings in = differences_between(*known, task);
    if (!in.empty() && std::ranges::count(results.mismatches, task.id, &Mismatch::task) == 0) {
      results.mismatches.push_back({.task = task.id, .in = std::move(in)});
    }
  }
}

Section section_of(const Plan& plan, const Trial* trial) {
  if (plan.kind == "attended") return Section::attended;
  const bool vendors = trial != nullptr && trial->provenance == "vendor-submitted";
  return vendors ? Section::vendor : Section::main;
}

// A shard that comes a second time belongs to a second run of its plan.
void join_shards(Results& results) {
  std::map<std::tuple<std::string, int, int>, int> times_seen;
  std::map<std::tuple<std::string, int, int>, std::size_t> firsts;
  std::vector<const Plan*> plans;
  for (SourceRun& run : results.runs) {
    run.whole = plans.size();
    plans.push_back(&run.plan);
    const std::optional<PlannedShard>& shard = run.plan.shard;
    if (!shard) continue;
    const int time = ++times_seen[{shard->whole, shard->count, shard->index}];
    run.whole = firsts.try_emplace({shard->whole, shard->count, time}, run.whole).first->second;
  }
  results.missing_shards = missing_shards(plans);
}

// So that the tables of a split plan do not depend on which shard began first.
void restore_order_of_tasks(Results& results) {
  std::map<std::string, std::pair<std::size_t, int>> places;
  for (const SourceRun& run : results.runs) {
    if (!run.plan.shard) return;
    const int index = run.plan.shard->index;
    for (std::size_t round = 0; const PlannedTask& task : run.plan.tasks) {
      places.try_emplace(task.id, round++, index);
    }
  }
  std::ranges::stable_sort(results.tasks, {},
                           [&](const PlannedTask& task) { return places.at(task.id); });
}

class Merger {
 public:
  explicit Merger(const std::vector<LoadedRun>& runs) {
    for (const LoadedRun& run : runs) {
      digests_.insert(run.source.digest);
      all_trials_ += run.trials.size();
    }
  }

  void add(LoadedRun run) {
    const Plan& plan = run.source.plan;
    add_tasks(plan, results_);
    std::map<SlotKey, TrialResult*> ended;
    // A trial that has not ended goes with the first of its agent's that has.
    std::map<std::size_t, const Trial*> firsts;
    for (TrialResult& row : run.trials) {
      ended[key_of(row.slot)] = &row;
      firsts.try_emplace(row.slot.agent, &row.trial);
    }
    std::vector<Section> usual;
    for (const PlannedAgent& agent : plan.agents) {
      usual.push_back(section_of(plan, firsts[usual.size()]));
      entrant_for(agent, usual.back());
    }
    std::vector<TrialResult*> kept;
    for (const TrialSlot& slot : trial_order(plan)) {
      TrialResult* row = ended[key_of(slot)];
      // Work done elsewhere is handed in at will, so none is awaited.
      if (row == nullptr ? plan.kind == "outside" : is_counted_elsewhere(row->trial)) continue;
      const std::size_t entrant =
          entrant_for(plan.agents[slot.agent],
                      row != nullptr ? section_of(plan, &row->trial) : usual[slot.agent]);
      const int replicate = ++results_.entrants[entrant].planned[plan.tasks[slot.task].id];
      if (row == nullptr || !row->trial.counts()) ++results_.open_trials;
      if (row == nullptr) {
        results_.awaited.push_back(
            {.run = results_.runs.size(), .slot = slot, .replicate = replicate});
        awaiters_.push_back(entrant);
        continue;
      }
      row->run = results_.runs.size();
      row->trial.replicate = replicate;
      kept.push_back(row);
      owners_.push_back(entrant);
    }
    take(kept, run.trials);
    results_.runs.push_back(std::move(run.source));
  }

  Results finish() && {
    std::vector<Entrant>& entrants = results_.entrants;
    std::set<std::string> taken;
    for (Entrant& entrant : entrants) {
      if (is_superseded(entrant)) continue;
      const std::string name = distinct_name(entrant);
      entrant.name = name;
      for (int number = 2; !taken.insert(entrant.name).second; ++number) {
        entrant.name = fmt::format("{} #{}", name, number);
      }
    }
    for (std::size_t i = 0; i < owners_.size(); ++i) {
      results_.trials[i].trial.agent = entrants[owners_[i]].name;
    }
    for (std::size_t i = 0; i < awaiters_.size(); ++i) {
      results_.awaited[i].agent = entrants[awaiters_[i]].name;
    }
    std::erase_if(entrants, [](const Entrant& entrant) { return entrant.name.empty(); });
    join_shards(results_);
    restore_order_of_tasks(results_);
    return std::move(results_);
  }

 private:
  // A lone run's rows are taken over as they lie, since a copy would double a report's memory.
  void take(const std::vector<TrialResult*>& kept, std::vector<TrialResult>& rows) {
    if (kept.size() == all_trials_ && std::ranges::is_sorted(kept) && results_.trials.empty()) {
      results_.trials = std::move(rows);
      return;
    }
    results_.trials.reserve(all_trials_);
    for (TrialResult* row : kept) results_.trials.push_back(std::move(*row));
  }

  bool is_counted_elsewhere(const Trial& trial) {
    if (!trial.reused_from) return false;
    return digests_.contains(*trial.reused_from) ||
           !reused_.emplace(*trial.reused_from, trial.task, trial.agent, trial.replicate).second;
  }

  std::size_t entrant_for(const PlannedAgent& agent, Section section) {
    const auto identity = [](const PlannedAgent& of) {
      return std::tie(of.name, of.digest, of.version, of.model, of.not_tested);
    };
    std::vector<Entrant>& entrants = results_.entrants;
    auto found = std::ranges::find_if(entrants, [&](const Entrant& entrant) {
      return entrant.section == section && identity(entrant.agent) == identity(agent);
    });
    if (found == entrants.end()) {
      found = entrants.insert(found, {.agent = agent, .section = section});
    }
    const std::size_t run = results_.runs.size();
    if (found->runs.empty() || found->runs.back() != run) found->runs.push_back(run);
    return static_cast<std::size_t>(found - entrants.begin());
  }

  // It could not run once, and did another time.
  [[nodiscard]] bool is_superseded(const Entrant& entrant) const {
    return entrant.agent.not_tested &&
           std::ranges::any_of(results_.entrants, [&](const Entrant& other) {
             return other.agent.name == entrant.agent.name && other.ranked();
           });
  }

  [[nodiscard]] std::string distinct_name(const Entrant& entrant) const {
    const PlannedAgent& agent = entrant.agent;
    bool sections = false;
    bool versions = false;
    bool models = false;
    bool digests = false;
    for (const Entrant& other : results_.entrants) {
      if (&other == &entrant || other.agent.name != agent.name || is_superseded(other)) continue;
      if (other.section != entrant.section) {
        sections = true;
        continue;
      }
      versions |= other.agent.version != agent.version;
      models |= other.agent.model != agent.model;
      digests |= other.agent.version == agent.version && other.agent.model == agent.model;
    }
    Strings marks;
    if (versions && agent.version) marks.push_back(*agent.version);
    if (models && agent.model) marks.push_back(*agent.model);
    if (digests) marks.push_back(agent.digest.substr(0, 8));
    if (sections && entrant.section != Section::main) marks.emplace_back(name_of(entrant.section));
    return marks.empty() ? agent.name : fmt::format("{} ({})", agent.name, join(marks, ", "));
  }

  Results results_;
  std::size_t all_trials_ = 0;
  std::set<std::string> digests_;
  std::set<std::tuple<std::string, std::string, std::string, int>> reused_;
  std::vector<std::size_t> owners_;    // the entrant of each trial
  std::vector<std::size_t> awaiters_;  // and of each that is awaited
};

}  // namespace

std::string_view name_of(Section section) {
  static constexpr std::array names{"main", "vendor-submitted", "attended"};
  return names.at(std::to_underlying(section));
}

fs::path TrialResult::work_folder() const {
  if (!trial.work_from) return folder;
  return fs::path(folder).replace_extension(std::to_string(*trial.work_from));
}

int Entrant::replicates() const {
  int most = planned.empty() ? agent.replicates : 0;
  for (const auto& [task, count] : planned) most = std::max(most, count);
  return most;
}

Strings differences_between(const PlannedTask& one, const PlannedTask& other) {
  const auto limits = [](const PlannedLimits& of) {
    return std::tie(of.timeout_seconds, of.turns, of.tokens, of.cost, of.cpus, of.memory,
                    of.processes, of.disk);
  };
  Strings in;
  if (one.digest != other.digest) in.emplace_back("digest");
  if (limits(one.limits) != limits(other.limits)) in.emplace_back("limits");
  if (one.network != other.network) in.emplace_back("network");
  if (one.environment.kind != other.environment.kind ||
      one.environment.digest != other.environment.digest) {
    in.emplace_back("environment");
  }
  return in;
}

Result<Results> merge_runs(std::vector<LoadedRun> runs) {
  TRY(expect_separate_work(runs));
  // So that the order of arguments cannot choose which trial is replicate 1.
  // Shards are often planned within one second, and the last digit of a sum depends on its order.
  std::ranges::stable_sort(runs, {}, [](const LoadedRun& run) {
    const Plan& plan = run.source.plan;
    return std::pair(plan.created, plan.shard ? plan.shard->index : 0);
  });
  Merger merger(runs);
  for (LoadedRun& run : runs) merger.add(std::move(run));
  return std::move(merger).finish();
}

Rows rows_of(const Results& results, const Entrant& entrant) {
  Rows rows;
  for (const TrialResult& row : results.trials) {
    if (row.trial.agent == entrant.name) rows.push_back(&row);
  }
  return rows;
}

Identity identity_of(const Results& results, const Entrant& entrant) {
  Identity identity;
  const auto note = [](Strings& known, const std::optional<std::string>& value) {
    if (value && std::ranges::count(known, *value) == 0) known.push_back(*value);
  };
  note(identity.versions, entrant.agent.version);
  for (const TrialResult* row : rows_of(results, entrant)) {
    const Trial& trial = row->trial;
    note(identity.versions, trial.agent_version);
    note(identity.served_models, trial.served_model);
    note(identity.provenances, trial.provenance);
    const std::string date = trial.started.substr(0, 10);
    identity.first_date = std::min(identity.first_date.value_or(date), date);
    identity.last_date = std::max(identity.last_date.value_or(date), date);
  }
  return identity;
}

Rows first_replicate(Rows rows) {
  std::erase_if(rows, [](const TrialResult* row) { return row->trial.replicate != 1; });
  return rows;
}

Rows counted_only(Rows rows) {
  std::erase_if(rows, [](const TrialResult* row) { return !row->trial.counts(); });
  return rows;
}

}  // namespace proctor
