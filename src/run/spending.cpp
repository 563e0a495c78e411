#include "run/spending.hpp"

#include "base/files.hpp"
#include "base/folders.hpp"
#include "model/call_log.hpp"
#include "run/funds.hpp"

namespace proctor {
namespace {

void add_logged_call(std::string_view line, bool only_judges, Spending& spending) {
  // A line that a crash cut short, or that was never written, is a call of unknown cost.
  const Json call = parse_json(line).value_or(Json());
  if (only_judges && text_member(call, "by") != "judge") return;
  if (const Json& usd = member(call, "usd"); usd.is_number()) {
    spending.usd += usd.get<double>();
  } else {
    ++spending.unknown_calls;
  }
}

Result<> add_logged_calls(const fs::path& attempt, bool only_judges, Spending& spending) {
  if (!is_folder(attempt)) return {};
  for (const Entry& entry : TRY(list_folder(attempt))) {
    if (!records_calls(entry.path)) continue;
    const std::string log = TRY(read_file(attempt / entry.path));
    if (entry.path != call_log_file) {
      add_logged_call(log.substr(0, log.find('\0')), only_judges, spending);
      continue;
    }
    for (const std::string_view line : split(log, '\n')) {
      if (!line.empty()) add_logged_call(line, only_judges, spending);
    }
  }
  return {};
}

}  // namespace

Result<Spending> read_spending(const RunDirectory& run, const std::vector<Agent>& agents) {
  Spending spending = TRY(read_unfinished_spending(run));
  for (const TrialSlot& slot : trial_order(run.plan())) {
    const std::vector<Trial> attempts = TRY(run.attempts(slot));
    for (const Trial& trial : attempts) {
      if (trial.reused_from) continue;
      TRY(add_logged_calls(run.path() / run.attempt_folder(slot, trial.attempt),
                           !is_paid_by_use(agents.at(slot.agent)), spending));
    }
  }
  return spending;
}

Result<Spending> read_unfinished_spending(const RunDirectory& run) {
  Spending spending;
  const fs::path unfinished = run.path() / "unfinished";
  if (!is_folder(unfinished)) return spending;
  for (const Entry& entry : TRY(list_folder(unfinished))) {
    TRY(add_logged_calls(unfinished / entry.path, false, spending));
  }
  return spending;
}

void keep_if_paid_for(TempFolder& records) {
  if (records.path().empty()) return;
  Spending spending;
  if (!add_logged_calls(records.path(), false, spending) || spending.usd > 0 ||
      spending.unknown_calls > 0) {
    records.keep();
  }
}

}  // namespace proctor
