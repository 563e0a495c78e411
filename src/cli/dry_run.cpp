#include "cli/dry_run.hpp"

#include <cmath>

#include <fmt/format.h>

#include "cli/output.hpp"
#include "report/columns.hpp"
#include "run/forecast.hpp"

namespace proctor::cli {
namespace {

// Of one task, one agent, or any other part of a plan.
struct ForecastPart {
  std::size_t trials = 0;
  std::optional<double> most_usd = 0;
};

std::vector<ForecastPart> forecast_parts(const Forecast& forecast, std::size_t count,
                                         std::size_t TrialSlot::* position) {
  std::vector<ForecastPart> parts(count);
  for (const TrialForecast& trial : forecast.trials) {
    ForecastPart& part = parts[trial.slot.*position];
    ++part.trials;
    part.most_usd = sum_of_bounds(part.most_usd, trial.most_usd);
  }
  return parts;
}

// Rounded up to a cent, since it is a bound.
std::string bound_text(std::optional<double> usd) {
  if (!usd) return "no bound";
  return fmt::format("${:.2f}", std::abs(std::ceil((*usd * 100) - 1e-6)) / 100);
}

Json forecast_json(const Plan& plan, const Forecast& forecast) {
  Json trials = Json::array();
  for (const auto& [slot, most_usd] : forecast.trials) {
    trials.push_back({{"task", plan.tasks[slot.task].id},
                      {"agent", plan.agents[slot.agent].name},
                      {"replicate", slot.replicate},
                      {"worst_case_usd", most_usd}});
  }
  const Json planned = plan;
  return {{"trials", trials},
          {"judged", forecast.judged},
          {"worst_case_usd", forecast.most_usd},
          {"max_cost", plan.max_cost},
          {"sample", planned.at("sample")},
          {"shard", planned.at("shard")},
          {"reused", planned.at("reused")}};
}

std::string forecast_tables(const Plan& plan, const Forecast& forecast) {
  const auto by_task = forecast_parts(forecast, plan.tasks.size(), &TrialSlot::task);
  std::vector<Strings> tasks{{"Task", "Category", "Trials", "Worst case"}};
  for (std::size_t i = 0; i < by_task.size(); ++i) {
    tasks.push_back({plan.tasks[i].id, plan.tasks[i].category, std::to_string(by_task[i].trials),
                     bound_text(by_task[i].most_usd)});
  }
  const auto by_agent = forecast_parts(forecast, plan.agents.size(), &TrialSlot::agent);
  std::vector<Strings> agents{{"Agent", "Model", "Trials", "Worst case"}};
  for (std::size_t i = 0; i < by_agent.size(); ++i) {
    agents.push_back({plan.agents[i].name, plan.agents[i].model.value_or("-"),
                      std::to_string(by_agent[i].trials), bound_text(by_agent[i].most_usd)});
  }
  return fmt::format("{}\n{}\n", columns(tasks), columns(agents));
}

std::string forecast_summary(const Plan& plan, const Forecast& forecast) {
  std::string text = counted(forecast.trials.size(), "trial") + " would run";
  if (!plan.reused.empty()) text += fmt::format(", and {} be reused", plan.reused.size());
  if (plan.sample) {
    text += fmt::format(", on {} of {} tasks (seed {})", plan.sample->size, plan.sample->of,
                        plan.sample->seed);
  }
  if (plan.shard) text += fmt::format(", in shard {} of {}", plan.shard->index, plan.shard->count);
  text += ".\n";
  if (forecast.judged > 0) {
    text += fmt::format("Judges would read {} of them, at a cost that only --max-cost bounds.\n",
                        forecast.judged);
  }
  if (!forecast.most_usd) {
    return text +
           "Worst-case spend: no bound. A bound needs a price for each model, and either "
           "--max-cost or `tokens` or `cost` in each task's [limits].\n";
  }
  text += "Worst-case spend: " + bound_text(forecast.most_usd);
  if (forecast.most_usd == 0) return text + ".\n";
  return text + (forecast.most_usd == plan.max_cost
                     ? ", the cap, and the calls that are under way when it is reached.\n"
                     : ", and each trial's last call. A void trial is paid for again.\n");
}

}  // namespace

Result<Exit> show_dry_run(const Plan& plan, const Entries& entries, const Session& session) {
  const Forecast forecast = forecast_run(plan, entries);
  TRY(print(session.json ? json_document(forecast_json(plan, forecast))
                         : forecast_tables(plan, forecast) + forecast_summary(plan, forecast)));
  return Exit::done;
}

}  // namespace proctor::cli
