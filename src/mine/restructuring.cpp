#include "mine/restructuring.hpp"

#include <fmt/format.h>

#include "mine/patterns.hpp"
#include "syntax/outline.hpp"
#include "syntax/structure.hpp"

namespace proctor {
namespace {

struct FileShape {
  std::set<std::string> defined;
  std::set<std::string> imported;
  std::map<std::string, std::size_t> called;
};

FileShape shape_of(const std::string& path, const std::string& text) {
  static const RE2 plain(R"(^[\w$@./:-]+$)");
  FileShape shape;
  const std::optional<Document> document = Document::parse(path, text);
  if (!document) return shape;
  for (const Definition& definition : definitions(*document)) {
    const std::string name =
        definition.owner.empty() ? definition.name : definition.owner + "." + definition.name;
    if (!definition.local && definition.kind != Definition::Kind::variable &&
        has_match(name, plain)) {
      shape.defined.insert(name);
    }
  }
  for (const Import& import : imports(*document)) {
    if (has_match(import.module, plain)) shape.imported.insert(import.module);
  }
  for (const Call& call : calls(*document)) ++shape.called[call.name];
  return shape;
}

Strings only_in(const std::set<std::string>& names, const std::set<std::string>& others) {
  Strings rest;
  std::ranges::set_difference(names, others, std::back_inserter(rest));
  return rest;
}

class RestructuringSearch {
 public:
  explicit RestructuringSearch(const Fix& fix) : fix_(&fix) {
    for (const FileEdit& edit : fix.code) {
      before_[edit.path] = shape_of(edit.path, edit.before.text);
      after_[edit.path] = shape_of(edit.path, edit.after.text);
    }
  }

  Restructuring run() {
    using enum StructureAssertion::Kind;
    for (const auto& [path, after] : after_) {
      const FileShape& before = before_.at(path);
      for (const std::string& name : only_in(after.defined, before.defined)) {
        add({.kind = defines, .subject = name, .in = {path}, .min = 1}, "defines",
            fmt::format("defines `{}`", name));
        add_callers(name.substr(name.rfind('.') + 1));
      }
      for (const std::string& name : only_in(before.defined, after.defined)) {
        add({.kind = defines, .subject = name, .in = {path}, .max = 0}, "defines",
            fmt::format("no longer defines `{}`", name));
      }
      for (const std::string& module : only_in(before.imported, after.imported)) {
        add({.kind = imports, .subject = module, .in = {path}, .max = 0}, "imports",
            fmt::format("no longer imports `{}`", module));
      }
    }
    return std::move(found_);
  }

 private:
  // Or an empty function of the right name would do.
  void add_callers(const std::string& name) {
    for (const auto& [path, after] : after_) {
      if (!after.called.contains(name)) continue;
      const std::size_t count = std::min<std::size_t>(after.called.at(name), 2);
      add({.kind = StructureAssertion::Kind::calls, .subject = name, .in = {path}, .min = count},
          "calls", fmt::format("calls `{}`{}", name, count > 1 ? " in two places or more" : ""));
    }
  }

  void add(const StructureAssertion& assertion, const char* key, const std::string& words) {
    const std::string demand = fmt::format("`{}` {}.", assertion.in.at(0), words);
    const auto holds_in = [&](const Codebase& files) {
      return check_structure({assertion}, files).at(0).holds;
    };
    if (std::ranges::count(found_.demands, demand) > 0 || !holds_in(fix_->fixed) ||
        holds_in(fix_->parent))
      return;
    Json entry{{key, assertion.subject}, {"in", assertion.in.at(0)}};
    entry[assertion.max ? "count" : "min"] = assertion.max.value_or(assertion.min);
    found_.assertions.push_back(std::move(entry));
    found_.demands.push_back(demand);
  }

  const Fix* fix_;
  std::map<std::string, FileShape> before_;
  std::map<std::string, FileShape> after_;
  Restructuring found_;
};

}  // namespace

Restructuring restructuring_of(const Fix& fix) { return RestructuringSearch(fix).run(); }

}  // namespace proctor
