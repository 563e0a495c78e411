#include "mine/python_requirements.hpp"

#include "base/glob.hpp"
#include "mine/patterns.hpp"
#include "mine/recipe_parts.hpp"
#include "syntax/paths.hpp"

namespace proctor {
namespace {

constexpr int deepest_inclusion = 3;

class RequirementList {
 public:
  RequirementList(const Codebase& files, std::string folder, bool with_tests)
      : files_(&files), folder_(std::move(folder)), with_tests_(with_tests) {}

  Strings gather() {
    read_pyproject(toml_in(*files_, joined_path(folder_, "pyproject.toml")));
    read_setup_files();
    if (with_tests_) read_requirement_files();
    if (with_tests_ && !has_test_list_) read_tox();
    return each_once(std::move(found_));
  }

 private:
  [[nodiscard]] std::string text_of(const char* name) const {
    return files_->read(joined_path(folder_, name)).value_or("");
  }

  void add(std::string_view line) {
    static const RE2 trailer(R"(\s*(\s#.*|\\|\s--hash.*)$)");
    static const RE2 requirement(R"(^[A-Za-z0-9][\w.-]*\s*(\[[^]]*\])?\s*([<>=!~;(@].*)?$)");
    static const RE2 other_tool(
        R"(^(ruff|black|isort|flake8.*|pylint.*|pyflakes|pyc?o?d[eo]c?style|mypy|pyright|ty|types-.*|)"
        R"(.*-stubs|pre-commit.*|prek|tox.*|nox|twine|build|bump.*|codespell|bandit|coveralls|)"
        R"(codecov|.*sphinx.*|furo|myst-parser|mkdocs.*|towncrier|ipython|jupyter.*|pip-tools)$)");
    const std::string text = with_matches_replaced(std::string(trim(line)), trailer);
    if (!has_match(text, requirement)) return;
    const std::string name = distribution_name(text);
    // Two lists may pin one package differently, and pip would take neither.
    const bool is_new = names_.insert(name).second || text.contains(';');
    if (is_new && !has_match(name, other_tool)) found_.push_back(text);
  }

  void add_lines(std::string_view text) {
    for (const std::string_view line : split(text, '\n')) add(line);
  }

  // An entry may name another group, or extras of the project itself.
  void add_group(const Json& project, const Json& group, int depth) {
    static const RE2 extras(R"(\[([^]]*)\])");
    const Json& own = member(project, "project");
    for (const Json& entry : depth > deepest_inclusion ? Json() : group) {
      if (!entry.is_string()) {
        const std::string other = text_member(entry, "include-group");
        add_group(project, member(member(project, "dependency-groups"), other), depth + 1);
        continue;
      }
      const std::string text = entry.get<std::string>();
      if (distribution_name(text) != distribution_name(text_member(own, "name"))) {
        add(text);
        continue;
      }
      const std::string names = first_match(text, extras);
      for (const std::string_view extra : split(names, ',')) {
        add_group(project, member(member(own, "optional-dependencies"), trim(extra)), depth + 1);
      }
    }
  }

  void add_poetry(const Json& table) {
    static const RE2 version(R"(^(\d[\w.]*)$)");
    for (const auto& [name, wanted] : table.items()) {
      if (name == "python" || wanted.contains("path") || wanted.contains("git")) continue;
      const std::string exact =
          first_match(wanted.is_string() ? wanted.get<std::string>() : "", version);
      add(exact.empty() ? name : join(Strings{name, exact}, "=="));
    }
  }

  void read_pyproject(const Json& project) {
    const Json& own = member(project, "project");
    const Json& poetry = member(member(project, "tool"), "poetry");
    add_group(project, member(own, "dependencies"), 0);
    add_poetry(member(poetry, "dependencies"));
    add_poetry(member(poetry, "dev-dependencies"));
    for (const std::string name : {"test", "tests", "testing", "dev"}) {
      if (!with_tests_ || (name == "dev" && has_test_list_)) break;
      const std::size_t before = found_.size();
      add_group(project, member(member(own, "optional-dependencies"), name), 0);
      add_group(project, member(member(project, "dependency-groups"), name), 0);
      add_poetry(member(member(member(poetry, "group"), name), "dependencies"));
      has_test_list_ = has_test_list_ || found_.size() > before;
    }
  }

  void read_setup_files() {
    static const RE2 in_cfg(
        R"((?m)^(?:install_requires|tests_require|tests?|testing) *=(.*(?:\n[ \t]+.*)*))");
    static const RE2 in_py(
        R"re((?i)(?:install_requires|tests?_require\w*|["']test(?:s|ing)?["'])\s*[=:]\s*[\[(]((?:"[^"]*"|'[^']*'|[^\])"'])*))re");
    static const RE2 literal(R"(("[^"]*"|'[^']*'))");
    for (const std::string& list : every_match(text_of("setup.cfg"), in_cfg)) add_lines(list);
    for (const std::string& list : every_match(text_of("setup.py"), in_py)) {
      for (const std::string& item : every_match(list, literal))
        add(item.substr(1, item.size() - 2));
    }
  }

  void add_file(const std::string& path, int depth) {
    static const RE2 inclusion(R"((?m)^-r\s*(\S+))");
    const std::string text = files_->read(path).value_or("");
    add_lines(text);
    if (depth >= deepest_inclusion) return;
    for (const std::string& other : every_match(text, inclusion)) {
      add_file(joined_path(folder_of(path), other), depth + 1);
    }
  }

  bool add_files(const Strings& globs) {
    bool any = false;
    for (const std::string& path : files_->paths) {
      if (!path.ends_with(".txt") || !lies_in(folder_, path) ||
          !any_glob_matches(globs, path_from(folder_, path))) {
        continue;
      }
      add_file(path, 0);
      any = true;
    }
    return any;
  }

  void read_requirement_files() {
    has_test_list_ |= add_files({"requirements[-_]test*.txt", "requirements/test*.txt",
                                 "test*[-_]requirements.txt", "test*/requirements.txt"});
    if (has_test_list_) return;
    add_files({"requirements.txt"});
    has_test_list_ =
        add_files({"requirements[-_]dev.txt", "dev[-_]requirements.txt", "requirements/dev.txt"});
  }

  void read_tox() {
    static const RE2 deps(R"((?m)^\[testenv\]\n(?:[^\[\n].*\n|\n)*?deps *=(.*(?:\n[ \t]+.*)*))");
    add_lines(first_match(text_of("tox.ini"), deps));
  }

  const Codebase* files_;
  std::string folder_;
  bool with_tests_;
  Strings found_;
  std::set<std::string> names_;
  bool has_test_list_ = false;
};

}  // namespace

Strings python_requirements(const Codebase& files, const std::string& folder, bool with_tests) {
  return RequirementList(files, folder, with_tests).gather();
}

std::string distribution_name(std::string_view requirement) {
  static const RE2 name(R"(^([\w.-]+))");
  static const RE2 separators("[-_.]+");
  return with_matches_replaced(lower_case(first_match(requirement, name)), separators, "-");
}

}  // namespace proctor
