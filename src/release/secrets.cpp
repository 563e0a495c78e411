#include "release/secrets.hpp"

#include <fcntl.h>
#include <re2/re2.h>

#include <algorithm>
#include <deque>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/folders.hpp"
#include "base/glob.hpp"
#include "base/toml.hpp"
#include "model/model_settings.hpp"
#include "run/stored_inputs.hpp"

namespace proctor {
namespace {

// Anything shorter would be found by chance.
constexpr std::size_t shortest_named_value = 8;
constexpr std::size_t shortest_other_value = 16;

struct Lookalike {
  Lookalike(const char* description, const std::string& text)
      : what(description), pattern(text, RE2::Latin1) {}

  const char* what;
  RE2 pattern;
};

const std::deque<Lookalike>& lookalikes() {
  static const std::deque<Lookalike> all = [] {
    // In JSON, a word may follow an escaped line end.
    const std::string start = R"((?:\b|\\[nt]))";
    std::deque<Lookalike> made;
    made.emplace_back("a private key",
                      R"(-----BEGIN [A-Z ]*PRIVATE KEY-----(?:\s|\\+[nr]|[+-])+[\w+/]{40})");
    made.emplace_back(
        "a model provider's key",
        start + R"((?:sk-(?:ant|proj|or|svcacct)-[\w-]{24}|sk-[[:alnum:]]{32}|AIza[\w-]{35}))");
    made.emplace_back("an access token",
                      start + R"((?:(?:gh[pousr]|npm|hf)_[[:alnum:]]{34}|github_pat_\w{40}|)"
                              R"(glpat-[\w-]{20}|xox[abpr]-[\w-]{24}|A[KS]IA[0-9A-Z]{16}\b))");
    made.emplace_back("a password in an address",
                      R"(https?://[\w.%+-]{1,80}:[\w.%+~!=-]{10,200}@)");
    return made;
  }();
  return all;
}

void add_variables_named_in(const Json& settings, std::set<std::string>& names) {
  for (const Json flat = settings.flatten(); const auto& [pointer, value] : flat.items()) {
    if (!value.is_string()) continue;
    if (pointer.ends_with("/key_env")) names.insert(value.get<std::string>());
    if (!pointer.contains("/headers/") && !pointer.contains("/query/")) continue;
    for (std::string& name : names_in_template(value.get<std::string>())) {
      names.insert(std::move(name));
    }
  }
}

// No `key_command` is run: the run may be a stranger's.
std::set<std::string> variables_named_by(const RunDirectory& run) {
  std::vector<fs::path> files{copied_judges_file(run.inputs())};
  for (const PlannedAgent& agent : run.plan().agents) {
    files.push_back(copied_agent_file(run.inputs(), agent.name));
  }
  std::set<std::string> names;
  for (const fs::path& file : files) {
    if (const auto document = read_toml_file(file)) add_variables_named_in(document->values, names);
  }
  return names;
}

bool is_named_like_a_secret(const std::string& name, const std::string& value) {
  static const RE2 ending("(?i)(?:KEY|TOKEN|SECRET|PASSWORD|PASSWD)$");
  return value.size() >= shortest_other_value && !value.starts_with('/') &&
         RE2::PartialMatch(name, ending);
}

}  // namespace

SecretSearch::SecretSearch(const std::vector<RunDirectory>& runs, Strings harmless)
    : harmless_(std::move(harmless)) {
  for (const RunDirectory& run : runs) named_.merge(variables_named_by(run));
  for (const auto& [name, text] : host_variables()) {
    const std::string value(trim(text));
    if (named_.contains(name) ? value.size() < shortest_named_value
                              : !is_named_like_a_secret(name, value)) {
      continue;
    }
    values_[name] = value;
    overlap_ = std::max(overlap_, value.size());
  }
}

std::optional<SecretSearch::Sighting> SecretSearch::first_in(std::string_view text,
                                                             const std::string& path,
                                                             Depth depth) const {
  const bool is_harmless = any_glob_matches(harmless_, path);
  for (const auto& [name, value] : values_) {
    const std::size_t offset = text.find(value);
    if (offset == std::string_view::npos || (is_harmless && !named_.contains(name))) continue;
    return Sighting{.offset = offset, .what = "the value of " + name};
  }
  if (is_harmless || depth == Depth::known_values) return std::nullopt;
  for (const Lookalike& kind : lookalikes()) {
    re2::StringPiece match;
    if (!kind.pattern.Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED, &match, 1))
      continue;
    return Sighting{.offset = static_cast<std::size_t>(match.data() - text.data()),
                    .what = fmt::format("what looks like {}", kind.what)};
  }
  return std::nullopt;
}

Result<> SecretSearch::search_file(const fs::path& file, const std::string& shown_as, Depth depth) {
  const UniqueFd fd = TRY(open_file(file, O_RDONLY | O_NOFOLLOW));
  std::string window;
  std::ptrdiff_t lines_before = 0;
  bool is_found = false;
  return read_to_end(
      fd.get(),
      [&](std::string_view piece) {
        if (is_found) return;
        const std::size_t done = window.size() - std::min(window.size(), overlap_);
        lines_before += std::ranges::count(std::string_view(window).substr(0, done), '\n');
        window.erase(0, done);
        window += piece;
        const std::optional<Sighting> sighting = first_in(window, shown_as, depth);
        if (!sighting) return;
        is_found = true;
        found_.push_back(fmt::format("{}:{}: {}", shown_as,
                                     lines_before + line_at(window, sighting->offset),
                                     sighting->what));
      },
      file);
}

Result<> SecretSearch::search(const fs::path& folder, const fs::path& shown_as, Depth depth) {
  if (depth == Depth::known_values && values_.empty()) return {};
  return walk_folder(folder, [&](const Entry& entry) -> Result<bool> {
    const std::string path = shown_as / entry.path;
    const fs::path file = folder / entry.path;
    const std::string names = entry.path + "\n" + read_link(file).value_or("");
    if (const auto sighting = first_in(names, path, depth)) {
      found_.push_back(fmt::format("{}: a name in this folder holds {}",
                                   fs::path(path).parent_path().string(), sighting->what));
      return false;
    }
    if (entry.type == Entry::Type::file) TRY(search_file(file, path, depth));
    return true;
  });
}

Result<> SecretSearch::expect_none_in(std::string_view what, std::string remedy) const {
  if (found_.empty()) return {};
  constexpr std::size_t most_listed = 20;
  Strings listed = found_;
  std::ranges::sort(listed);
  listed.resize(std::min(listed.size(), most_listed));
  return bad_input({},
                   fmt::format("{} would hold a secret, in {}:\n  {}", what,
                               counted(found_.size(), "file"), join(listed, "\n  ")),
                   std::move(remedy));
}

}  // namespace proctor
