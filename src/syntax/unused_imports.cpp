#include <algorithm>

#include "syntax/mentions.hpp"
#include "syntax/unused.hpp"
#include "syntax/words.hpp"

namespace proctor {
namespace {

// How many importers, headers or names a search goes through before it gives up.
constexpr std::size_t most_searched = 200;

// The standard library's traits that are imported for their methods alone.
bool is_standard_trait(std::string_view name) {
  return name.ends_with("Ext") || name.ends_with("Iterator") || name.ends_with("Assign") ||
         name.starts_with("AsRaw") || name.starts_with("FromRaw") || name.starts_with("IntoRaw") ||
         is_one_of(name,
                   {"Add",         "Any",     "AsFd",   "Borrow",        "BorrowMut",   "BufRead",
                    "BuildHasher", "Debug",   "Deref",  "DerefMut",      "Display",     "Div",
                    "Error",       "FromStr", "Future", "Hash",          "Hasher",      "Index",
                    "IsTerminal",  "Mul",     "Neg",    "Not",           "RangeBounds", "Read",
                    "Rem",         "Seek",    "Sub",    "ToSocketAddrs", "TryFrom",     "TryInto",
                    "Write"});
}

bool is_header(std::string_view path) { return path.substr(path.rfind('.') + 1).starts_with('h'); }

class ImportJudge {
 public:
  explicit ImportJudge(Sources& sources)
      : modules_(sources), all_(mentions_of(sources, modules_)) {}

  void judge(const std::string& path, const Document& document, Sightings& found) const {
    const auto lines = split(document.text(), '\n');
    for (const Import& import : imports(document)) {
      if (import.reexport) continue;
      if (is_c_family(document.language()) && !include_is_used(path, import))
        found.push_back({.path = path, .line = import.line, .what = import.module});
      const auto line = lines.at(static_cast<std::size_t>(import.line - 1));
      const bool excused = line.substr(0, 200).contains("# noqa");
      for (const auto& binding : import.bindings)
        if (!binding.local.empty() && !is_used(path, import, binding, excused))
          found.push_back({.path = path, .line = import.line, .what = binding.local});
    }
  }

 private:
  [[nodiscard]] bool is_used(const std::string& path, const Import& import,
                             const Import::Binding& binding, bool excused) const {
    if (all_.at(path).plain.contains(binding.local)) return true;
    const auto language = language_of(path);
    if (language == Language::python)
      return has_python_purpose(path, import, binding, excused) ||
             is_passed_on(path, binding.local);
    if (language == Language::rust)
      return may_be_used_trait(path, import) || is_passed_on(path, binding.local);
    // A Go package's name can only be guessed from an outside path.
    return language == Language::go && !import.node.field("name") &&
           (import.module == "C" || binding.local.contains('-') ||
            (import.module.contains('.') && !modules_.resolve(path, import)));
  }

  [[nodiscard]] bool has_python_purpose(const std::string& path, const Import& import,
                                        const Import::Binding& binding, bool excused) const {
    if (is_one_of(file_name_of(path), {"__init__.py", "conftest.py"}) || path.ends_with(".pyi"))
      return true;
    // An import that stands alone in `try` asks whether the module is there.
    const Node block = import.node.parent();
    if (block.parent().is("try_statement") && !block.child(1)) return true;
    for (Node name = import.node.child(0); name && import.bindings.size() < most_searched;
         name = name.next())
      if (name.field("alias").text() == binding.local && name.field("name").text() == binding.local)
        return true;
    // A comment can excuse only what may be loaded for its effects: a module of the codebase's
    // own, or part of a package.
    const auto target = modules_.resolve(path, import, binding.name);
    const bool is_module = binding.name.empty() ? target || import.module.contains('.')
                                                : target != modules_.resolve(path, import);
    return import.module == "readline" || (excused && is_module);
  }

  // Whether another file gets the name from this one.
  [[nodiscard]] bool is_passed_on(const std::string& path, const std::string& name) const {
    const Strings& importers = all_.at(path).importers;
    return importers.size() > most_searched ||
           std::ranges::any_of(importers, [&](const std::string& importer) {
             const FileMentions& other = all_.at(importer);
             const Names& taken = other.takes.at(path);
             return importer != path &&
                    (taken.contains(name) || (taken.contains("*") && other.uses(name)) ||
                     ((taken.contains("") || taken.contains(stem_of(path))) &&
                      other.members.contains(name)));
           });
  }

  [[nodiscard]] bool may_be_used_trait(const std::string& path, const Import& import) const {
    const std::string name = import.module.substr(import.module.rfind(':') + 1);
    if (!is_capitalised(name)) return false;
    const FileMentions& file = all_.at(path);
    if (const auto target = modules_.resolve(path, import)) {
      const FileMentions& home = all_.at(*target);
      if (const auto trait = home.traits.find(name); trait != home.traits.end())
        return trait->second.size() > most_searched ||
               std::ranges::any_of(trait->second, [&](auto& method) { return file.uses(method); });
      if (home.defined.contains(name)) return false;
    }
    const auto crate = import.module.substr(0, import.module.find(':'));
    return !is_one_of(crate, {"std", "core", "alloc"}) || is_standard_trait(name);
  }

  [[nodiscard]] bool uses_any(const std::string& path, const Names& declared) const {
    const FileMentions& file = all_.at(path);
    const auto share = [&](const Names& names) {
      const bool fewer = names.size() < declared.size();
      return std::ranges::any_of(fewer ? names : declared, [&](const std::string& name) {
        return (fewer ? declared : names).contains(name);
      });
    };
    return declared.contains("*") || share(file.plain) || share(file.members) ||
           share(file.defined);
  }

  [[nodiscard]] bool include_is_used(const std::string& path, const Import& import) const {
    const auto header = modules_.resolve(path, import);
    if (!header || !is_header(*header) || stem_of(*header) == stem_of(path) ||
        import.node.enclosing({"compound_statement", "field_declaration_list"}))
      return true;
    const FileMentions& file = all_.at(path);
    // What it brings: itself, and what it includes that this file does not.
    Strings brought{*header};
    for (std::size_t at = 0; at < brought.size(); ++at) {
      const FileMentions& other = all_.at(brought[at]);
      if (brought.size() > most_searched || uses_any(path, other.declared)) return true;
      for (const auto& [inner, names] : other.takes)
        if (!file.takes.contains(inner) && brought.size() <= most_searched &&
            std::ranges::count(brought, inner) == 0)
          brought.push_back(inner);
    }
    const Names& declared = all_.at(*header).declared;
    // With no more than a guard, it is there for the system's headers.
    if (std::ranges::all_of(declared, [](auto& name) { return name.ends_with("_H"); })) return true;
    return file.importers.size() > most_searched ||
           std::ranges::any_of(file.importers, [&](const std::string& importer) {
             return !all_.at(importer).takes.contains(*header) && uses_any(importer, declared);
           });
  }

  Modules modules_;
  Mentions all_;
};

}  // namespace

Sightings find_unused_imports(Sources& sources, const Strings& scope) {
  const ImportJudge judge(sources);
  Sightings found;
  for (const std::string& path : scope) judge.judge(path, sources.document(path), found);
  return found;
}

}  // namespace proctor
