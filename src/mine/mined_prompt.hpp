#pragma once

#include "mine/bug_report.hpp"
#include "mine/issue_texts.hpp"
#include "mine/ledger.hpp"

namespace proctor {

// Where a bug report may come from, besides the commit's message.
struct PromptSources {
  IssueTexts issues;
  std::optional<Reporter> reporter;
};

// Writes and vets the prompts for one commit. All that it is given must outlive it.
class PromptWriter {
 public:
  PromptWriter(const Machine& machine, const History& history, const PromptSources& sources,
               const Fix& fix, TaskKind kind);

  // Writes `folder/prompt.md`, and says in `task` how it was made.
  Result<> write(const fs::path& folder, MinedTask& task) const;

  // For a task that is there already. A user's edit is only vetted; any other prompt is written
  // again if a new issue text or model is at hand. Says whether it was.
  Result<bool> refresh(const fs::path& folder, MinedTask& task) const;

 private:
  [[nodiscard]] std::string source() const;
  Result<std::string> report(MinedTask& task) const;
  [[nodiscard]] std::string framed(const std::string& report, const MinedTask& task) const;
  [[nodiscard]] std::vector<PromptFlag> flags_of(const std::string& report) const;

  const Machine* machine_;
  const PromptSources* sources_;
  const Fix* fix_;
  TaskKind kind_;
  NeededInterface interface_;
  Giveaways giveaways_;
  std::string issue_;
};

}  // namespace proctor
