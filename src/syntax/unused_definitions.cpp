#include <algorithm>

#include "syntax/mentions.hpp"
#include "syntax/unused.hpp"
#include "syntax/words.hpp"

namespace proctor {
namespace {

using DefinitionKind = Definition::Kind;

bool starts_with_any(std::string_view name, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

// A decorator may register what it decorates, unless it is one of these.
bool is_registered(Node holder) {
  return std::ranges::any_of(holder.children(), [](Node decorator) {
    if (!decorator.is("decorator")) return false;
    const Node value = decorator.child(0);
    const Strings parts =
        path_parts(path_text(value.field("function") ? value.field("function") : value));
    return parts.empty() ||
           !is_one_of(parts.back(), {"staticmethod", "classmethod", "property", "dataclass",
                                     "cache", "lru_cache", "cached_property", "contextmanager"});
  });
}

// Each of these says whether the language, a tool or a caller from outside may use the definition
// without naming it.

bool python_may_use(const std::string& path, const Definition& one) {
  const Node holder = one.node.parent();
  return (one.name.starts_with("__") && one.name.ends_with("__")) ||
         starts_with_any(one.name, {"test_", "Test", "pytest", "setup_", "teardown_"}) ||
         (holder.is("decorated_definition") && is_registered(holder)) || path.ends_with(".pyi") ||
         (file_name_of(path) == "__init__.py" && !one.name.starts_with('_'));
}

bool is_exported(Node node) {
  return node.parent().is("export_statement") || node.parent().parent().is("export_statement");
}

bool script_may_use(const std::string& path, const Definition& one) {
  const Node holder = one.node.parent();
  if (one.kind == DefinitionKind::method)
    return holder.is("object") || one.node.previous().is("decorator") || is_registered(one.node) ||
           is_one_of(one.name, {"constructor", "toJSON", "toString", "valueOf", "then", "next"});
  if (one.node.is("assignment_expression"))
    return stem_of(path) == "index" ||
           !path_text(one.node.field("left").field("object")).ends_with("exports");
  return path.ends_with(".d.ts") || one.node.enclosing({"ambient_declaration"}) ||
         is_registered(one.node) || (is_exported(one.node) && stem_of(path) == "index") ||
         (holder.is("export_statement") &&
          (holder.child_of_type("default") || is_registered(holder)));
}

bool go_may_use(const std::string& path, const Definition& one) {
  // An exported method may satisfy any interface, and a constant may hold a place in a list.
  return one.name == "init" || (one.kind == DefinitionKind::method && is_capitalised(one.name)) ||
         (one.node.is("const_spec") && one.node.parent().child(1)) ||
         (path.ends_with("_test.go") &&
          starts_with_any(one.name, {"Test", "Benchmark", "Example", "Fuzz"}));
}

// Only the first few words are read, as one declaration may define any number of names.
bool has_specifier(Node declaration, std::string_view start) {
  constexpr std::size_t most_specifiers = 6;
  for (std::size_t at = 0; at < most_specifiers; ++at) {
    const Node word = declaration.child(at);
    if (word.type().ends_with("_specifier") && word.text().starts_with(start)) return true;
  }
  return false;
}

bool c_may_use(const Definition& one) {
  const Node holder = one.node.parent();
  // A macro may set an option of a header, or mark declarations, where the parser passes over it.
  if (one.kind == DefinitionKind::macro)
    return !one.node.field("value") || one.name.starts_with('_') ||
           starts_with_any(trim(one.node.field("value").text()),
                           {"_", "[[", "static", "extern", "const", "inline"});
  // Its constants, its variable or its other name may be what is used.
  if (one.kind == DefinitionKind::type)
    return one.node.is("enum_specifier") || one.node.field("type").is("enum_specifier") ||
           !one.owner.empty() || one.node.role() == "type" ||
           one.name_node.parent().is("template_type");
  if (has_specifier(one.node, "__attribute") || holder.is("linkage_specification")) return true;
  // In C++, making a variable can run code.
  if (one.kind == DefinitionKind::variable)
    return !one.name_node.enclosing({"init_declarator"})
                .find_all({"call_expression", "argument_list"})
                .empty();
  // With no type, it is a constructor, a destructor or a macro such as TEST(a, b).
  return !one.node.field("type") || !names_function(one.name_node) || !one.name_node.is_name() ||
         one.node.child_of_type("virtual") || is_one_of(one.name, {"begin", "end"});
}

bool rust_may_use(const std::string& path, const Definition& one) {
  const Node holder = one.node.parent().parent();
  const auto has_effect = [](Node attribute) {
    return !is_one_of(attribute.child(0).child(0).text(),
                      {"allow", "cfg", "derive", "doc", "expect", "inline", "must_use", "repr"});
  };
  return holder.is("trait_item") || holder.field("trait") ||
         std::ranges::any_of(rust_attributes(one.node), has_effect) ||
         (stem_of(path) == "lib" && one.node.child(0).text() == "pub");
}

bool may_be_used_unnamed(const std::string& path, Language language, const Definition& one) {
  if (one.local || one.kind == DefinitionKind::module || one.name == "main" || one.name == "_" ||
      (one.kind == DefinitionKind::variable && !one.owner.empty()))
    return true;
  if (language == Language::python) return python_may_use(path, one);
  if (language == Language::go) return go_may_use(path, one);
  if (language == Language::rust) return rust_may_use(path, one);
  return is_script(language) ? script_may_use(path, one) : c_may_use(one);
}

// Where the definition can be named from.
enum class Reach : std::uint8_t { file, folder, importers, anywhere };

Reach reach_of(const std::string& path, const Document& document, const Definition& one) {
  const Language language = document.language();
  if (language == Language::go) return is_capitalised(one.name) ? Reach::anywhere : Reach::folder;
  if (!one.owner.empty()) return Reach::anywhere;
  if (language == Language::python || is_script(language)) return Reach::importers;
  const bool is_static = has_specifier(one.node, "static");
  return is_static && path.substr(path.rfind('.')).starts_with(".c") ? Reach::file
                                                                     : Reach::anywhere;
}

class Users {
 public:
  explicit Users(Sources& sources) : all_(mentions_of(sources, Modules(sources))) {
    for (const auto& [path, file] : all_) {
      for (const Names* names : {&file.plain, &file.members, &file.imported})
        for (const std::string& name : *names) by_name_[name].insert(path);
      prefixes_.insert(file.prefixes.begin(), file.prefixes.end());
    }
    // Python's entry points are written "package.module:function".
    for (const std::string& path : sources.codebase().paths) {
      if (!is_one_of(file_name_of(path), {"pyproject.toml", "setup.cfg", "setup.py"})) continue;
      const std::string text = sources.codebase().read(path).value_or("");
      for (const auto word : words_of(text))
        if (word.data() != text.data() && *(word.begin() - 1) == ':') entry_points_.emplace(word);
    }
  }

  [[nodiscard]] bool any(const std::string& home, const std::string& name, Reach reach) const {
    constexpr std::size_t most_users = 200;
    constexpr std::size_t longest_prefix = 200;
    if (all_.at(home).uses(name) || entry_points_.contains(name)) return true;
    for (std::size_t length = 1; length < std::min(name.size(), longest_prefix); ++length)
      if (prefixes_.contains(name.substr(0, length))) return true;
    const auto users = by_name_.find(name);
    if (users == by_name_.end()) return false;
    return users->second.size() > most_users ||
           std::ranges::any_of(users->second, [&](std::string_view user) {
             return reaches(std::string(user), home, name, reach);
           });
  }

  // Whether a package's entry file hands on all that the file exports.
  [[nodiscard]] bool is_published(const std::string& home) const {
    return std::ranges::any_of(all_.at(home).importers, [&](const std::string& importer) {
      return is_one_of(stem_of(importer), {"index", "__init__", "lib"}) &&
             all_.at(importer).takes.at(home).contains("*");
    });
  }

 private:
  // Whether `user`, which has the name, may mean the one in `home`.
  [[nodiscard]] bool reaches(const std::string& user, const std::string& home,
                             const std::string& name, Reach reach) const {
    const FileMentions& file = all_.at(user);
    if (reach == Reach::folder) return folder_of(user) == folder_of(home);
    if (reach == Reach::anywhere || file.takes.contains(home)) return true;
    if (reach == Reach::file) return false;
    const bool has_its_own =
        file.defined.contains(name) || std::ranges::any_of(file.takes, [&](const auto& taken) {
          return taken.second.contains(name) && all_.at(taken.first).defined.contains(name);
        });
    return file.members.contains(name) || !has_its_own;
  }

  Mentions all_;
  std::map<std::string_view, std::set<std::string_view>> by_name_;
  Names prefixes_;
  Names entry_points_;
};

}  // namespace

Sightings find_unused_definitions(Sources& sources, const Strings& scope) {
  const Users users(sources);
  Sightings found;
  for (const std::string& path : scope) {
    const Document document = sources.document(path);
    const bool published = users.is_published(path);
    // Their methods may override those of a base from outside.
    Names derived;
    if (document.language() != Language::rust)
      for (const Implementation& one : implementations(document)) derived.insert(one.name);
    for (const Definition& one : definitions(document)) {
      const bool is_public = document.language() == Language::python
                                 ? !one.name.starts_with('_')
                                 : is_exported(one.node) || one.node.child(0).text() == "pub";
      const bool may_override = !one.owner.empty() && derived.contains(one.owner);
      if ((published && is_public) || may_override ||
          users.any(path, one.name, reach_of(path, document, one)) ||
          may_be_used_unnamed(path, document.language(), one))
        continue;
      found.push_back({.path = path, .line = one.line, .what = one.name});
    }
  }
  return found;
}

}  // namespace proctor
