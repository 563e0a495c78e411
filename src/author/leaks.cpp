#include "author/leaks.hpp"

#include <algorithm>
#include <cstring>
#include <span>

#include <fmt/format.h>

#include "grade/views.hpp"

namespace proctor {
namespace {

constexpr std::size_t lines_in_a_piece = 3;
constexpr std::size_t shortest_piece = 20;
constexpr std::size_t shortest_literal = 16;
constexpr std::size_t most_literals = 20;
constexpr std::uint64_t largest_file_read = 64 * mebibyte;

// Each with its longest word, which any copy holds too, however that is laid out.
using Pieces = std::map<std::string, std::string>;

std::string without_blanks(std::string_view line) {
  std::string squeezed(line);
  std::erase_if(squeezed, [](char c) { return c == ' ' || c == '\t' || c == '\r'; });
  return squeezed;
}

std::string_view longest_word(std::string_view line) {
  std::string_view longest;
  for (std::size_t start = 0, end = 0; end <= line.size(); ++end) {
    if (end < line.size() && std::isalnum(static_cast<unsigned char>(line[end])) != 0) continue;
    if (end - start > longest.size()) longest = line.substr(start, end - start);
    start = end + 1;
  }
  return longest;
}

// Each run of a few lines, without its white space. One line alone is often just an idiom.
Pieces pieces_of(std::string_view text, std::size_t length) {
  Strings lines;
  std::vector<std::string_view> words;
  for (const std::string_view line : split(text, '\n')) {
    if (trim(line).empty()) continue;
    lines.push_back(without_blanks(line));
    words.push_back(longest_word(line));
  }
  Pieces pieces;
  for (std::size_t start = 0; start + length <= lines.size(); ++start) {
    const auto run = std::span(lines).subspan(start, length);
    std::string piece = join({run.begin(), run.end()}, "\n");
    if (piece.size() < shortest_piece) continue;
    pieces.emplace(std::move(piece), std::ranges::max(std::span(words).subspan(start, length), {},
                                                      &std::string_view::size));
  }
  return pieces;
}

// What one file adds to what the agent is meant to have.
struct Secret {
  std::string name;
  std::size_t length = lines_in_a_piece;
  Pieces pieces;
  Strings literals;  // which survive compiling
  bool is_test = false;
};

Secret secret_of(std::string name, const std::string& text, const std::string& known) {
  Secret secret{.name = std::move(name)};
  while ((secret.pieces = pieces_of(text, secret.length)).empty() && secret.length > 1) {
    --secret.length;
  }
  for (const auto& [piece, word] : pieces_of(known, secret.length)) secret.pieces.erase(piece);
  return secret;
}

Strings new_literals(const std::string& text, const std::string& known) {
  Strings literals;
  for (const std::string_view line : split(text, '\n')) {
    const std::vector<std::string_view> parts = split(line, '"');
    for (std::size_t i = 1; i + 1 < parts.size() && literals.size() < most_literals; i += 2) {
      if (parts[i].size() >= shortest_literal && !known.contains(parts[i]))
        literals.emplace_back(parts[i]);
    }
  }
  return literals;
}

Result<std::vector<Secret>> secrets_of(const ReadyTask& ready) {
  const Changes none;
  const Codebase before = view_of(ready.workspace.baseline, none);
  const Codebase solved = view_of(ready.workspace.baseline, ready.reference_changes);
  // Code that the solution only moves is no secret.
  std::string replaced;
  for (const ChangedFile& file : ready.reference_changes.files) {
    replaced += before.read(file.path).value_or("") + "\n";
  }
  std::string source = ready.task.prompt;
  for (const auto& [path, blob] : ready.workspace.baseline.before_setup) {
    const std::string text = before.read(path).value_or("");
    if (!text.contains('\0')) source += text;
  }

  std::vector<Secret> secrets;
  for (const ChangedFile& file : ready.reference_changes.files) {
    const std::string text = solved.read(file.path).value_or("");
    secrets.push_back(secret_of("the reference solution's " + file.path, text, replaced));
    secrets.back().literals = new_literals(text, source);
    secrets.back().is_test = ready.is_test(file.path);
  }
  for (const std::string part : {"hidden", "sealed"}) {
    const Codebase files = TRY(view_of_folder(ready.task.part(part)));
    for (const std::string& path : files.paths) {
      secrets.push_back(secret_of(fmt::format("{}/{}", part, path), files.read(path).value_or(""),
                                  before.read(path).value_or("")));
      secrets.back().is_test = part == "hidden";
    }
  }
  return secrets;
}

// Commented-out assertions that a hidden file brings to life.
Result<Strings> tests_in_comments(const ReadyTask& ready) {
  const Changes none;
  const Codebase before = view_of(ready.workspace.baseline, none);
  const Codebase hidden = TRY(view_of_folder(ready.task.hidden_folder()));
  Strings warnings;
  for (const std::string& path : hidden.paths) {
    const Pieces old = pieces_of(before.read(path).value_or(""), 1);
    std::set<std::string> comments;
    for (const auto& [line, word] : old) {
      comments.insert(line.substr(std::min(line.find_first_not_of("/#"), line.size())));
    }
    const auto count =
        std::ranges::count_if(pieces_of(hidden.read(path).value_or(""), 1), [&](const auto& line) {
          return !old.contains(line.first) && comments.contains(line.first);
        });
    if (count == 0) continue;
    warnings.push_back(fmt::format("the source's {} already holds {} of hidden/{}, as comments",
                                   path, counted(static_cast<std::size_t>(count), "line"), path));
  }
  return warnings;
}

class LeakFinder {
 public:
  // `history` is the files of the source's commit, if it is one.
  LeakFinder(std::vector<Secret> secrets, std::set<std::string> history)
      : secrets_(std::move(secrets)), history_(std::move(history)) {}

  void read(const std::string& where, const std::string& text) {
    std::map<std::size_t, Pieces> by_length;
    const bool is_binary = text.contains('\0');
    const auto holds = [&](const std::string& part) {
      return memmem(text.data(), text.size(), part.data(), part.size()) != nullptr;
    };
    const auto shows = [&](const Secret& secret) {
      if (is_binary) return most_of(secret.literals, holds);
      // Far quicker than cutting every installed file into pieces.
      if (!most_of(secret.pieces, [&](const auto& piece) { return holds(piece.second); })) {
        return false;
      }
      const auto [seen, is_new] = by_length.try_emplace(secret.length);
      if (is_new) seen->second = pieces_of(text, secret.length);
      return most_of(secret.pieces,
                     [&](const auto& piece) { return seen->second.contains(piece.first); });
    };
    std::erase_if(secrets_, [&](const Secret& secret) {
      if (!shows(secret)) return false;
      std::string message = fmt::format("the agent can read {} in {}", secret.name, where);
      if (secret.is_test && history_.contains(where)) {
        leaks_.warnings.push_back(std::move(message));
      } else {
        report(std::move(message));
      }
      return true;
    });
  }

  Result<> read_folder(const fs::path& root, const std::string& shown_as, const fs::path& task) {
    return walk_folder(root, [&](const Entry& entry) -> Result<bool> {
      const std::string where = fmt::format("{}/{}", shown_as, entry.path);
      if (entry.type == Entry::Type::link &&
          leads_to_answers(TRY(read_link(root / entry.path)), entry, task)) {
        report(fmt::format("{} is a link into the task's own folder", where));
      } else if (entry.type == Entry::Type::file && entry.size <= largest_file_read) {
        read(where, read_file(root / entry.path).value_or(""));
      }
      return entry.path != ".git";
    });
  }

  Leaks take() { return std::move(leaks_); }

 private:
  // Tests of one project share much, so a part in common is no leak.
  static bool most_of(const auto& items, const auto& is_seen) {
    std::size_t missed = 0;
    for (const auto& item : items) {
      if (!is_seen(item) && 4 * ++missed >= items.size()) return false;
    }
    return !items.empty();
  }

  static bool leads_to_answers(const fs::path& target, const Entry& link, const fs::path& task) {
    const fs::path end = ((task / "repo" / link.path).parent_path() / target).lexically_normal();
    return is_within(end, task) && !is_within(end, task / "repo");
  }

  void report(std::string message) {
    leaks_.problems.push_back({.kind = "leak",
                               .message = std::move(message),
                               .remedy =
                                   "take it out of the agent's view: delete it from the source, or "
                                   "keep the set-up from making it"});
  }

  std::vector<Secret> secrets_;
  std::set<std::string> history_;
  Leaks leaks_;
};

// An installed release of the project may have the fix already.
void read_host_packages(const ReadyTask& ready, LeakFinder& finder) {
  for (const fs::path library : {"/usr/lib", "/usr/local/lib"}) {
    for (const Entry& python : list_folder(library).value_or(std::vector<Entry>())) {
      if (!python.path.starts_with("python3")) continue;
      for (const ChangedFile& file : ready.reference_changes.files) {
        const std::string module = file.path.starts_with("src/") ? file.path.substr(4) : file.path;
        for (const char* packages : {"dist-packages", "site-packages"}) {
          const fs::path copy = library / python.path / packages / module;
          if (const auto text = read_file(copy)) finder.read(copy, *text);
        }
      }
    }
  }
}

}  // namespace

Result<Leaks> find_leaks(const ReadyTask& ready) {
  const bool is_commit = ready.task.source.folder.empty();
  std::set<std::string> history;
  for (const auto& [path, blob] : ready.workspace.baseline.before_setup) {
    if (is_commit) history.insert(fmt::format("{}/{}", sandbox_workspace, path));
  }
  LeakFinder finder(TRY(secrets_of(ready)), std::move(history));
  finder.read("the prompt", ready.task.prompt);
  TRY(finder.read_folder(ready.workspace.baseline.tree, sandbox_workspace, ready.task.folder));
  for (const LayeredMount& mount : ready.workspace.environment.spec.layered_mounts) {
    for (const Layer& layer : mount.layers) {
      TRY(finder.read_folder(layer.folder, mount.target, ready.task.folder));
    }
  }
  read_host_packages(ready, finder);
  Leaks leaks = finder.take();
  if (is_commit)
    std::ranges::move(TRY(tests_in_comments(ready)), std::back_inserter(leaks.warnings));
  return leaks;
}

}  // namespace proctor
