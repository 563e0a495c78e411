#include "mine/mined_prompt.hpp"

#include <fmt/format.h>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "mine/commit_message.hpp"
#include "mine/restructuring.hpp"

namespace proctor {
namespace {

constexpr const char* interface_heading = "## Interface";

std::string as_list(const Strings& items) { return "- " + join(items, "\n- "); }

}  // namespace

PromptWriter::PromptWriter(const Machine& machine, const History& history,
                           const PromptSources& sources, const Fix& fix, TaskKind kind)
    : machine_(&machine),
      sources_(&sources),
      fix_(&fix),
      kind_(kind),
      interface_(kind == TaskKind::fix ? needed_interface(history, fix) : NeededInterface()),
      giveaways_(fix, interface_),
      issue_(sources.issues.text_for(fix)) {}

std::string PromptWriter::source() const {
  if (!issue_.empty()) return sha256(issue_);
  return sources_->reporter && kind_ != TaskKind::refactor ? sources_->reporter->name : "";
}

std::vector<PromptFlag> PromptWriter::flags_of(const std::string& report) const {
  std::vector<PromptFlag> flags;
  // A refactoring is told in full by its assertions. Where tests are the work, the fix is in view.
  if (kind_ == TaskKind::refactor) return flags;
  if (const auto leak = giveaways_.leak_in(report); leak && kind_ == TaskKind::fix) {
    flags.push_back({.kind = "leak", .message = "it holds " + *leak});
  }
  if (is_too_thin(report)) {
    flags.push_back({.kind = "thin", .message = "it may say too little to solve the task from"});
  }
  return flags;
}

Result<std::string> PromptWriter::report(MinedTask& task) const {
  PromptRecord& record = task.prompt = {.origin = "issue", .source = source()};
  std::string text = issue_;
  if (record.source.empty()) {
    record.origin = "message";
    const Complaint complaint = complaint_in(fix_->message, giveaways_);
    const char* untitled = kind_ == TaskKind::refactor ? "Restructure the code" : "Wrong behaviour";
    text = trim(fmt::format("# {}\n\n{}", complaint.title.empty() ? untitled : complaint.title,
                            complaint.body));
  } else if (issue_.empty() && sources_->reporter) {
    record.origin = "model";
    const Result<std::string> written =
        ask_for_bug_report(*sources_->reporter, *machine_, *fix_, task.symptoms, giveaways_);
    if (!written)
      return Failure(written.error().while_doing("asking " + record.source + " for a prompt"));
    text = *written;
  }
  record.flags = flags_of(text);
  if (record.origin == "message" && kind_ != TaskKind::refactor && is_too_thin(text) &&
      !task.symptoms.empty()) {
    record.origin = "message+failures";
    text += "\n\n" + std::string(trim(task.symptoms));
  }
  return text;
}

std::string PromptWriter::framed(const std::string& report, const MinedTask& task) const {
  Strings parts{report};
  if (!task.folder.empty()) parts.push_back(fmt::format("This concerns `{}`.", task.folder));
  if (kind_ == TaskKind::refactor) {
    parts.push_back(
        "Change the code's structure, and none of its behaviour. When you are done:\n\n" +
        as_list(restructuring_of(*fix_).demands));
  } else if (kind_ == TaskKind::tests) {
    Strings files;
    for (const FileEdit& edit : fix_->code) files.push_back(edit.path);
    parts.insert(
        parts.begin(),
        fmt::format(
            "# Write regression tests\n\nThe issue below has been dealt with in `{}`, but no "
            "test covers it. Add tests that pass now, and that would fail if that work were "
            "undone.\n\n---",
            join(files, "`, `")));
  } else if (!interface_.statements.empty()) {
    parts.push_back(
        fmt::format("{}\n\nThe tests rely on these, exactly as they are spelt here:\n\n{}",
                    interface_heading, as_list(interface_.statements)));
  }
  return join(parts, "\n\n");
}

Result<> PromptWriter::write(const fs::path& folder, MinedTask& task) const {
  const std::string text = framed(TRY(report(task)), task);
  task.prompt.digest = sha256(trim(text));
  return write_file_atomically(folder / "prompt.md", text + "\n");
}

Result<bool> PromptWriter::refresh(const fs::path& folder, MinedTask& task) const {
  const std::string text(trim(read_text_file(folder / "prompt.md").value_or("")));
  if (!text.empty() && sha256(text) != task.prompt.digest) {
    task.prompt.origin = "edited";
    task.prompt.flags = flags_of(text.substr(0, text.find(interface_heading)));
    return false;
  }
  if (!text.empty() && (source().empty() || source() == task.prompt.source)) return false;
  TRY(write(folder, task));
  return true;
}

}  // namespace proctor
