#pragma once

#include "mine/candidates.hpp"
#include "mine/mined_prompt.hpp"
#include "mine/overrides.hpp"
#include "run/observer.hpp"

// From one commit to one task.
namespace proctor {

// What every candidate of one `mine` shares.
struct MineSite {
  const Machine& machine;
  const History& history;
  const Ledger& ledger;
  const FileRoles& roles;
  const Overrides& overrides;
  const CommitFilter& filter;
  const PromptSources& sources;
  TaskKind kind = TaskKind::fix;
};

// Adds the commit's task to the pack, if it can be proved and it validates.
Result<OrDropped<MinedTask>> prospect(const MineSite& site, const Fix& fix, const std::string& id,
                                      const Activity& activity);

// Brings the prompt of a task that the pack has already up to date.
Result<> revisit(const MineSite& site, const Fix& fix, MinedTask& task);

}  // namespace proctor
