#include <fmt/format.h>

#include "cli/authoring.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "report/columns.hpp"

namespace proctor::cli {
namespace {

constexpr std::array mining_ends{"history", "limit", "time", "failures"};

std::string first_few(Strings items, std::size_t most) {
  const std::size_t rest = items.size() - std::min(items.size(), most);
  items.resize(items.size() - rest);
  return join(items, ", ") + (rest > 0 ? fmt::format(" and {} more", rest) : "");
}

std::string mined_table(const std::vector<MinedTask>& tasks) {
  std::vector<Strings> rows{{"Task", "Date", "Failing", "Passing", "Prompt from", "Subject"}};
  for (const MinedTask& task : tasks) {
    Strings flags;
    for (const PromptFlag& flag : task.prompt.flags) flags.push_back(flag.kind);
    rows.push_back({task.id, task.date, std::to_string(task.failing.size()),
                    std::to_string(task.passing),
                    task.prompt.origin + (flags.empty() ? "" : " (" + join(flags, ", ") + ")"),
                    abridge(task.subject, 100)});
  }
  return tasks.empty() ? "" : columns(rows) + "\n";
}

std::string mined_remarks(const std::vector<MinedTask>& tasks) {
  std::string text;
  std::size_t thin = 0;
  for (const MinedTask& task : tasks) {
    std::map<std::string, Strings> set_aside;
    for (const SetAsideTest& test : task.set_aside) set_aside[test.why].push_back(test.test);
    Strings remarks;
    for (const auto& [why, ids] : set_aside) {
      remarks.push_back(fmt::format("set aside ({}): {}", replace_all(why, "_", " "),
                                    first_few(ids, why == "skipped" || why == "slow" ? 1 : 5)));
    }
    for (const PromptFlag& flag : task.prompt.flags) {
      if (flag.kind == "thin") ++thin;
      if (flag.kind == "leak") remarks.push_back("the prompt leaks the fix: " + flag.message);
    }
    for (const std::string& warning : task.warnings) remarks.push_back("warning: " + warning);
    if (!remarks.empty()) text += indented(task.id, "") + indented(join(remarks, "\n"), "  ");
  }
  if (thin > 0) {
    text += fmt::format(
        "{} may be too thin to solve from. Edit prompt.md, or mine again with --issues or "
        "--model.\n",
        counted(thin, "prompt"));
  }
  return text.empty() ? "" : text + "\n";
}

std::string drops_by_reason(const std::vector<DroppedCommit>& dropped) {
  constexpr std::size_t most_shown = 5;
  std::map<Drop::Reason, std::vector<const DroppedCommit*>> groups;
  for (const DroppedCommit& commit : dropped) groups[commit.drop.reason].push_back(&commit);
  std::string text;
  for (const auto& [reason, commits] : groups) {
    text += fmt::format("{} dropped, as {}:\n", commits.size(), explain(reason).cause);
    Strings others;
    for (std::size_t i = 0; i < commits.size(); ++i) {
      const DroppedCommit& commit = *commits[i];
      if (i >= most_shown) {
        others.push_back(commit.commit.substr(0, 7));
        continue;
      }
      text += indented(commit.commit.substr(0, 7) + " " + abridge(commit.subject, 100), "  ");
      // One log is enough to see what went wrong.
      const std::string& detail = commit.drop.detail;
      if (!detail.empty() && (i == 0 || !detail.contains('\n'))) text += indented(detail, "    ");
    }
    if (!others.empty()) text += indented("and " + first_few(others, 40), "  ");
    text += fmt::format("  remedy: {}\n\n", explain(reason).remedy);
  }
  return text;
}

std::string mining_conclusion(const MineSummary& summary, const fs::path& pack) {
  constexpr std::array endings{
      "", " For more, raise --limit.",
      " The time is up: run the same command to go on, or raise --max-time.",
      " It stopped, as one commit after another could not be set up."};
  const std::string earlier =
      summary.kept > 0 ? fmt::format(" ({} there already)", summary.kept) : "";
  std::string text =
      fmt::format("{}{} and {} dropped, from {}.{}\n", counted(summary.tasks.size(), "task"),
                  earlier, summary.dropped.size(), counted(summary.commits_read, "commit"),
                  endings.at(std::to_underlying(summary.end)));
  if (summary.tasks.empty()) return text;
  if (summary.is_shallow)
    text += "This is a shallow clone: `git fetch --unshallow` brings the rest of its history.\n";
  return text + indented(fmt::format("Next: proctor run {} -a AGENT", pack.string()), "");
}

Result<MineSummary> mine_with_progress(const MineOptions& options, const Session& session) {
  Progress progress;
  const auto open = [&](std::vector<fs::path> private_folders) {
    return open_machine(session, std::move(private_folders), options.machine);
  };
  return mine_repository(options.request, open, session.cancellation, progress);
}

}  // namespace

Result<Exit> mine(const MineOptions& options, const Session& session) {
  const Result<MineSummary> summary = mine_with_progress(options, session);
  if (!summary) {
    if (summary.error().kind == Error::Kind::input) return Failure(summary.error());
    return Failure(Error{.kind = summary.error().kind,
                         .cause = summary.error().cause,
                         .remedy = "the same command goes on from where this stopped"});
  }
  TRY(print(session.json
                ? json_document({{"pack", options.request.pack.string()},
                                 {"tasks", summary->tasks},
                                 {"dropped", summary->dropped},
                                 {"kept", summary->kept},
                                 {"commits_read", summary->commits_read},
                                 {"ended_by", mining_ends.at(std::to_underlying(summary->end))}})
                : mined_table(summary->tasks) + mined_remarks(summary->tasks) +
                      drops_by_reason(summary->dropped) +
                      mining_conclusion(*summary, options.request.pack)));
  if (const std::optional<Error> fault = fault_in_input(*summary, options.request))
    return Failure(*fault);
  return summary->tasks.empty() ? Exit::said_no : Exit::done;
}

}  // namespace proctor::cli
