#include "view/evidence.hpp"

#include "base/files.hpp"
#include "base/unicode.hpp"
#include "record/trajectory.hpp"
#include "report/formats.hpp"
#include "task/contents.hpp"
#include "view/board.hpp"

namespace proctor {
namespace {

constexpr std::size_t largest_replay = 64 * mebibyte;

EvidenceFile::Kind kind_of_evidence(std::string_view name) {
  if (name == trajectory_file) return EvidenceFile::Kind::trajectory;
  const bool is_log = name.ends_with(".log") || name.ends_with(".jsonl") || name.ends_with(".json");
  return is_log ? EvidenceFile::Kind::log : EvidenceFile::Kind::text;
}

void add_evidence(const fs::path& run, const fs::path& path, std::vector<EvidenceFile>& files) {
  const std::string name = path.filename();
  if (std::ranges::count(files, name, &EvidenceFile::name) > 0) return;
  if (std::optional<ConfinedFile> file = ConfinedFile::open(run, path)) {
    files.push_back({.name = name, .kind = kind_of_evidence(name), .contents = std::move(*file)});
  }
}

fs::path solutions_folder(const fs::path& run, const Trial& trial) {
  const fs::path task = copied_task_folder("inputs", trial.task);
  const fs::path own = task / "variants" / trial.variant.value_or("") / "solutions";
  return trial.variant && is_folder(run / own) ? own : task / "solutions";
}

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

// The first place in `bytes` where a line starts, or failing that a character.
std::size_t first_clean_cut(std::string_view bytes) {
  if (const std::size_t end = bytes.find('\n'); end < bytes.size() / 2) return end + 1;
  return static_cast<std::size_t>(std::ranges::find_if_not(bytes, continues_character) -
                                  bytes.begin());
}

std::size_t last_clean_cut(std::string_view bytes) {
  const std::size_t end = bytes.rfind('\n');
  if (end != std::string_view::npos && end > bytes.size() / 2) return end + 1;
  std::size_t cut = bytes.size();
  while (cut > 0 && continues_character(bytes[cut - 1])) --cut;
  return cut == 0 ? 0 : cut - 1;
}

// `head` and `tail`, and between them the `gap` of bytes that are left out, or null.
Json excerpt_of(const ConfinedFile& file, std::size_t most) {
  if (file.size() <= most) {
    return {{"head", valid_utf8(file.read(0, most))}, {"gap", nullptr}, {"tail", ""}};
  }
  std::string head = file.read(0, most / 2);
  std::string tail = file.read(file.size() - (most / 2), most / 2);
  head.resize(last_clean_cut(head));
  tail.erase(0, first_clean_cut(tail));
  return {{"head", valid_utf8(head)},
          {"gap", {head.size(), file.size() - tail.size()}},
          {"tail", valid_utf8(tail)}};
}

void shorten_texts(Json& value, std::size_t longest) {
  if (value.is_structured()) {
    for (Json& inner : value) shorten_texts(inner, longest);
  } else if (value.is_string() && value.get_ref<std::string&>().size() > longest) {
    value = abridge(value.get_ref<std::string&>(), longest);
  }
}

Json replay_json(const char* state, Json trajectory = {}) {
  Json json{{"state", state}};
  json["trajectory"] = std::move(trajectory);
  return json;
}

}  // namespace

std::vector<EvidenceFile> evidence_files(const ViewState& state, const TrialResult& row) {
  const fs::path& run = state.results.runs[row.run].path;
  std::vector<EvidenceFile> files;
  for (const fs::path& folder : {row.folder, row.work_folder()}) {
    for (const Entry& entry : list_folder(run / folder).value_or(std::vector<Entry>())) {
      add_evidence(run, folder / entry.name(), files);
    }
  }
  if (!state.withheld_of(row.run, row.trial.task).is_null()) return files;
  for (const char* name : {"reference.patch", "reference.answer"}) {
    add_evidence(run, solutions_folder(run, row.trial) / name, files);
  }
  return files;
}

std::size_t Allowance::of(EvidenceFile::Kind kind) const {
  if (kind == EvidenceFile::Kind::trajectory) return trajectory;
  return kind == EvidenceFile::Kind::log ? log : text;
}

Allowance usual_allowance() {
  return {.text = mebibyte, .log = 128 * kibibyte, .trajectory = largest_replay};
}

Json trial_document(const ViewState& state, const TrialResult& row,
                    const std::vector<EvidenceFile>& files, const Allowance& allowance,
                    const FileAddress& address) {
  Json document{{"withheld", state.withheld_of(row.run, row.trial.task)},
                {"files", Json::array()},
                {"earlier", Json::array()},
                {"amendments", Json::array()}};
  document["record"] = trial_json(state.results, row);
  document["tokens"] = row.trial.usage ? Json(row.trial.usage->tokens()) : Json();
  document["scorecards"] = scorecards_of_trial(state, row);
  for (const EvidenceFile& file : files) {
    const Json href = address(document["files"].size());
    // The page has these two in other forms.
    const bool is_repeat = file.name == "trial.json" || file.name == trajectory_file;
    if (is_repeat && href.is_null()) continue;
    Json& json = document["files"].emplace_back(
        excerpt_of(file.contents, is_repeat ? 0 : allowance.of(file.kind)));
    json.update({{"name", file.name}, {"size", file.contents.size()}, {"href", href}});
  }
  for (const Trial& attempt : row.earlier) {
    document["earlier"].push_back(
        {{"attempt", attempt.attempt}, {"reason", attempt.reason}, {"detail", attempt.detail}});
  }
  for (const Amendment& amendment : row.amendments) {
    document["amendments"].push_back(
        {{"kind", amendment.kind}, {"at", amendment.at}, {"details", amendment.details}});
  }
  return document;
}

Json replay_document(const std::vector<EvidenceFile>& files, const Allowance& allowance) {
  const auto file = std::ranges::find(files, EvidenceFile::Kind::trajectory, &EvidenceFile::kind);
  if (file == files.end()) return replay_json("absent");
  const std::size_t size = file->contents.size();
  if (size > largest_replay) return replay_json("left_out");
  Result<Json> trajectory = parse_json(file->contents.read(0, size));
  if (!trajectory || !member(*trajectory, "steps").is_array()) return replay_json("damaged");
  if (size <= allowance.trajectory) return replay_json("whole", std::move(*trajectory));
  for (const std::size_t longest : {8192, 1024, 160}) {
    shorten_texts(*trajectory, longest);
    if (json_line(*trajectory).size() > allowance.trajectory) continue;
    return replay_json("shortened", std::move(*trajectory));
  }
  return replay_json("left_out");
}

}  // namespace proctor
