#include "slurm/journal.hpp"

#include <fcntl.h>

#include <fmt/format.h>

#include "base/files.hpp"

namespace proctor::slurm {
namespace {

constexpr const char* journal_file = "journal.jsonl";

}  // namespace

JournalWriter::JournalWriter(const fs::path& folder, std::string node)
    : file_(folder / journal_file), node_(std::move(node)) {
  append({{"node", node_}});
}

void JournalWriter::activity_began(const std::string& name, std::string_view phase) {
  append({{"began", name}, {"phase", fmt::format("{} on {}", phase, node_)}});
}

void JournalWriter::activity_ended(const std::string& name) { append({{"ended", name}}); }

void JournalWriter::attempt_ended(const std::string& name, const Trial& trial, bool is_final) {
  append({{"trial", name},
          {"attempt", trial.attempt},
          {"reason", trial.reason},
          {"detail", abridge(trial.detail, 1000)},
          {"final", is_final}});
}

void JournalWriter::warn(const std::string& message) { append({{"warning", message}}); }

void JournalWriter::finish() { append({{"finished", true}}); }

// NFS passes a write on when the file is closed.
void JournalWriter::append(const Json& entry) {
  const std::scoped_lock lock(mutex_);
  if (const Result<UniqueFd> file = open_file(file_, O_WRONLY | O_CREAT | O_APPEND)) {
    std::ignore = write_all(file->get(), json_line(entry) + "\n");
  }
}

JournalReader::JournalReader(const fs::path& folder) : file_(folder / journal_file) {}

void JournalReader::replay(Observer& observer) {
  const std::string text = read_file(file_).value_or("");
  for (std::size_t end = 0; (end = text.find('\n', bytes_read_)) != std::string::npos;
       bytes_read_ = end + 1) {
    const Json entry = parse_json(text.substr(bytes_read_, end - bytes_read_)).value_or(Json());
    if (entry.contains("began")) {
      observer.activity_began(text_member(entry, "began"), text_member(entry, "phase"));
    } else if (entry.contains("ended")) {
      observer.activity_ended(text_member(entry, "ended"));
    } else if (entry.contains("warning")) {
      observer.warn(text_member(entry, "warning"));
    } else if (entry.contains("finished")) {
      is_finished_ = true;
    } else if (entry.contains("trial")) {
      const auto reason = from_stored_json<std::optional<Reason>>(member(entry, "reason"), file_);
      if (!reason) continue;
      const Trial trial{.attempt = static_cast<int>(integer_member(entry, "attempt")),
                        .reason = *reason,
                        .detail = text_member(entry, "detail")};
      observer.attempt_ended(text_member(entry, "trial"), trial, member(entry, "final") == true);
    }
  }
}

}  // namespace proctor::slurm
