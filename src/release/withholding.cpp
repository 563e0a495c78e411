#include "release/withholding.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/glob.hpp"
#include "base/toml.hpp"
#include "task/contents.hpp"

namespace proctor {
namespace {

enum class Treatment : std::uint8_t { copy, abridge, withhold, skip };

// Any other text in a record could quote a task, and so could a field that is added later.
bool is_harmless_text(const std::string& field) {
  static const std::set<std::string> fields{"/proctor_version",
                                            "/started",
                                            "/task",
                                            "/task_digest",
                                            "/category",
                                            "/difficulty",
                                            "/language",
                                            "/agent",
                                            "/agent_version",
                                            "/model",
                                            "/served_model",
                                            "/provenance",
                                            "/reused_from",
                                            "/variant",
                                            "/sandbox",
                                            "/outcome",
                                            "/reason",
                                            "/strength",
                                            "/cost/basis",
                                            "/judging/cost/basis",
                                            "/patch/sha256",
                                            "/patch/path",
                                            "/patch/files/change",
                                            "/patch/left_out/reason",
                                            "/process/exceeded",
                                            "/findings/rule",
                                            "/interventions/kind",
                                            "/checks/name",
                                            "/checks/kind",
                                            "/checks/strength",
                                            "/checks/evidence/exceeded",
                                            "/checks/evidence/verifier/mode",
                                            "/checks/evidence/failures/status",
                                            "/checks/evidence/control/status",
                                            "/checks/evidence/mutants/status",
                                            "/checks/evidence/judgement/judges",
                                            "/checks/evidence/judgement/axes/name",
                                            "/checks/evidence/judgement/items/name",
                                            "/checks/evidence/judgement/items/kind",
                                            "/checks/evidence/judgement/items/axis",
                                            "/checks/evidence/judgement/items/votes/judge"};
  return fields.contains(field) || field.starts_with("/environment/") ||
         field.contains("/enforcement/");
}

void blank_texts(Json& value, const std::string& field) {
  if (value.is_object()) {
    for (const auto& [key, inner] : value.items())
      blank_texts(inner, fmt::format("{}/{}", field, key));
  } else if (value.is_array()) {
    for (Json& element : value) blank_texts(element, field);
  } else if (value.is_string() && !value.get_ref<std::string&>().empty() &&
             !is_harmless_text(field)) {
    value = "withheld";
  }
}

// What becomes of each file of one run.
class Sorter {
 public:
  Sorter(const RunDirectory& run, const Withheld& withheld) {
    for (const PlannedTask& task : run.plan().tasks) {
      const std::string name = file_name_for(task.id);
      if (withheld.has_any_of(task.id)) is_whole_[name] = withheld.has_whole(task.id);
      if (withheld.has_whole(task.id)) continue;
      const fs::path file = copied_task_folder(run.inputs(), task.id) / "task.toml";
      const Json settings = read_toml_file(file).value_or(TomlDocument()).values;
      open_sources_.insert(fs::path(text_member(member(settings, "source"), "path")).filename());
    }
    for (const PlannedAgent& agent : run.plan().agents) {
      if (agent.control) controls_.insert(file_name_for(agent.name));
    }
  }

  [[nodiscard]] Treatment treatment_of(const std::string& path) const {
    static const Strings published{"plan.json", "plan.sha256", "inputs/**", "trials/**",
                                   "amendments/**"};
    // The origins are paths on the operator's machine.
    if (!any_glob_matches(published, path) || path == "inputs/origins.json") return Treatment::skip;
    const auto views = split(path, '/');
    const Strings parts(views.begin(), views.end());
    if (parts.size() < 4) return Treatment::copy;
    if (parts[0] == "trials")
      return of_trial(parts[1], parts[2], parts[std::min<std::size_t>(parts.size() - 1, 4)]);
    if (parts[1] == "tasks") return of_task(parts[2], parts[3]);
    const bool is_private = parts[1] == "sources" && !open_sources_.contains(parts[2]);
    return is_private ? Treatment::withhold : Treatment::copy;
  }

 private:
  [[nodiscard]] Treatment of_task(const std::string& task, const std::string& part) const {
    // Not task.toml, which holds commands, assertions and expected answers.
    static const std::set<std::string> seen{"prompt.md", "plant.patch", "debian.lock",
                                            "environment"};
    const auto is_whole = is_whole_.find(task);
    if (is_whole == is_whole_.end()) return Treatment::copy;
    return !is_whole->second && seen.contains(part) ? Treatment::copy : Treatment::withhold;
  }

  [[nodiscard]] Treatment of_trial(const std::string& task, const std::string& agent,
                                   const std::string& file) const {
    const auto is_whole = is_whole_.find(task);
    if (is_whole == is_whole_.end()) return Treatment::copy;
    if (file == "trial.json") return Treatment::abridge;
    // A control's work is made from the solution and the checks.
    const bool tells = is_whole->second || controls_.contains(agent) || file.starts_with("check.");
    return tells ? Treatment::withhold : Treatment::copy;
  }

  std::map<std::string, bool> is_whole_;  // for each task that is withheld, by its folder's name
  std::set<std::string> open_sources_;
  std::set<std::string> controls_;
};

}  // namespace

Result<Withheld> choose_withheld(const std::vector<RunDirectory>& runs, const Strings& wishes) {
  std::set<std::string> ids;
  for (const RunDirectory& run : runs) {
    for (const PlannedTask& task : run.plan().tasks) ids.insert(task.id);
  }
  std::set<std::string> whole;
  std::set<std::string> checks;
  for (const std::string& wish : wishes) {
    constexpr std::string_view prefix = "hidden:";
    const bool is_of_checks = wish == "hidden" || wish.starts_with(prefix);
    const std::string glob = wish.substr(wish.starts_with(prefix) ? prefix.size() : 0);
    Strings matched;
    std::ranges::copy_if(ids, std::back_inserter(matched), [&](const std::string& id) {
      return wish == "hidden" || id == glob || glob == "*" || glob_matches(glob, id);
    });
    if (matched.empty()) {
      Strings known(ids.begin(), ids.end());
      known.emplace_back("hidden");
      return bad_input({}, fmt::format("--withhold: no task's id matches \"{}\"", glob),
                       suggest(glob, known));
    }
    (is_of_checks ? checks : whole).insert(matched.begin(), matched.end());
  }
  Withheld withheld{.tasks = {whole.begin(), whole.end()}};
  std::ranges::set_difference(checks, whole, std::back_inserter(withheld.checks));
  return withheld;
}

Result<> copy_run(const RunDirectory& run, const fs::path& bundle, const fs::path& folder,
                  Withheld& withheld) {
  const Sorter sorter(run, withheld);
  const fs::path copy = bundle / folder;
  TRY(make_folders(copy));
  return walk_folder(run.path(), [&](const Entry& entry) -> Result<bool> {
    const Treatment treatment = sorter.treatment_of(entry.path);
    if (treatment == Treatment::skip || entry.type == Entry::Type::other) return false;
    if (entry.type == Entry::Type::folder) {
      // A workspace may be empty.
      if (glob_matches("inputs/sources/*", entry.path)) TRY(make_folders(copy / entry.path));
      return true;
    }
    if (treatment == Treatment::copy) {
      TRY(copy_path(run.path(), copy, entry.path));
      return true;
    }
    // A file's name may tell as much as its contents.
    withheld.files[sha256((folder / entry.path).string())] = TRY(digest_entry(run.path(), entry));
    if (treatment == Treatment::abridge) {
      Json record = TRY(read_json_file(run.path() / entry.path));
      blank_texts(record, "");
      TRY(make_folders((copy / entry.path).parent_path()));
      TRY(write_file(copy / entry.path, json_document(record)));
    }
    return true;
  });
}

}  // namespace proctor
