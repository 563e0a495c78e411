#include "mine/issue_texts.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/folders.hpp"
#include "base/json.hpp"
#include "mine/patterns.hpp"

namespace proctor {
namespace {

// As GitHub and GitLab list them.
Result<std::map<std::string, std::string>> read_issue_list(const fs::path& file) {
  const std::string remedy = "write it with `gh issue list --state all --json number,title,body`";
  const Result<Json> list = parse_json(TRY(read_text_file(file)));
  if (!list)
    return bad_input({.file = file, .line = list.error().place.line}, list.error().cause, remedy);
  std::map<std::string, std::string> texts;
  for (const Json& issue : list->is_array() ? *list : Json::array({*list})) {
    const std::int64_t number = integer_member(issue, issue.contains("iid") ? "iid" : "number");
    if (number == 0) return bad_input({.file = file}, "an issue here has no \"number\"", remedy);
    texts[std::to_string(number)] = fmt::format(
        "# {}\n\n{}", text_member(issue, "title"),
        replace_all(text_member(issue, "body") + text_member(issue, "description"), "\r", ""));
  }
  return texts;
}

}  // namespace

Result<IssueTexts> IssueTexts::read(const fs::path& path, bool is_one_commit) {
  IssueTexts texts;
  if (path.empty()) return texts;
  if (is_folder(path)) {
    for (const Entry& entry : TRY(list_folder(path))) {
      if (entry.path.starts_with('.') || !is_file(path / entry.path)) continue;
      texts.by_name_[lower_case(fs::path(entry.path).stem().string())] =
          TRY(read_text_file(path / entry.path));
    }
  } else if (path.extension() == ".json") {
    texts.by_name_ = TRY(read_issue_list(path));
  } else {
    texts.only_ = trim(TRY(read_text_file(path)));
    if (texts.only_.empty())
      return bad_input({.file = path}, "this issue is empty", "write the bug report in it");
    if (!is_one_commit) {
      return bad_input({.file = path}, "one issue's text fits only one commit",
                       "name it with --commit, or give a folder with a file for each, such as "
                       "7c3c63d.md or 140.md");
    }
  }
  return texts;
}

std::string IssueTexts::text_for(const Fix& fix) const {
  static const RE2 reference(R"((?i)(?:#|gh-|/issues/)(\d+))");
  static const RE2 ticket(R"(\b([a-z]+-\d+)\b)");
  if (!only_.empty()) return only_;
  for (const auto& [name, text] : by_name_) {
    if (name.size() >= 7 && fix.commit.id.starts_with(name)) return std::string(trim(text));
  }
  const std::string message = lower_case(fix.commit.message + "\n" + fix.message);
  Strings names = every_match(message, reference);
  std::ranges::move(every_match(message, ticket), std::back_inserter(names));
  Strings found;
  for (const std::string& name : each_once(std::move(names))) {
    if (by_name_.contains(name)) found.emplace_back(trim(by_name_.at(name)));
  }
  return join(found, "\n\n");
}

}  // namespace proctor
