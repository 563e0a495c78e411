#include <fmt/format.h>

#include "cli/output.hpp"
#include "cli/verbs.hpp"
#include "record/strikes.hpp"
#include "report/columns.hpp"
#include "report/verdict_text.hpp"
#include "run/planning.hpp"

namespace proctor::cli {

Result<Exit> strike(const StrikeOptions& options, const Session& session) {
  const RunDirectory run = TRY(RunDirectory::open(options.run));
  const TrialSlot slot = TRY(find_slot(run.plan(), options.task, options.agent, options.replicate));
  const Trial trial = TRY(strike_trial(run, slot, options.reason, operator_name()));
  if (session.json) {
    Trial struck = trial;
    struck.hold_against(Reason::invalid, std::string(trim(options.reason)));
    TRY(print(json_document(struck)));
  } else {
    TRY(print(indented(fmt::format("{} was {}, and is now void (invalid).",
                                   trial_name(run.plan(), slot), outcome_text(trial)),
                       "")));
  }
  return Exit::done;
}

}  // namespace proctor::cli
